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
	{name: "reports"}, {name: "definitions"}, {name: "schedules"}, {name: "schedule_runs"},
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
	Investigations int64 `json:"investigations" db:"investigations"`
	Reports        int64 `json:"reports" db:"reports"`
	Definitions    int64 `json:"definitions" db:"definitions"`
	Pairings       int64 `json:"pairings" db:"pairings"`
	AuditEntries   int64 `json:"audit_entries" db:"audit_entries"`
}

func (s statements) contents() (held Contents, _ error) {
	err := s.get(&held, `SELECT (SELECT count(*) FROM investigations) AS investigations, (SELECT count(*) FROM reports) AS reports,
		(SELECT count(*) FROM definitions) AS definitions, (SELECT count(*) FROM browsers) AS pairings, (SELECT count(*) FROM audit) AS audit_entries`)
	return held, err
}
