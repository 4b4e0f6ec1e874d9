package postgres

import (
	"cmp"
	_ "embed" // for the SQL
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/lib/pq"

	"reckon/connector/internal/database/engine"
)

var (
	//go:embed sql/begin.sql
	beginSQL string
	//go:embed sql/facts.sql
	factsSQL string
)

// roleTests are what libpq asks of a server for each target_session_attrs.
var roleTests = map[string]string{
	"primary":    "NOT pg_catalog.pg_is_in_recovery()",
	"standby":    "pg_catalog.pg_is_in_recovery()",
	"read-write": "NOT (pg_catalog.pg_is_in_recovery() OR pg_catalog.current_setting('default_transaction_read_only')::bool)",
	"read-only":  "pg_catalog.pg_is_in_recovery() OR pg_catalog.current_setting('default_transaction_read_only')::bool",
}

// begin opens the read-only transaction, with Reckon's settings and then the connection string's, in one round trip.
func (s *backend) begin() (err error) {
	defer func() {
		if refusal, ok := errors.AsType[*pq.Error](err); ok && isRefusal(err) {
			err = engine.SetupFailed(codeOf(refusal), refusal.Message)
		}
	}()
	s.escapesByDefault = s.wire.status["standard_conforming_strings"] == "off"
	statements := fmt.Sprintf(beginSQL, s.limit.Milliseconds(), pq.QuoteLiteral(zoneName(s.target.SessionZone())))
	if s.wire.status["server_encoding"] == "SQL_ASCII" {
		// What follows may have text, which can be sent only once the encoding has changed.
		if err := s.conn.Exec(statements); err != nil {
			return err
		}
		if s.wire.raw, err = rawEncodingNamed(s.target.Encoding); err != nil {
			return err
		}
		statements = ""
	}
	settings := s.target.ServerSettings()
	if s.target.SearchPath != "" {
		settings["search_path"] = s.target.SearchPath
	}
	for name, value := range settings {
		statements += fmt.Sprintf("SELECT pg_catalog.set_config(%s, %s, true);\n", pq.QuoteLiteral(name), pq.QuoteLiteral(value))
	}
	var facts struct {
		searchPath
		RoleHolds bool
	}
	if err := s.lastValue(&facts, statements+fmt.Sprintf(factsSQL, cmp.Or(roleTests[s.target.ServerRole], "true"))); err != nil {
		return err
	}
	if s.search = facts.searchPath; !facts.RoleHolds {
		return engine.OptionUnmet(fmt.Sprintf("The server is not %s, as target_session_attrs asks. Name another host, or remove the option.", s.target.ServerRole))
	}
	return nil
}

// lastValue runs several statements, of which the last gives one JSON value. The driver would hand over the first's rows.
func (s *backend) lastValue(value any, statements string) error {
	const countAndLength = 6
	var last []byte
	s.wire.onRow = func(row []byte) error {
		last = append(last[:0], row[min(countAndLength, len(row)):]...)
		return nil
	}
	defer func() { s.wire.onRow = nil }()
	if err := s.conn.Exec(statements); err != nil {
		return err
	}
	return json.Unmarshal(last, value)
}

// zoneName brackets an offset, which PostgreSQL would otherwise count west from Greenwich.
func zoneName(zone *time.Location) string {
	name := zone.String()
	if opposite := map[byte]string{'+': "-", '-': "+"}[name[0]]; opposite != "" {
		return "<" + name[:3] + name[4:] + ">" + opposite + name[1:]
	}
	return name
}
