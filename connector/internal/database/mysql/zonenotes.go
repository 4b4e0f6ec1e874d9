package mysql

import (
	_ "embed" // for the SQL
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/values"
)

//go:embed sql/times.sql
var timesSQL string

var (
	// convertingFunctions go between instants and the session's zone, and clockFunctions read the time there now.
	convertingFunctions = []string{"from_unixtime", "unix_timestamp"}
	clockFunctions      = []string{"now", "sysdate", "current_timestamp", "localtime", "localtimestamp"}
)

// timeUse is what a statement shows of its dealings with the session's zone.
type timeUse struct {
	// converts is set if it names a TIMESTAMP column or a converting function, or a view, which may.
	converts   bool
	readsClock bool
	// stored are its tables' DATETIME columns, which no zone touches.
	stored []string
}

// noteZone keeps quiet about a statement that the zone cannot have touched.
func (s *backend) noteZone(statement guard.Statement, encoder *values.Encoder) error {
	var zoneless []string
	for _, column := range encoder.Columns() {
		if column.Type == "datetime" && !s.clock.isUTC {
			zoneless = append(zoneless, column.Name)
		}
	}
	if statement.Plan || s.clock.fault == "" && len(zoneless) == 0 {
		return nil
	}
	use, err := s.timeUse(statement)
	if err != nil {
		return err
	}
	if use.converts && s.clock.fault != "" {
		encoder.Note(database.Note{Text: s.clock.fault})
	}
	zoneless = slices.DeleteFunc(zoneless, func(name string) bool { return slices.Contains(use.stored, strings.ToLower(name)) })
	if len(zoneless) > 0 && (use.converts || use.readsClock) {
		encoder.Note(database.Note{Text: fmt.Sprintf("%.200s: a DATETIME has no zone. One computed from a TIMESTAMP, a Unix time or NOW() is local time in %s, "+
			"though it ends in Z.", strings.Join(zoneless, ", "), s.target.SessionZone())})
	}
	return nil
}

func (s *backend) timeUse(statement guard.Statement) (use timeUse, _ error) {
	var names []string
	named := map[string]bool{}
	for _, token := range statement.Tokens {
		use.converts = use.converts || token.Is(convertingFunctions...)
		use.readsClock = use.readsClock || token.Is(clockFunctions...)
		if token.IsName() {
			names, named[strings.ToLower(token.Value)] = append(names, strings.Trim(token.Text, "`\"")), true
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	query, args, err := sqlx.In(timesSQL, names, names, names, names)
	if err != nil {
		return use, err
	}
	var found []struct{ Name, Kind string }
	if err := s.conn.Select(&found, query, args...); err != nil {
		return use, err
	}
	for _, column := range found {
		if column.Kind == "datetime" {
			use.stored = append(use.stored, column.Name)
		} else if column.Kind == "view" || named[column.Name] {
			use.converts = true
		}
	}
	return use, nil
}
