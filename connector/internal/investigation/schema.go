package investigation

import (
	"context"
	"sync"

	"reckon/connector/internal/access"
	"reckon/connector/internal/database"
	"reckon/connector/internal/gate"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// readSchema runs once for each question, so that a turn's instructions hold still and a provider's cache of them lasts.
func (t *turn) readSchema(ctx context.Context) record {
	entries, _, err := t.Store.Transcript(ctx, t.id)
	if err != nil {
		return func(*store.Change) error { return err }
	}
	var question store.Entry
	var told []gate.Receipt
	for _, entry := range entries {
		if entry.Kind == protocol.EntryQuestion {
			question, told = entry, append(told, entry.Tables)
		}
	}
	sources := t.state.Sources()
	overviews := make([]database.Overview, len(sources))
	standIns := make([]string, len(sources))
	var reads sync.WaitGroup
	for i, source := range sources {
		reads.Go(func() {
			source := t.standIn(ctx, source)
			overviews[i] = t.asAgreed(t.state, source.Environment, t.Databases.Overview(ctx, source.Environment, source.Key))
			if source.Tenants != nil {
				// One tenant's values would be taken for those of all.
				standIns[i], overviews[i].Open = source.Key, nil
			}
			if gate.GivesOnlyNames(overviews[i]) {
				overviews[i].Likely = t.likelyTables(ctx, source, overviews[i].Schema, question.Text)
			}
		})
	}
	reads.Wait()
	private := privateOf(t.state)
	schema := private.WithoutKeys(gate.Overviews(sources.Names(), overviews), standIns...)
	question.Tables = private.WithoutKeys(gate.LikelyTables(sources.Names(), overviews, told), standIns...)
	return func(c *store.Change) error {
		c.Turn.HasSchema = true
		if schema != c.Schema {
			c.Schema, c.SchemaBytes = schema, 0
		}
		if question.Tables == (gate.Receipt{}) {
			return nil
		}
		return c.Amend(question)
	}
}

// Schema is what the agent was told of the database with the latest question.
func (s *Service) Schema(ctx context.Context, who access.Identity, id string) (protocol.SentSchema, error) {
	investigation, err := s.Reach(ctx, who, id)
	if investigation.SchemaBytes == 0 {
		return protocol.SentSchema{}, err
	}
	return protocol.SentSchema{Text: investigation.Schema.String()}, err
}

// Outline names the tables and columns of a database on which who may start an investigation.
func (s *Service) Outline(ctx context.Context, who access.Identity, name, key string) (*protocol.Outline, error) {
	environment, key, err := s.Choose(who, name, key)
	if err != nil {
		return nil, err
	}
	if key == protocol.EveryTenant {
		tenants, err := s.chooseTenants(ctx, who, environment.Name, protocol.Tenants{})
		if err != nil {
			return nil, err
		}
		key = s.standIn(ctx, protocol.Source{Environment: environment.Name, Key: key, Tenants: tenants}).Key
	}
	outline, err := s.Databases.Outline(ctx, environment.Name, key)
	if err != nil {
		return nil, protocol.Problemf(protocol.ProblemDatabase, "%v", err)
	}
	return outline, nil
}
