package store

import (
	"context"
	"time"

	"reckon/protocol"
)

const summaryColumns = `id, owner, environment, environments, title, shared, updated_at`

type reportRow struct {
	ID           string                      `db:"id"`
	Owner        string                      `db:"owner"`
	Environment  string                      `db:"environment"`
	Environments jsonColumn[[]string]        `db:"environments"`
	Title        string                      `db:"title"`
	Shared       bool                        `db:"shared"`
	Recipe       jsonColumn[protocol.Recipe] `db:"recipe"`
	UpdatedAt    int64                       `db:"updated_at"`
}

func (r reportRow) report() protocol.Report {
	return protocol.Report{Recipe: r.Recipe.V, Summary: protocol.ReportSummary{
		ID: r.ID, Owner: r.Owner, Environment: r.Environment, Environments: r.Environments.V, Title: r.Title, Shared: r.Shared,
		UpdatedAt: time.UnixMicro(r.UpdatedAt).UTC(),
	}}
}

func otherEnvironments(recipe protocol.Recipe) any {
	return asJSON(protocol.Sources(recipe.Environments).Names())
}

// Reports lists a user's own reports and all that are shared, in no order.
func (s *Store) Reports(ctx context.Context, user string) ([]protocol.ReportSummary, error) {
	var rows []reportRow
	err := s.read(ctx).list(&rows, `SELECT `+summaryColumns+` FROM reports WHERE owner = ? OR shared`, user)
	summaries := make([]protocol.ReportSummary, len(rows))
	for i, row := range rows {
		summaries[i] = row.report().Summary
	}
	return summaries, err
}

// CountReports says how many reports a user owns.
func (s *Store) CountReports(ctx context.Context, owner string) (int, error) {
	var count int
	err := s.read(ctx).get(&count, `SELECT count(*) FROM reports WHERE owner = ?`, owner)
	return count, err
}

// Report reads one, or returns ErrNotFound.
func (s *Store) Report(ctx context.Context, id string) (protocol.Report, error) {
	var row reportRow
	err := s.read(ctx).get(&row, `SELECT recipe, `+summaryColumns+` FROM reports WHERE id = ?`, id)
	return row.report(), err
}

// AddReport stores a private report.
func (s *Store) AddReport(ctx context.Context, owner string, recipe protocol.Recipe) (protocol.Report, error) {
	at := now().UnixMicro()
	return s.writeReport(ctx, `INSERT INTO reports (id, owner, environment, environments, title, shared, recipe, created_at, updated_at)
		VALUES (?, ?, ?, ?, ?, false, ?, ?, ?)`, NewID(), owner, recipe.Environment, otherEnvironments(recipe), recipe.Title, asJSON(recipe), at, at)
}

// ChangeReport sets only what the change holds, so that an edit and a change
// of sharing cannot undo each other. It returns ErrNotFound if the report is gone, or is no longer as of change.Base.
func (s *Store) ChangeReport(ctx context.Context, id string, change protocol.ReportChange) (protocol.Report, error) {
	query, args := `UPDATE reports SET shared = coalesce(?, shared)`, []any{change.Shared}
	if recipe := change.Recipe; recipe != nil {
		query += `, environment = ?, environments = ?, title = ?, recipe = ?, updated_at = ?`
		args = append(args, recipe.Environment, otherEnvironments(*recipe), recipe.Title, asJSON(*recipe), now().UnixMicro())
	}
	query, args = query+` WHERE id = ?`, append(args, id)
	if change.Base != nil {
		query, args = query+` AND updated_at = ?`, append(args, change.Base.UnixMicro())
	}
	return s.writeReport(ctx, query, args...)
}

// DeleteReport removes one, or returns ErrNotFound.
func (s *Store) DeleteReport(ctx context.Context, id string) error {
	_, err := s.writeReport(ctx, `DELETE FROM reports WHERE id = ?`, id)
	return err
}

func (s *Store) writeReport(ctx context.Context, statement string, args ...any) (protocol.Report, error) {
	var row reportRow
	err := s.write(ctx, func(tx statements) error {
		return tx.get(&row, statement+` RETURNING recipe, `+summaryColumns, args...)
	})
	return row.report(), err
}
