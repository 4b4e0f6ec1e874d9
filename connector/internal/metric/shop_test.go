package metric

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/testdb"
	"reckon/protocol"
)

var berlin, _ = time.LoadLocation("Europe/Berlin")

// sale is a row of orders or of refunds. An empty region, and a customer or an amount of 0, is stored as null.
type sale struct {
	at               time.Time
	region, currency string
	customer, cents  int
	deleted          bool
}

type shop struct {
	*testing.T
	Tester
	Catalog
	rows map[string][]sale
}

// eachShop has the same rows on every engine. Most are within two hours of midnight, and many near a change of the clocks.
func eachShop(t *testing.T, test func(*shop)) {
	rows := map[string][]sale{}
	for table, count := range map[string]int{"sales": 900, "returns": 200} {
		own := rand.New(rand.NewPCG(uint64(count), 23))
		for range count {
			day := pick(own, date("2024-01-01").AddDate(0, 0, own.IntN(730)), date("2025-03-28").AddDate(0, 0, own.IntN(6)), date("2025-10-24").AddDate(0, 0, own.IntN(6)))
			if day.Year() == 2025 && day.Month() == time.June {
				continue
			}
			at := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, berlin).Add(time.Duration(own.IntN(8)-4) * 30 * time.Minute)
			rows[table] = append(rows[table], sale{at, pick(own, "North", "South", "O'Brien", ""), pick(own, "EUR", "EUR", "USD", "JPY"),
				own.IntN(12), pick(own, 0, -250, own.IntN(90000), own.IntN(90000)), own.IntN(8) == 0})
		}
	}
	for _, engine := range testdb.AndTrino("postgres", "mysql", "sqlite") {
		t.Run(engine, func(t *testing.T) { test(newShop(t, engine, rows)) })
	}
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func date(text string) time.Time {
	day, _ := time.Parse(time.DateOnly, text)
	return day
}

func newShop(t *testing.T, engine string, rows map[string][]sale) *shop {
	var db *testdb.DB
	if engine == "mysql" {
		// The shared server has no zone tables.
		t.Setenv("TZ", berlin.String())
		server, err := testdb.Start(engine)
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, server.Close()) })
		db = testdb.On(t, engine, server.URL)
	} else {
		db = testdb.New(t, engine)
	}
	moment := map[string]string{"postgres": "timestamptz", "mysql": "TIMESTAMP NULL", "sqlite": "DATETIME", "trino": "timestamptz"}[engine]
	layout := map[string]string{"postgres": time.RFC3339, "mysql": time.DateTime, "sqlite": time.RFC3339, "trino": time.RFC3339}[engine]
	for table, real := range map[string]string{"sales": "orders", "returns": "refunds"} {
		var values []string
		for id, row := range rows[table] {
			values = append(values, fmt.Sprintf("(%d, '%s', '%s', NULLIF('%s', ''), '%s', NULLIF(%d, 0), NULLIF(%d, 0), %t)", id, row.at.UTC().Format(layout),
				row.at.Format(time.DateOnly), strings.ReplaceAll(row.region, "'", "''"), row.currency, row.customer, row.cents, row.deleted))
		}
		db.MustExec(fmt.Sprintf("CREATE TABLE %s (id int, at %s, day DATE, region varchar(20), currency char(3), customer int, cents int, deleted boolean); "+
			"INSERT INTO %[1]s VALUES %[3]s", real, moment, strings.Join(values, ",")))
	}
	target, err := engines.Parse(db.URL, dsn.Options{Zone: berlin.String()})
	require.NoError(t, err)
	s := &shop{T: t, Catalog: Catalog{}, rows: rows}
	s.DB = engines.Open(target)
	s.Tester.Run = func(ctx context.Context, sql string) (*database.Result, error) {
		return s.DB.Query(ctx, database.Query{SQL: sql}, nil)
	}
	for _, definition := range []protocol.Definition{
		table("kept", "SELECT * FROM orders WHERE NOT deleted; -- all that count", ""),
		table("sales", "WITH k AS (SELECT * FROM kept)\nSELECT id, at, region, currency, customer, cents / 100.00 AS total FROM k", "at"),
		table("returns", "SELECT id, day, region, currency, customer, cents / 100.00 AS total FROM refunds WHERE NOT deleted", "day"),
		value("revenue", "sales", "sum(total) -- with tax", "currency"),
		value("order_count", "sales", "count(*)"),
		value("buyers", "sales", "count(DISTINCT customer)"),
		value("smallest", "sales", "min(total)"),
		value("refunded", "returns", "coalesce(sum(total), 0)", "currency"),
		value("return_count", "returns", "count(*)"),
		{Name: "average_order", Metric: &protocol.Metric{Ratio: []string{"revenue", "order_count"}}},
		{Name: "return_rate", Metric: &protocol.Metric{Ratio: []string{"return_count", "order_count"}, Format: "percent"}},
	} {
		tried, _, err := s.Try(t.Context(), s.Catalog, definition)
		require.NoError(t, err, definition.Name)
		s.Catalog[tried.Name] = tried
	}
	return s
}

func table(name, sql, time string) protocol.Definition {
	return protocol.Definition{Name: name, Table: &protocol.ApprovedTable{SQL: sql, Key: []string{"id"}, Time: time}}
}

func value(name, table, sql string, per ...string) protocol.Definition {
	return protocol.Definition{Name: name, Metric: &protocol.Metric{Table: table, Value: sql, Per: per}}
}
