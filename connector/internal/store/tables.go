package store

import (
	"cmp"
	"slices"
	"strings"
)

// table is one whose rows a backup holds.
type table struct {
	name string
	// selection reads them, if not every column in any order.
	selection string
}

// recordTables come after those that they refer to. A test fails when a migration adds one that is not here.
var recordTables = []table{
	{name: "people"}, {name: "browsers"}, {name: "investigations"}, {name: "entries"}, {name: "steps"}, {name: "sent"}, {name: "shares"},
	{name: "reports"}, {name: "definitions"}, {name: "schedules"}, {name: "schedule_runs"}, {name: "kept_runs"},
	{name: "test_questions"}, {name: "exemptions"}, {name: "feedback"},
	// Its ids only keep the order, and the store that takes it gives its own.
	{name: "audit", selection: "SELECT at, user_name, investigation_id, body FROM audit ORDER BY id"},
}

// A statement takes at most this many rows, and stops growing at this many bytes.
const (
	batchRows  = 100
	batchBytes = 4 << 20
)

func (t table) copy(from, to statements) error {
	rows, err := from.db.QueryxContext(from.ctx, cmp.Or(t.selection, "SELECT * FROM "+t.name))
	if err != nil {
		return asFault(err)
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return asFault(err)
	}
	var cells []any
	size := 0
	for rows.Next() {
		row, err := rows.SliceScan()
		if err != nil {
			return asFault(err)
		}
		for _, cell := range row {
			text, _ := cell.(string)
			size += len(text)
		}
		if cells = append(cells, row...); len(cells) == batchRows*len(columns) || size > batchBytes {
			if err := t.insert(to, columns, cells); err != nil {
				return err
			}
			cells, size = nil, 0
		}
	}
	if err := rows.Err(); err != nil || len(cells) == 0 {
		return asFault(err)
	}
	return t.insert(to, columns, cells)
}

func (t table) insert(to statements, columns []string, cells []any) error {
	row := "(?" + strings.Repeat(", ?", len(columns)-1) + ")"
	rows := strings.Join(slices.Repeat([]string{row}, len(cells)/len(columns)), ", ")
	_, err := to.exec("INSERT INTO "+t.name+" ("+strings.Join(columns, ", ")+") VALUES "+rows, cells...)
	return err
}

// Contents counts what a store holds.
type Contents struct {
	Investigations int64 `json:"investigations"`
	Reports        int64 `json:"reports"`
	Definitions    int64 `json:"definitions"`
	Pairings       int64 `json:"pairings"`
	AuditEntries   int64 `json:"audit_entries"`
}

// contents counts nothing for a table that is not among those given.
func (s statements) contents(tables []table) (held Contents, _ error) {
	counts := map[string]*int64{
		"investigations": &held.Investigations, "reports": &held.Reports, "definitions": &held.Definitions,
		"browsers": &held.Pairings, "audit": &held.AuditEntries,
	}
	for _, table := range tables {
		if count := counts[table.name]; count != nil {
			if err := s.get(count, "SELECT count(*) FROM "+table.name); err != nil {
				return held, err
			}
		}
	}
	return held, nil
}
