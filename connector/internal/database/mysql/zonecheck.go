package mysql

import (
	"fmt"
	"slices"
	"strings"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/values"
)

// clockFunctions read the time now, in the session's zone.
var clockFunctions = []string{"now", "sysdate", "current_timestamp", "localtime", "localtimestamp"}

// checkZones refuses a statement that needs a zone which the server does not have.
func (s *backend) checkZones(statement guard.Statement, look lookUp) error {
	if statement.Plan || statement.Tokens[0].Is("show", "describe", "desc") {
		return nil
	}
	for _, zone := range namedZones(statement.Tokens) {
		var known bool
		if err := s.conn.Get(&known, "SELECT CONVERT_TZ('2025-01-01', '+00:00', ?) IS NOT NULL", zone); err != nil {
			return s.fault(err)
		} else if !known {
			return refusal("The server does not know the zone %.100q, so CONVERT_TZ would give NULL. "+
				"It may be misspelt, or missing there. %s", zone, loadZones)
		}
	}
	if !s.clock.isWrong {
		return nil
	}
	found, err := look()
	if err == nil && usesZone(statement.Tokens, found) {
		return refusal("%s Until then, select the column as it is and work on it in a snippet, "+
			"or compare UNIX_TIMESTAMP of it with a number.", s.clock.fault)
	}
	return s.fault(err)
}

func refusal(format string, args ...any) error {
	return &database.Error{Fault: database.FaultRefused, Message: fmt.Sprintf(format, args...)}
}

// noteZone keeps quiet about a statement that the zone cannot have touched.
func (s *backend) noteZone(statement guard.Statement, look lookUp, encoder *values.Encoder) error {
	var zoneless []string
	for _, column := range encoder.Columns() {
		if column.Type == "datetime" && !s.clock.isUTC {
			zoneless = append(zoneless, column.Name)
		}
	}
	if statement.Plan || s.clock.fault == "" && len(zoneless) == 0 {
		return nil
	}
	found, err := look()
	if err != nil {
		return err
	}
	converts := usesZone(statement.Tokens, found)
	if converts && s.clock.fault != "" && !s.clock.isWrong {
		encoder.Note(database.Note{Text: s.clock.fault})
	}
	readsClock := slices.ContainsFunc(statement.Tokens, func(token guard.Token) bool { return token.Is(clockFunctions...) })
	zoneless = slices.DeleteFunc(zoneless, func(name string) bool { return slices.Contains(found.zoneless, strings.ToLower(name)) })
	if len(zoneless) > 0 && (converts || readsClock) {
		encoder.Note(database.Note{Text: fmt.Sprintf("%.200s: a DATETIME has no zone. "+
			"One computed from a TIMESTAMP, a Unix time or NOW() is local time in %s, though it ends in Z.",
			strings.Join(zoneless, ", "), s.target.SessionZone())})
	}
	return nil
}
