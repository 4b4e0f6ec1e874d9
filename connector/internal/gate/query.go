package gate

import (
	"fmt"
	"slices"
	"strings"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/tenants"
	"reckon/protocol"
)

// maxColumnsBytes bounds the description of a result's columns, which counts against the release budget.
const maxColumnsBytes = 6000

// QueryCall is what a query step asked for.
type QueryCall struct {
	// Delivered is false when there is no browser to hold the dataset.
	Delivered bool
	Rows      bool
	// Period has been placed.
	Period *protocol.Period
	// Totals are a measure's, if it was asked for them.
	Totals *database.Result
	Checks []Check
	// Tenants is set if it ran on every one.
	Tenants *protocol.StepTenants
	// FromFile is set when the result is a file's, of which the connector has at most the sample.
	FromFile bool
}

// Query releases a result's summary. It also returns the result as the user may see it.
func (g Gate) Query(call QueryCall, result *database.Result) (Release, protocol.Local) {
	receipt := g.receipt().set("row_count", result.Rows)
	value := new(object).set("row_count", result.Rows)
	if call.Period != nil {
		receipt.set("period", new(object).set("from", call.Period.From).set("to", call.Period.To))
	}
	checks, withheldChecks, unsettled := g.checks(call.Checks)
	if checks != nil {
		receipt.set("checks", withoutColumns(checks))
	}
	if unsettled != nil {
		receipt.set("possible_checks", withoutColumns(unsettled))
	}
	private := g.Private.of(g.SQL, result)
	released, withheld := g.notes(result.Notes, private)
	notes := slices.Concat(released.warnings, released.asides)
	if call.Tenants != nil {
		receipt.set("tenants", call.Tenants.Count)
		notes = append(notes, tenantNotes(call.Tenants)...)
	}
	switch {
	case call.Delivered:
		receipt.set("dataset", g.Dataset)
		notes = append(notes, traps(result.Columns)...)
	case g.Dataset != "":
		notes = append(notes, "No dataset was delivered, because this turn has no browser. Compute in SQL instead.")
	}
	if call.FromFile {
		notes = append(notes, "The user attached this file. It is in no database, so join it in run_js. If it is lost, ask them to press Recompute.")
	}
	columns := within(g.columns(result.Columns, call.Delivered), maxColumnsBytes)
	receipt.set("columns", columns)
	if more := len(result.Columns) - len(columns); more > 0 {
		notes = append(notes, fmt.Sprintf("%d more columns are not described. Select only those that you need.", more))
	}

	var unstored []string
	switch {
	case g.sealed() && !call.FromFile && !isWhole(result) && result.Rows <= protocol.MaxDirectRows:
		notes = append(notes, fmt.Sprintf("These rows are too wide to cite whole. {{%s.sample}} is their start.", g.Step))
	case g.sealed():
	case result.Plan && private.touched:
		notes = append(notes, "This plan may quote a private column, so only the user can see it.")
	case result.Plan:
		receipt.set("plan", planText(result))
	case len(private.columns) > 0:
		// No row is stored as the value, or a reopened answer would show blanks for what it cited.
		key, rows, rowNotes := g.rows(call, private.blanked(result))
		receipt.set(key, rows)
		notes, unstored = append(append(notes, rowNotes...), private.note()), []string{key}
	default:
		key, rows, rowNotes := g.rows(call, result)
		receipt.set(key, rows)
		value.set(key, rows)
		notes = append(notes, rowNotes...)
	}
	local, localKey := localValue(result)
	if totals := call.Totals; totals != nil && !isWhole(totals) {
		notes = append(notes, "There are too many totals to cite.")
	} else if totals != nil {
		rows := rowObjects(totals.Columns, totals.Head)
		isPrivate := private.beyondTenant(result) || g.Private.of(Lineage{}, totals).touched
		if local.set("totals", rows); g.sealed() || isPrivate || len(sample(totals)) < len(rows) {
			receipt.set("total_count", totals.Rows)
			unstored = append(unstored, "totals")
		} else {
			receipt.set("totals", sample(totals))
			value.set("totals", sample(totals))
		}
	}
	if len(notes) > 0 {
		receipt.set("notes", notes)
	}

	release := Release{Outcome: protocol.OutcomeOK, Receipt: receiptOf(receipt), Rows: &result.Rows, Notes: released.warnings, Asides: released.asides, Value: encode(value), FromData: true}
	release.Header, release.Private, release.Checks = new(result.Header()), private.columns, checks
	if g.Dataset != "" {
		release.Ending = &protocol.Ending{Columns: release.Header.Columns}
	}
	if string(encode(local)) != string(release.Value) {
		release.Withheld, release.WithheldKeys = true, slices.Compact(append(unstored, localKey))
	}
	return release, protocol.Local{Step: g.Step, Value: encode(local), Checks: withheldChecks, Notes: withheld.warnings, Asides: withheld.asides}
}

type noteTexts struct{ warnings, asides []string }

// notes parts a result's notes into those that the agent may read, and those for the user alone.
func (g Gate) notes(notes []database.Note, private secrecy) (released, withheld noteTexts) {
	keys := tenants.NamesOf(g.Private.Tenants...)
	for _, note := range notes {
		texts := &released
		if note.FromData && (g.sealed() || keys.In(note.Text)) || private.mayQuote(note) {
			texts = &withheld
		}
		if note.Aside {
			texts.asides = append(texts.asides, note.Text)
		} else {
			texts.warnings = append(texts.warnings, note.Text)
		}
	}
	return released, withheld
}

func (g Gate) columns(columns []database.Column, delivered bool) []*object {
	described := make([]*object, len(columns))
	for i, column := range columns {
		described[i] = new(object).set("name", column.Name)
		if column.Type != "" {
			described[i].set("type", column.Type)
		}
		if delivered {
			described[i].set("js", javaScriptType(column))
		}
		if !g.sealed() {
			described[i].set("nulls", column.Nulls)
		}
	}
	return described
}

// rows picks the rows to release: the key is "rows" if they are all of them, else "sample".
func (g Gate) rows(call QueryCall, result *database.Result) (key string, rows []*object, notes []string) {
	if call.Rows {
		if g.Privacy != protocol.PrivacyRows {
			notes = append(notes, `rows: true needs privacy "rows", which this environment does not have, so this is the summary.`)
		} else if all := rowObjects(result.Columns, result.Head); isWhole(result) && len(encode(all)) <= protocol.MaxDirectBytes {
			return "rows", all, nil
		} else {
			notes = append(notes, fmt.Sprintf("Rows are given whole or not at all, up to %d rows and %d bytes, so this is the summary. "+
				"Aggregate, or ask for fewer rows or columns.", protocol.MaxDirectRows, protocol.MaxDirectBytes))
		}
	}
	rows = sample(result)
	if int64(len(rows)) == result.Rows {
		return "rows", rows, notes
	}
	if int64(len(rows)) < min(result.Rows, protocol.MaxSampleRows) {
		notes = append(notes, "The rows are so wide that the sample has fewer than usual. Select fewer columns to see more.")
	}
	return "sample", rows, notes
}

func planText(result *database.Result) string {
	var lines []string
	if len(result.Columns) > 1 {
		names := make([]string, len(result.Columns))
		for i, column := range result.Columns {
			names[i] = column.Name
		}
		lines = append(lines, strings.Join(names, " | "))
	}
	for _, row := range result.Head {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = cellText(cell)
		}
		lines = append(lines, strings.Join(cells, " | "))
	}
	text := shorten(strings.Join(lines, "\n"), protocol.MaxDirectBytes)
	if !isWhole(result) {
		text += fmt.Sprintf("\n… [%d more lines]", result.Rows-int64(len(result.Head)))
	}
	return text
}
