package gate

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/database"
	"reckon/protocol"
)

func init() { gates(protocol.ReadFile, Gate.file) }

// fileKinds has every type that a file's column can have.
var fileKinds = map[protocol.ColumnType]database.Kind{
	protocol.ColumnText:      database.KindText,
	protocol.ColumnBoolean:   database.KindBoolean,
	protocol.ColumnInteger:   database.KindInteger,
	protocol.ColumnDecimal:   database.KindDecimal,
	protocol.ColumnDate:      database.KindDate,
	protocol.ColumnTimestamp: database.KindTimestamp,
	protocol.ColumnInstant:   database.KindTimestamp,
}

// file releases a file's summary as a query's. Its name and its columns' are the schema, which the user has seen and sent.
func (g Gate) file(_ protocol.ReadFileArgs, result protocol.StepResult) Release {
	file := result.File
	if result.Outcome != protocol.OutcomeOK || !isWellFormed(file) {
		return g.failure(protocol.OutcomeFailed, "No file was read. Only the user can give one.", g.receipt())
	}
	summary := &database.Result{Rows: file.Rows, Head: file.Sample, Notes: fileNotes(file)}
	for _, column := range file.Columns {
		summary.Columns = append(summary.Columns, database.Column{
			Name: column.Name, Type: string(column.Kind.Type), Declared: column.Kind,
			Kind: fileKinds[column.Kind.Type], Revive: column.Revive, Nulls: column.Nulls,
		})
	}
	release, _ := g.Query(QueryCall{Delivered: true, FromFile: true}, summary)
	return release
}

func isWellFormed(file *protocol.FileResult) bool {
	if file == nil || len(file.Columns) > protocol.MaxFileColumns || int64(len(file.Sample)) > min(file.Rows, protocol.MaxSampleRows) {
		return false
	}
	oddColumn := func(c protocol.FileColumn) bool {
		return fileKinds[c.Kind.Type] == "" || len(c.Name) > protocol.MaxFileNameBytes
	}
	oddRow := func(row []json.RawMessage) bool { return len(row) != len(file.Columns) }
	return !slices.ContainsFunc(file.Columns, oddColumn) && !slices.ContainsFunc(file.Sample, oddRow)
}

// fileNotes are worded here from counts, so that none can quote a cell.
func fileNotes(file *protocol.FileResult) []database.Note {
	notes := []database.Note{{Text: fmt.Sprintf("Read from %s.", shorten(file.Name, protocol.MaxFileNameBytes)), Aside: true}}
	if file.LeftOut > 0 {
		notes = append(notes, leftOut("as totals or remarks", file.LeftOut))
	}
	if file.Hidden > 0 {
		notes = append(notes, leftOut("as hidden in the workbook", file.Hidden))
	}
	if file.Totals > 0 {
		notes = append(notes, database.Note{Text: fmt.Sprintf(
			"The file has what looks like a total in %s, so a sum may count some amounts twice.", english.Plural(file.Totals, "row", ""))})
	}
	var emptied []string
	for _, column := range file.Columns {
		if column.Emptied > 0 {
			emptied = append(emptied, fmt.Sprintf("%d in %s", column.Emptied, shorten(column.Name, maxShapeBytes)))
		}
	}
	if len(emptied) > 0 {
		notes = append(notes, database.Note{Text: fmt.Sprintf(
			"Cells that did not fit their column's type were read as empty: %s.", english.WordSeries(counted(emptied, maxErrorBytes), "and"))})
	}
	return notes
}

func leftOut(why string, rows int) database.Note {
	return database.Note{Text: fmt.Sprintf("Left out %s: %s.", why, english.Plural(rows, "row", "")), Aside: true}
}
