package store

import (
	"context"
	"errors"
	"time"

	"reckon/protocol"
)

// ErrTooManyDefinitions is returned in place of going past protocol.MaxDefinitions.
var ErrTooManyDefinitions = errors.New("too many definitions")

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

const approvedIn = `environment = ? AND shared AND name <> ''`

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
	var row definitionRow
	err := s.read(ctx).get(&row, `SELECT * FROM definitions WHERE id = ?`, id)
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

// AddDefinition stores one on behalf of a user, who need not be its owner.
func (s *Store) AddDefinition(ctx context.Context, by string, definition protocol.Definition) (added protocol.Definition, _ error) {
	err := s.write(ctx, func(tx statements) (err error) {
		added, err = tx.addDefinition(by, definition)
		return err
	})
	return added, err
}

// AddDefinition stores a private one for this investigation's owner.
func (c *Change) AddDefinition(environment, text string) error {
	_, err := c.tx.addDefinition(c.Owner, protocol.Definition{Environment: environment, Owner: c.Owner, Text: text})
	return err
}

// addDefinition returns the one that is there already, if there is one.
func (s statements) addDefinition(by string, d protocol.Definition) (protocol.Definition, error) {
	same, err := s.definitions(`environment = ? AND text = ? AND (shared OR owner = ? AND NOT ?)`, d.Environment, d.Text, d.Owner, d.Shared)
	if err != nil {
		return d, err
	}
	if len(same) > 0 {
		return same[0], nil
	}
	d.ID, d.CreatedAt = NewID(), now()
	if err := s.insertDefinition(d); err != nil {
		return d, err
	}
	return d, s.placed(by, d)
}

func (s statements) insertDefinition(d protocol.Definition) error {
	_, err := s.exec(`INSERT INTO definitions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`, d.ID, d.Environment, d.Owner, d.Shared, d.Text,
		d.CreatedAt.UnixMicro(), d.Name, d.Proposed, asJSON(definitionBody{d.Version, d.Table, d.Metric, d.ByModel}))
	return err
}

// ShareDefinition shares one or stops sharing it, or returns ErrNotFound.
func (s *Store) ShareDefinition(ctx context.Context, by, id string, shared bool) error {
	return s.write(ctx, func(tx statements) error {
		var row definitionRow
		if err := tx.get(&row, `UPDATE definitions SET shared = ? WHERE id = ? RETURNING *`, shared, id); err != nil {
			return err
		}
		return tx.placed(by, row.definition())
	})
}

// placed audits a definition that has just become private or shared, unless there is no room for it there.
func (s statements) placed(by string, d protocol.Definition) error {
	var count int
	err := s.get(&count, `SELECT count(*) FROM definitions WHERE environment = ? AND shared = ? AND (shared OR owner = ?)`, d.Environment, d.Shared, d.Owner)
	event := AuditDefinitionKept
	switch {
	case err != nil:
		return err
	case count > protocol.MaxDefinitions:
		return ErrTooManyDefinitions
	case d.Shared:
		event = AuditDefinitionShared
	}
	return s.audit(AuditRecord{Event: event, User: by, Environment: d.Environment, Subject: d.Text})
}

// RemoveDefinition deletes one, or returns ErrNotFound.
func (s *Store) RemoveDefinition(ctx context.Context, by, id string) error {
	return s.write(ctx, func(tx statements) error {
		var row definitionRow
		if err := tx.get(&row, `DELETE FROM definitions WHERE id = ? RETURNING *`, id); err != nil {
			return err
		}
		return tx.audit(AuditRecord{Event: AuditDefinitionRemoved, User: by, Environment: row.Environment, Subject: row.Text})
	})
}
