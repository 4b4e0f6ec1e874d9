// Package postgres is the PostgreSQL engine.
package postgres

import (
	_ "embed" // for the SQL
	"fmt"

	"github.com/lib/pq"

	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engine"
)

// Engine describes PostgreSQL.
var Engine = &engine.Descriptor{
	Syntax: dsn.Syntax{
		Name:           "postgres",
		Product:        "PostgreSQL",
		Schemes:        []string{"postgres", "postgresql", "pgsql"},
		Port:           "5432",
		SpacedPairs:    true,
		TellingOptions: []string{"host", "username", "searchpath"},
		Harmless: []string{
			"fallbackapplicationname", "supa", "workaround", "tcpusertimeout", "keepalives", "keepalivesidle",
			"keepalivesinterval", "keepalivescount", "poolmaxconns", "poolminconns", "noresetonclose", "pgbouncer",
			"preparethreshold", "maxautoprepare", "binaryparameters", "defaultrowfetchsize", "rewritebatchedinserts",
			"stringtype", "includeerrordetail", "sslsni", "sslcompression", "loadbalancehosts", "uselibpqcompat",
		},
		Unsafe: []string{
			"standardconformingstrings", "defaulttransactionreadonly", "replication", "passfile", "service",
			"transactionreadonly", "role", "sessionauthorization",
		},
		AlwaysOn:               []string{"standardconformingstrings", "defaulttransactionreadonly", "transactionreadonly"},
		Pinned:                 []string{"datestyle", "intervalstyle", "byteaoutput", "extrafloatdigits", "clientconnectioncheckinterval"},
		HasServerOptions:       true,
		DatabaseDefaultsToUser: true,
		HasSearchPath:          true,
	},
	Dialect:    dialect,
	Writing:    writing,
	Connect:    connect,
	AccountSQL: account,
	Hints: "The database is PostgreSQL. Double-quote mixed-case names. Integer division truncates, so cast to numeric. " +
		"The session is in the business's time zone, so current_date, ::date, date_trunc and literals already mean its days; " +
		"a timestamptz still reaches you in UTC. A timestamp without a zone is not converted: if it holds UTC, add AT TIME ZONE 'UTC' first.",
}

//go:embed sql/account.sql
var accountSQL string

func account(database, password string) string {
	return fmt.Sprintf(accountSQL, password, pq.QuoteIdentifier(database))
}
