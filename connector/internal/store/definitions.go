package store

import (
	"context"
	"time"

	"reckon/protocol"
)

type definitionRow struct {
	ID          string                     `db:"id"`
	Environment string                     `db:"environment"`
	Owner       string                     `db:"owner"`
	Shared      bool                       `db:"shared"`
	Text        string                     `db:"text"`
	CreatedAt   int64                      `db:"created_at"`
	Name        string                     `db:"name"`
	Proposed    bool                       `db:"proposed"`
	Body        jsonColumn[definitionBody] `db:"body"`
}

// definitionBody is what a table or metric has beyond a word.
type definitionBody struct {
	Version int                     `json:"version,omitempty"`
	Table   *protocol.ApprovedTable `json:"table,omitempty"`
	Metric  *protocol.Metric        `json:"metric,omitempty"`
	ByModel bool                    `json:"by_model,omitempty"`
}

func (r definitionRow) definition() protocol.Definition {
	return protocol.Definition{
		ID: r.ID, Environment: r.Environment, Owner: r.Owner, Shared: r.Shared, Text: r.Text, CreatedAt: time.UnixMicro(r.CreatedAt).UTC(),
		Name: r.Name, Proposed: r.Proposed, Version: r.Body.V.Version, Table: r.Body.V.Table, Metric: r.Body.V.Metric, ByModel: r.Body.V.ByModel,
	}
}

// DefinitionsFor lists what applies to a user in an environment: the shared ones, then their own, oldest first.
func (s *Store) DefinitionsFor(ctx context.Context, user, environment string) ([]protocol.Definition, error) {
	return s.read(ctx).definitions(`environment = ? AND (owner = ? OR shared)`, environment, user)
}

// DefinitionsToCurate adds what others have proposed.
func (s *Store) DefinitionsToCurate(ctx context.Context, user, environment string) ([]protocol.Definition, error) {
	return s.read(ctx).definitions(`environment = ? AND (owner = ? OR shared OR proposed)`, environment, user)
}

// Shared lists the team's words, tables and metrics in an environment.
func (s *Store) Shared(ctx context.Context, environment string) ([]protocol.Definition, error) {
	return s.read(ctx).definitions(sharedIn, environment)
}

const sharedIn = `environment = ? AND shared`

const approvedIn = sharedIn + ` AND name <> ''`

// Approved lists an environment's approved tables and metrics.
func (s *Store) Approved(ctx context.Context, environment string) ([]protocol.Definition, error) {
	return s.read(ctx).definitions(approvedIn, environment)
}

// Approved lists them as this change finds them.
func (c *Change) Approved(environment string) ([]protocol.Definition, error) {
	return c.tx.definitions(approvedIn, environment)
}

// AllDefinitions lists everyone's.
func (s *Store) AllDefinitions(ctx context.Context) ([]protocol.Definition, error) {
	return s.read(ctx).definitions(`true`)
}

// Definition reads one, or returns ErrNotFound.
func (s *Store) Definition(ctx context.Context, id string) (protocol.Definition, error) {
	return s.read(ctx).definition(id)
}

func (s statements) definition(id string) (protocol.Definition, error) {
	var row definitionRow
	err := s.get(&row, `SELECT * FROM definitions WHERE id = ?`, id)
	return row.definition(), err
}

func (s statements) definitions(where string, args ...any) ([]protocol.Definition, error) {
	var rows []definitionRow
	err := s.list(&rows, `SELECT * FROM definitions WHERE `+where+` ORDER BY environment, shared DESC, created_at, id`, args...)
	found := make([]protocol.Definition, len(rows))
	for i, row := range rows {
		found[i] = row.definition()
	}
	return found, err
}
