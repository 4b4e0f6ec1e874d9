package mysql

import (
	"context"
	"crypto/sha256"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/values"
	"reckon/connector/internal/database/zones"
)

// maxRepeatedRows bounds the memory that one result's repeated hours take.
const maxRepeatedRows = 200_000

// repeatedHours places the times that a zone's clocks show twice, which the server sends alike. At the first, it runs the query
// again at a fixed offset, where no time repeats, and knows each row there by its cells.
// UNIX_TIMESTAMP would not do: Oracle's MySQL loses the hour in any subquery.
type repeatedHours struct {
	backend   *backend
	statement guard.Statement
	reader    *rowReader
	// columns are the result's TIMESTAMP columns.
	columns []int
	// found is nil until the server has been asked.
	found map[rowKey]*alike
}

type rowKey [sha256.Size]byte

// alike are the second run's rows that look the same on the zone's clocks. Both lists go by column.
type alike struct {
	instants []time.Time
	// unused counts the cells that have yet to be matched, so that no row stands in for another.
	unused []int
	differ bool
}

// instants reads a TIMESTAMP column back into UTC.
func (r *repeatedHours) instants(column int) decoder {
	place, zone := len(r.columns), r.backend.clock.zone
	r.columns = append(r.columns, column)
	return func(w *values.Writer, text []byte) {
		w.LocalTimestamp(text, func(wall time.Time) time.Time {
			first, twice := zones.Instant(wall, zone)
			if !twice {
				return first
			}
			if rows := r.match(first.In(zone)); rows != nil && !rows.differ && rows.unused[place] > 0 {
				rows.unused[place]--
				return rows.instants[place]
			}
			w.Unreadable(fmt.Sprintf("a time that comes twice in %s, as the clocks go back, and the server did not say which is meant. "+
				"Select it beside the table's key and nothing computed from the clock, or select UNIX_TIMESTAMP of the table's column", zone))
			return first
		})
	}
}

// match finds the row that is being read. The offset of near keeps the query's bounds within an hour of where they were.
func (r *repeatedHours) match(near time.Time) *alike {
	if r.found == nil {
		r.found = map[rowKey]*alike{}
		fixed := time.FixedZone(near.Format("-07:00"), zones.Offset(near))
		if r.backend.aside(r.backend.limit, func(second *backend) error { return r.ask(second, fixed) }) != nil {
			clear(r.found)
		}
	}
	key, _ := r.read(r.reader, time.UTC, time.UTC)
	return r.found[key]
}

func (r *repeatedHours) ask(second *backend, fixed *time.Location) error {
	defer context.AfterFunc(r.backend.aborted, second.Abort)()
	if err := errors.Join(second.readAs(r.backend), second.setZone(fixed.String())); err != nil {
		return err
	}
	// MariaDB 10.11 loses the row of a MAX when it moves this filter inside the query.
	if second.isMariaDB() {
		if err := second.conn.Exec("SET optimizer_switch = 'condition_pushdown_for_derived=off'"); err != nil {
			return err
		}
	}
	return second.execute(r.sql(), r.statement.Args, func(rows driver.Rows) error {
		again := &rowReader{fields: privateFields(rows)}
		return second.eachPacket(rows, func(row []byte) error {
			if len(r.found) == maxRepeatedRows {
				return errors.New("too many rows")
			}
			if err := again.split(row); err != nil {
				return err
			}
			key, instants := r.read(again, fixed, r.backend.clock.zone)
			if r.found[key] == nil {
				r.found[key] = &alike{instants: instants, unused: make([]int, len(instants))}
			}
			same := r.found[key]
			for i, instant := range instants {
				same.unused[i]++
				same.differ = same.differ || !instant.Equal(same.instants[i])
			}
			return nil
		})
	})
}

// sql gives the query's rows that have a time in a repeated hour.
func (r *repeatedHours) sql() string {
	var names, bounds, tests []string
	for i := range r.reader.fields {
		names = append(names, fmt.Sprint("c", i))
	}
	for _, bound := range zones.Repeats(r.backend.clock.zone) {
		bounds = append(bounds, fmt.Sprint(bound.Unix()))
	}
	for _, column := range r.columns {
		// INTERVAL counts the bounds that a number has reached.
		tests = append(tests, fmt.Sprintf("INTERVAL(UNIX_TIMESTAMP(%s), %s) %% 2 = 1", names[column], strings.Join(bounds, ",")))
	}
	return fmt.Sprintf("WITH reckon_probe (%s) AS (%s\n) SELECT * FROM reckon_probe WHERE %s",
		strings.Join(names, ", "), r.statement.SQL, strings.Join(tests, " OR "))
}

// read gives a row's key, with its times moved from one zone's clocks to another's, and those times to the second.
func (r *repeatedHours) read(row *rowReader, from, to *time.Location) (_ rowKey, instants []time.Time) {
	var text []byte
	for i, cell := range row.cells {
		switch f := row.fields[i]; {
		case slices.Contains(r.columns, i):
			// NULL and zero dates do not parse.
			moment, err := time.ParseInLocation(time.DateTime, string(appendDateTime(nil, cell, 6)), from)
			if instants = append(instants, moment.Truncate(time.Second).UTC()); err == nil {
				text = moment.In(to).AppendFormat(text, time.DateTime+".000000")
			}
		case cell == nil:
		case fixedBytes[f.wireType] > 0:
			text = fmt.Append(text, f.integer(cell)) // which the second run may send wider
		default:
			text = fmt.Appendf(text, "%q", cell)
		}
		text = append(text, ',')
	}
	return sha256.Sum256(text), instants
}
