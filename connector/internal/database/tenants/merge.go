package tenants

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/values"
	"reckon/connector/internal/database/zones"
	"reckon/protocol"
)

// maxNotes bounds those that come from the tenants' servers, and maxNamed the tenants or columns in one sentence.
const (
	maxNotes = 10
	maxNamed = 10
)

// agreeOnColumns returns the columns that most tenants gave, and fails the others. Their order does not count.
func agreeOnColumns(parts []*part) (agreed []database.Column) {
	parts = slices.DeleteFunc(slices.Clone(parts), func(p *part) bool { return p.err != nil })
	votes, most := map[string]int{}, 0
	ballot := func(p *part) string { return strings.Join(shapeOf(p.result.Columns), "\x00") }
	for _, p := range parts {
		votes[ballot(p)]++
	}
	for _, p := range parts {
		if count := votes[ballot(p)]; count > most {
			agreed, most = p.result.Columns, count
		}
	}
	usual := shapeOf(agreed)
	for _, p := range parts {
		if own := shapeOf(p.result.Columns); !slices.Equal(own, usual) {
			p.err = differs("Its columns differ: it has %s, where the others have %s.", beyond(own, usual), beyond(usual, own))
		}
	}
	return agreed
}

func shapeOf(columns []database.Column) (shape []string) {
	for _, c := range columns {
		kind := string(c.Declared.Type)
		if c.Declared.Type == protocol.ColumnOther {
			kind = string(c.Kind)
		}
		shape = append(shape, fmt.Sprintf("%s (%s)", c.Name, kind))
	}
	slices.Sort(shape)
	return shape
}

// beyond words the columns of one shape that another lacks.
func beyond(shape, other []string) string {
	own := slices.DeleteFunc(slices.Clone(shape), func(column string) bool { return slices.Contains(other, column) })
	return cmp.Or(Series(own), "nothing")
}

// Series words some names, and counts those past the first few.
func Series(names []string) string {
	if more := len(names) - maxNamed; more > 0 {
		names = append(names[:maxNamed:maxNamed], fmt.Sprintf("%d more", more))
	}
	return english.WordSeries(names, "and")
}

func merge(parts []*part, own []database.Column, query database.Query, sql []guard.Token, sink database.Sink) (*database.Result, error) {
	tenant := database.Column{Name: protocol.TenantColumn, Type: "text", Kind: database.KindText}
	tenant.Declared.Type = protocol.ColumnText
	columns := append([]database.Column{tenant}, own...)
	var rows []values.Row
	places := make([][]int, len(parts))
	for i, p := range parts {
		for at, column := range own {
			from := slices.IndexFunc(p.result.Columns, func(c database.Column) bool { return c.Name == column.Name })
			places[i] = append(places[i], from)
			// A column is shown to the most places that any tenant keeps.
			if scale, had := p.result.Columns[from].Declared.Scale, &columns[at+1].Declared.Scale; scale == nil || *had != nil && *scale > **had {
				*had = scale
			}
		}
		key, _ := json.Marshal(p.key) // Any text has a JSON form.
		for _, cells := range p.Rows {
			row := append(make(values.Row, 0, len(columns)), key)
			for _, from := range places[i] {
				row = append(row, cells[from])
			}
			rows = append(rows, row)
		}
		p.Rows = nil
	}
	order, notes := query.Order, []database.Note(nil)
	if order == nil {
		order, notes = orderOf(guard.Nest(sql), own)
	}
	sortRows(rows, order)

	encoder := values.NewEncoder(sink, query.MaxBytes)
	encoder.Kinds = query.Kinds
	if err := encoder.Begin(columns); err != nil {
		return nil, err
	}
	for i, p := range parts {
		for at, from := range places[i] {
			encoder.Inherit(at+1, p.result.Columns[from])
		}
	}
	for _, row := range rows {
		for _, cell := range row {
			encoder.Copy(cell)
		}
		if err := encoder.EndRow(); err != nil {
			return nil, err
		}
	}
	result, err := encoder.Finish()
	if err != nil {
		return nil, err
	}
	if len(parts) > 1 {
		result.Notes = notes
	}
	if at := slices.IndexFunc(own, func(c database.Column) bool { return c.Name == tenant.Name }); at >= 0 {
		text := fmt.Sprintf("The query's own column %s is called %s here.", tenant.Name, result.Columns[at+1].Name)
		result.Notes = append(result.Notes, database.Note{Text: text, Aside: true})
	}
	result.Plan, result.Tenants = parts[0].result.Plan, &database.Tenants{}
	result.Notes = slices.Concat(result.Notes, compareTargets(parts, result.Tenants), notesOf(parts))
	return result, nil
}

// compareTargets finds what keeps the tenants' figures from adding up.
func compareTargets(parts []*part, found *database.Tenants) (notes []database.Note) {
	first, twins := map[dsn.Target]string{}, []string(nil)
	sessionZones := map[string]*time.Location{}
	for _, p := range parts {
		sessionZones[p.target.OwnZone] = p.target.SessionZone()
		if other, seen := first[p.target]; seen {
			twins = append(twins, p.key+" is "+other)
		} else {
			first[p.target] = p.key
		}
	}
	for _, zone := range sessionZones {
		found.SeveralZones = found.SeveralZones || !zones.Agree(zone, parts[0].target.SessionZone(), zones.LastYear())
	}
	if found.Twins = twins != nil; found.Twins {
		notes = append(notes, database.Note{Text: "Some tenants' keys lead to the same database, so its rows are here more than once."},
			forUser("The same database: %s.", Series(twins)))
	}
	return notes
}

// notesOf gives each of the servers' notes once, with no tenant's name in it. Only the user is told whom it is of.
func notesOf(parts []*part) (notes []database.Note) {
	var distinct []database.Note
	of := map[database.Note][]string{}
	for _, p := range parts {
		for _, note := range p.result.Notes {
			if note.Text = p.hide(note.Text); of[note] == nil {
				distinct = append(distinct, note)
			}
			of[note] = append(of[note], p.key)
		}
	}
	for _, note := range distinct[:min(len(distinct), maxNotes)] {
		if keys := of[note]; len(keys) < len(parts) {
			notes = append(notes, forUser("“%.60s…” is about %s.", note.Text, Series(keys)))
			note.Text = fmt.Sprintf("On %d of %d tenants: %s", len(keys), len(parts), note.Text)
		}
		notes = append(notes, note)
	}
	if more := len(distinct) - maxNotes; more > 0 {
		notes = append(notes, database.Note{FromData: true, Text: fmt.Sprintf("The tenants' databases gave %d more warnings.", more)})
	}
	return notes
}

// forUser is a note that tells of the private column, so that the gate keeps it back.
func forUser(format string, args ...any) database.Note {
	return database.Note{Text: fmt.Sprintf(format, args...), FromData: true, Column: protocol.TenantColumn, Aside: true}
}
