package investigation

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/database"
	"reckon/connector/internal/metric"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// declare settles what steps will run, before they are stored: their days, and their SQL under today's definitions.
// So the audit log has the very statement before it runs, and a typed mistake stays in the message box.
func (s *Service) declare(c *store.Change, steps []store.Step) error {
	s.declarePeriods(c, steps)
	askForTotals(steps)
	catalogs := map[string]metric.Catalog{}
	for i := range steps {
		step := &steps[i]
		source, known := c.Sources().Named(step.Args.Environment)
		if !step.Tool.Queries() || step.Invalid != "" || !known {
			continue
		}
		if catalogs[source.Environment] == nil {
			approved, err := c.Approved(source.Environment)
			if err != nil {
				return err
			}
			catalogs[source.Environment] = metric.CatalogOf(approved...)
		}
		if err := writeStatement(step, source, catalogs[source.Environment], s.Config.Environments[source.Environment].Calendar); err != nil {
			step.Invalid = err.Error()
		}
	}
	return nil
}

func writeStatement(step *store.Step, source protocol.Source, catalog metric.Catalog, calendar protocol.Calendar) (err error) {
	var written metric.Statement
	if step.Tool == protocol.ToolMeasure {
		written, err = catalog.MeasureOn(source, metric.Bound(step.Args), calendar)
		step.Measured, err = &written.Measured, cmp.Or(err, checkPreviousPeriod(step.TitleTemplate, step.Args))
	} else {
		written.SQL, written.Uses, err = catalog.Expand(step.Args.SQL)
	}
	if err != nil || written.Uses == nil {
		step.Measured = nil
		return err
	}
	if step.Expected != nil {
		if changed := metric.Changed(step.Expected.Definitions, written.Uses); changed != nil {
			written.Notes = append(written.Notes, database.Note{Text: fmt.Sprintf("The team has changed what %s since this was written. These figures follow today's %s.",
				english.WordSeries(changed, "and")+english.PluralWord(len(changed), " means", " mean"), english.PluralWord(len(changed), "definition", ""))})
		}
	}
	step.Statement, step.Definitions, step.Plan = written.SQL, written.Uses, written.Plan
	return nil
}

// askForTotals has a measure compute them if a table that comes with it will show one.
func askForTotals(steps []store.Step) {
	measures := map[string]*store.Step{}
	for i, step := range steps {
		hasTotal := slices.ContainsFunc(step.Args.Columns, func(column protocol.TableColumn) bool { return column.Total != "" })
		if measure := measures[step.Args.Dataset]; step.Tool == protocol.ToolRenderTable && hasTotal && measure != nil {
			measure.Args.Total = true
		} else if step.Tool == protocol.ToolMeasure {
			measures[step.Args.Dataset] = &steps[i]
		}
	}
}

// blamed names the definitions in a failure that may be theirs.
func blamed(failure database.Error, used []protocol.DefinitionUse) *database.Error {
	names := make([]string, len(used))
	for i, use := range used {
		names[i] = use.Name
	}
	failure.Advice = fmt.Sprintf("This ran the team's %s. If the schema has changed under %s, `reckon health` says so, and a curator can mend it.",
		english.WordSeries(names, "and"), english.PluralWord(len(names), "it", "one of them"))
	return &failure
}
