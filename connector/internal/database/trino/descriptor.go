// Package trino is the engine for Trino, and through it for the lakes and warehouses that a cluster reads.
package trino

import (
	_ "embed" // for the SQL
	"fmt"

	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engine"
)

// Engine describes Trino.
var Engine = &engine.Descriptor{
	Syntax: dsn.Syntax{
		Name:        "trino",
		Product:     "Trino",
		Schemes:     []string{"trino"},
		Port:        "443",
		HasCatalogs: true,
		HasTokens:   true,
		Harmless:    []string{"source", "explicitprepare", "disablecompression"},
	},
	Dialect:          dialect,
	Writing:          writing,
	Connect:          connect,
	DatabaseIsSchema: true,
	AccountSQL:       account,
	Hints: "The database is Trino. Other schemas' tables are catalog.schema.table. find_tables searches only a few of those: " +
		"use SHOW CATALOGS and SHOW SCHEMAS FROM catalog, then search for catalog.schema. Filter on partition columns. " +
		"Text is never read as a date or a number, so write DATE '2025-03-01'; a :parameter needs no cast. " +
		"A quotient or avg has only its operands' decimal places (199 / 100.0 is 2.0), so multiply by 1.000000000000 first. " +
		"The session is in the business's time zone, but a timestamp with time zone keeps its own, usually UTC: before taking its day, " +
		"month or hour, write at_timezone(x, current_timezone()). A timestamp without a zone is not converted.",
}

//go:embed sql/account.sql
var accountSQL string

func account(_, password string) string { return fmt.Sprintf(accountSQL, password) }
