package database_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/testdb"
)

func TestTheHeaderSaysWhatWasDeclared(t *testing.T) {
	testdb.Each(t, func(t *testing.T, db *testdb.DB) {
		cases := [][2]string{
			{"BIGINT", "integer"}, {"NUMERIC(8, 2)", "decimal 2"}, {"DECIMAL(8,0)", "decimal 0"}, {"DOUBLE PRECISION", "float"},
			{"DATE", "date"}, {"TIME", "time"}, {"VARCHAR(9)", "text"}, {"TEXT", "text"},
		}
		cases = append(cases, byEngine(db,
			[][2]string{
				{"numeric", "decimal"}, {"numeric(8,-2)", "decimal 0"}, {"money", "money"}, {"interval", "interval"}, {"boolean", "boolean"},
				{"timestamp", "timestamp"}, {"timestamptz", "instant"}, {"int[]", "other"}, {"jsonb", "other"},
			},
			[][2]string{{"DATETIME", "timestamp"}, {"TIMESTAMP NULL", "instant"}, {"INT UNSIGNED", "integer"}, {"BLOB", "other"}},
			[][2]string{{"NUMERIC", "decimal"}, {"DATETIME", "instant"}, {"BOOLEAN", "boolean"}, {"", "other"}},
			[][2]string{{"boolean", "boolean"}, {"timestamp", "timestamp"}, {"timestamptz", "instant"}, {"jsonb", "other"}},
		)...)
		columns := "id INT"
		for i, c := range cases {
			columns += fmt.Sprintf(", c%d %s", i, c[0])
		}
		db.MustExec("CREATE TABLE t (" + columns + ")")
		sink := &recorder{}
		_, err := open(t, db.URL).Query(t.Context(), database.Query{SQL: "SELECT * FROM t"}, sink)
		require.NoError(t, err)
		for i, c := range cases {
			kind := sink.kinds[i+1]
			got := string(kind.Type)
			if kind.Scale != nil {
				got += fmt.Sprint(" ", *kind.Scale)
			}
			require.Equal(t, c[1], got, c[0])
		}
	})
}
