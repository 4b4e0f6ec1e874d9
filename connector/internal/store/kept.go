package store

import (
	"context"
	"errors"
	"time"

	"reckon/protocol"
)

// Keeping a run is an AuditExport. Each of these has the run's title as its subject.
const (
	AuditKeptOpened  AuditEvent = "kept.opened"
	AuditKeptDeleted AuditEvent = "kept.deleted"
)

// keptFormat is the first format of the store that has kept runs.
const keptFormat = 12

// ErrTooMuchKept refuses a run that would take its owner past protocol.MaxKeptRuns or protocol.MaxKeptTotalBytes.
var ErrTooMuchKept = errors.New("the user has kept too much")

// KeptRun is all of one but its page.
type KeptRun struct {
	Title  string `json:"title"`
	For    string `json:"for,omitempty"`
	Answer int    `json:"answer,omitempty"`
	// Sources are those that the run read, whatever its report has read since.
	Sources protocol.Sources `json:"sources"`

	ID    string `db:"id" json:"-"`
	Owner string `db:"owner" json:"-"`
	// HandedOn says that someone other than Owner kept it. The audit log says who.
	HandedOn      bool      `db:"handed_on" json:"-"`
	Investigation string    `db:"investigation_id" json:"-"`
	Report        string    `db:"report_id" json:"-"`
	Bytes         int64     `db:"bytes" json:"-"`
	At            time.Time `json:"-"`
}

func (k KeptRun) auditRecord(event AuditEvent, by string) AuditRecord {
	return AuditRecord{
		Event: event, User: by, Investigation: k.Investigation, Subject: k.Title, Details: map[string]string{"kept": k.ID},
		Environment: k.Sources[0].Environment, Key: k.Sources[0].Key, Environments: k.Sources[1:],
	}
}

// Keep stores a run of this investigation as run.Owner's, and audits it as an export of so many rows.
func (c *Change) Keep(run KeptRun, page, forReaders string, rows int64) (KeptRun, error) {
	run.ID, run.At, run.Bytes = NewID(), now(), int64(len(page)+len(forReaders))
	for _, source := range c.Sources() {
		run.Sources = append(run.Sources, protocol.Source{Environment: source.Environment, Key: source.Key, Tenants: source.Tenants})
	}
	var fits bool
	const room = `SELECT count(*) < ? AND coalesce(sum(bytes), 0) <= ? FROM kept_runs WHERE owner = ?`
	if err := c.tx.get(&fits, room, protocol.MaxKeptRuns, protocol.MaxKeptTotalBytes-run.Bytes, run.Owner); err != nil {
		return run, err
	} else if !fits {
		return run, ErrTooMuchKept
	}
	if _, err := c.tx.exec(`INSERT INTO kept_runs VALUES (?, ?, false, nullif(?, ''), nullif(?, ''), ?, ?, ?, ?, nullif(?, ''))`,
		run.ID, run.Owner, run.Investigation, run.Report, run.At.UnixMicro(), run.Bytes, asJSON(run), page, forReaders); err != nil {
		return run, err
	}
	// Otherwise retention could take the investigation, and the run with it, on the next day.
	c.UpdatedAt = run.At
	record := run.auditRecord(AuditExport, run.Owner)
	record.Investigation, record.Format, record.Rows = c.ID, "kept", &rows
	return run, c.tx.audit(record)
}

// KeptRun reads one, or returns ErrNotFound.
func (s *Store) KeptRun(ctx context.Context, id string) (KeptRun, error) {
	found, err := s.keptRuns(ctx, "id", id)
	if len(found) == 1 {
		return found[0], nil
	} else if err == nil {
		err = ErrNotFound
	}
	return KeptRun{}, err
}

// KeptBy lists a user's, newest first.
func (s *Store) KeptBy(ctx context.Context, owner string) ([]KeptRun, error) {
	return s.keptRuns(ctx, "owner", owner)
}

// KeptOfReport lists everyone's, newest first.
func (s *Store) KeptOfReport(ctx context.Context, id string) ([]KeptRun, error) {
	return s.keptRuns(ctx, "report_id", id)
}

// KeptOfInvestigation lists everyone's, newest first.
func (s *Store) KeptOfInvestigation(ctx context.Context, id string) ([]KeptRun, error) {
	return s.keptRuns(ctx, "investigation_id", id)
}

func (s *Store) keptRuns(ctx context.Context, column, value string) ([]KeptRun, error) {
	var rows []struct {
		KeptRun
		KeptAt int64               `db:"kept_at"`
		Body   jsonColumn[KeptRun] `db:"body"`
	}
	err := s.read(ctx).list(&rows, `SELECT id, owner, handed_on, kept_at, bytes, body,
		coalesce(investigation_id, '') AS investigation_id, coalesce(report_id, '') AS report_id
		FROM kept_runs WHERE `+column+` = ? ORDER BY kept_at DESC, id`, value)
	runs := make([]KeptRun, len(rows))
	for i, row := range rows {
		run, body := row.KeptRun, row.Body.V
		run.Title, run.For, run.Answer, run.Sources, run.At = body.Title, body.For, body.Answer, body.Sources, time.UnixMicro(row.KeptAt).UTC()
		runs[i] = run
	}
	return runs, err
}

// OpenKept gives a run's page once that is audited, or returns ErrNotFound.
func (s *Store) OpenKept(ctx context.Context, by string, run KeptRun, forReaders bool) (page string, _ error) {
	column := "page"
	if forReaders {
		column = "coalesce(for_readers, page)"
	}
	if err := s.read(ctx).get(&page, `SELECT `+column+` FROM kept_runs WHERE id = ?`, run.ID); err != nil {
		return "", err
	}
	if err := s.write(ctx, func(tx statements) error { return tx.audit(run.auditRecord(AuditKeptOpened, by)) }); err != nil {
		return "", err
	}
	return page, nil
}

// DeleteKept removes one, or returns ErrNotFound.
func (s *Store) DeleteKept(ctx context.Context, by string, run KeptRun) error {
	return s.write(ctx, func(tx statements) error {
		if err := tx.get(new(string), `DELETE FROM kept_runs WHERE id = ? RETURNING id`, run.ID); err != nil {
			return err
		}
		return tx.audit(run.auditRecord(AuditKeptDeleted, by))
	})
}
