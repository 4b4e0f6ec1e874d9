package investigation

import (
	"context"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/definition"
	"reckon/connector/internal/metric"
	"reckon/protocol"
)

// maxDefinitionsBytes bounds what every request says of approved tables and metrics.
const maxDefinitionsBytes = 12000

// setting is what the agent is told of the investigation. A *protocol.Problem is a database's failure.
func (t *turn) setting(ctx context.Context) (protocol.Setting, error) {
	setting := protocol.Setting{
		Choices:      t.driver.Has(protocol.AbilityChoices),
		Schema:       t.state.Schema.String(),
		Privacy:      t.state.Privacy,
		Code:         t.codeOf(t.state),
		Browser:      t.hasBrowser(),
		DatasetBytes: t.Config.Limits.Dataset,
		RunJSMS:      t.Config.Limits.RunJS.Milliseconds(),
	}
	for _, tool := range protocol.Tools() {
		if t.driver.CanRun(tool.Name) && (!tool.ReadsCode || setting.Code != nil) {
			setting.Tools = append(setting.Tools, tool.Name)
		}
	}
	sources := t.state.Sources()
	for i, source := range sources {
		db, err := t.open(ctx, t.standIn(ctx, source))
		if err != nil {
			return setting, unreachable(sources, source, err)
		}
		definitions, err := t.Store.DefinitionsFor(ctx, t.who.User, source.Environment)
		if err != nil {
			return setting, err
		}
		catalog := metric.CatalogOf(slices.DeleteFunc(slices.Clone(definitions), func(d protocol.Definition) bool { return !d.Shared })...)
		if summary := catalog.Summary(maxDefinitionsBytes / len(sources)); summary != "" && len(sources) > 1 {
			setting.Definitions = strings.TrimSpace(setting.Definitions + "\n\nIn " + source.Environment + ":\n" + summary)
		} else if summary != "" {
			setting.Definitions = summary
		}
		if source.Tenants != nil {
			setting.EveryTenant = append(setting.EveryTenant, source.Environment)
		}
		setting.HasMetrics = setting.HasMetrics || catalog.HasMetrics()
		environment := t.Config.Environments[source.Environment]
		own := protocol.SourceSetting{
			Name: source.Environment, EngineHints: db.Hints(), Currency: environment.Currency, Calendar: environment.Calendar,
			Timezone: environment.Timezone.String(), Today: time.Now().In(environment.Timezone).Format(time.DateOnly),
		}
		if i == 0 {
			setting.EngineHints, setting.Currency, setting.Calendar, setting.Locale = own.EngineHints, own.Currency, own.Calendar, environment.Locale
			setting.Timezone, setting.Today, setting.Notes = own.Timezone, own.Today, definition.WithNotes(environment.Notes, definitions)
		} else {
			own.Notes = definition.OfAnother(environment.Notes, definitions)
		}
		if own.Currency != setting.Currency {
			setting.Currency = ""
		}
		if len(sources) > 1 {
			setting.Environments = append(setting.Environments, own)
		}
	}
	return setting, nil
}
