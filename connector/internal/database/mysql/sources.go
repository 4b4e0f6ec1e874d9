package mysql

import (
	_ "embed" // for the SQL
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"reckon/connector/internal/database/guard"
)

//go:embed sql/sources.sql
var sourcesSQL string

// sources is what the catalog says of the names in a statement.
type sources struct {
	// instants are its tables' TIMESTAMP columns, and zoneless their DATETIME and DATE columns, in lower case.
	instants, zoneless []string
	// opaque is set if it names a view or a stored function, whose SQL the account can seldom read.
	opaque bool
}

// lookUp asks the catalog at most once, since most statements need not.
type lookUp func() (sources, error)

func (s *backend) sourcesOf(statement guard.Statement) (found sources, _ error) {
	var names []string
	for _, token := range statement.Tokens {
		if token.IsName() {
			names = append(names, strings.Trim(token.Text, "`\""))
		}
	}
	slices.Sort(names)
	query, args, err := sqlx.In(sourcesSQL, slices.Repeat([]any{slices.Compact(names)}, strings.Count(sourcesSQL, "?"))...)
	if err != nil {
		return found, err
	}
	var rows []struct{ Name, Kind string }
	err = s.conn.Select(&rows, query, args...)
	for _, row := range rows {
		switch row.Kind {
		case "opaque":
			found.opaque = true
		case "timestamp":
			found.instants = append(found.instants, row.Name)
		default:
			found.zoneless = append(found.zoneless, row.Name)
		}
	}
	return found, err
}
