package report

import (
	"cmp"
	"context"

	"reckon/connector/internal/access"
	"reckon/connector/internal/metric"
	"reckon/protocol"
)

// acceptToSave also notes today's definitions on each step that uses any, so that a run can say when one has changed since.
func (s *Service) acceptToSave(ctx context.Context, who access.Identity, recipe protocol.Recipe) (protocol.Recipe, error) {
	recipe, err := s.accept(who, recipe)
	if err != nil {
		return recipe, err
	}
	catalogs := map[string]metric.Catalog{}
	for _, name := range recipe.Sources().Names() {
		approved, err := s.Store.Approved(ctx, name)
		if err != nil {
			return recipe, err
		}
		catalogs[name] = metric.CatalogOf(approved...)
	}
	for _, step := range stepsOf(recipe.Blocks) {
		if !step.Tool.Queries() || expectsFailure(step) {
			continue
		}
		// A step that cannot be written today keeps what it had, and its run says why.
		uses, err := usesOf(step, catalogs[cmp.Or(step.Args.Environment, recipe.Environment)])
		if err == nil && (uses != nil || step.Expected != nil) {
			step.Expected = new(*cmp.Or(step.Expected, &protocol.Ending{}))
			step.Expected.Definitions = uses
		}
	}
	return recipe, checkOutline(recipe)
}

func usesOf(step *protocol.RecipeStep, catalog metric.Catalog) ([]protocol.DefinitionUse, error) {
	if step.Tool == protocol.ToolMeasure {
		statement, err := catalog.Measure(protocol.MeasureArgs{Metrics: step.Args.Metrics}, protocol.Calendar{})
		return statement.Uses, err
	}
	_, uses, err := catalog.Expand(step.Args.SQL)
	return uses, err
}
