package store

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"reckon/protocol"
)

// These are returned in place of going past protocol.MaxDefinitions and protocol.MaxDrafts.
var (
	ErrTooManyDefinitions = errors.New("too many definitions")
	ErrTooManyDrafts      = errors.New("too many drafts")
)

// Revision changes definitions within one transaction, on behalf of a user who need not be their owner.
type Revision struct {
	tx statements
	by string
}

// Revise runs one revision at a time, so that what a change reads still holds when it commits.
func (s *Store) Revise(ctx context.Context, by string, change func(Revision) error) error {
	return s.write(ctx, func(tx statements) error {
		if s.forUpdate != "" {
			if _, err := tx.exec(`LOCK TABLE definitions IN EXCLUSIVE MODE`); err != nil {
				return err
			}
		}
		return change(Revision{tx, by})
	})
}

// Revision joins this change, on behalf of the investigation's owner.
func (c *Change) Revision() Revision { return Revision{c.tx, c.Owner} }

// Definition reads one, or returns ErrNotFound.
func (r Revision) Definition(id string) (protocol.Definition, error) { return r.tx.definition(id) }

// Shared lists the team's words, tables and metrics in an environment.
func (r Revision) Shared(environment string) ([]protocol.Definition, error) {
	return r.tx.definitions(sharedIn, environment)
}

// Drafts lists a user's drafts of one name.
func (r Revision) Drafts(environment, owner, name string) ([]protocol.Definition, error) {
	return r.tx.definitions(`environment = ? AND owner = ? AND name = ? AND NOT shared`, environment, owner, name)
}

// AddWord returns the word that is there already, if there is one.
func (r Revision) AddWord(d protocol.Definition) (protocol.Definition, error) {
	const sameWord = `environment = ? AND name = '' AND text = ? AND (shared OR owner = ? AND NOT ?)`
	same, err := r.tx.definitions(sameWord, d.Environment, d.Text, d.Owner, d.Shared)
	switch {
	case err != nil:
		return d, err
	case len(same) > 0:
		return same[0], nil
	case d.Shared:
		return r.Put(d, AuditDefinitionShared)
	}
	return r.Put(d, AuditDefinitionKept)
}

// Put stores a definition in the place of any with its ID and, if it is approved, of the approved one of its name.
// With no event it is not audited, which is for what was only found out about it.
func (r Revision) Put(d protocol.Definition, event AuditEvent) (protocol.Definition, error) {
	if d.ID == "" {
		d.ID, d.CreatedAt = NewID(), now()
	}
	if _, err := r.tx.exec(`DELETE FROM definitions WHERE id = ?`, d.ID); err != nil {
		return d, err
	}
	if d.Shared && d.Name != "" {
		if _, err := r.tx.exec(`DELETE FROM definitions WHERE `+approvedIn+` AND name = ?`, d.Environment, d.Name); err != nil {
			return d, err
		}
	} else if err := r.checkRoom(d); err != nil {
		return d, err
	}
	_, err := r.tx.exec(`INSERT INTO definitions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`, d.ID, d.Environment, d.Owner, d.Shared, d.Text,
		d.CreatedAt.UnixMicro(), d.Name, d.Proposed, asJSON(definitionBody{d.Version, d.Table, d.Metric, d.ByModel}))
	if err != nil || event == "" {
		return d, err
	}
	return d, r.audit(event, d)
}

// checkRoom is for a word or a draft. The two are counted apart.
func (r Revision) checkRoom(d protocol.Definition) error {
	kind, limit, full := `name = ''`, protocol.MaxDefinitions, ErrTooManyDefinitions
	if d.Name != "" {
		kind, limit, full = `name <> ''`, protocol.MaxDrafts, ErrTooManyDrafts
	}
	var count int
	err := r.tx.get(&count, `SELECT count(*) FROM definitions WHERE environment = ? AND shared = ? AND (shared OR owner = ?) AND `+kind,
		d.Environment, d.Shared, d.Owner)
	if count >= limit {
		return full
	}
	return err
}

// Remove deletes one.
func (r Revision) Remove(d protocol.Definition) error {
	if _, err := r.tx.exec(`DELETE FROM definitions WHERE id = ?`, d.ID); err != nil {
		return err
	}
	return r.audit(AuditDefinitionRemoved, d)
}

// audit records all that a definition says, since the store keeps only its latest version.
func (r Revision) audit(event AuditEvent, d protocol.Definition) error {
	record := AuditRecord{Event: event, User: r.by, Environment: d.Environment, Subject: cmp.Or(d.Name, d.Text), Details: map[string]string{}}
	detail := func(name string, values ...string) {
		if text := strings.Join(values, ", "); text != "" {
			record.Details[name] = text
		}
	}
	if table := d.Table; table != nil {
		record.Text, record.SQL = d.Text, table.SQL
		detail("unique", table.Key...)
		detail("time", table.Time)
		detail("replaces", table.Replaces...)
	} else if metric := d.Metric; metric != nil {
		record.Text, record.SQL, record.Format = d.Text, metric.Value, string(metric.Format)
		detail("table", metric.Table)
		detail("ratio", metric.Ratio...)
		detail("per", metric.Per...)
	}
	if d.Version > 0 {
		detail("version", strconv.Itoa(d.Version))
	}
	if d.ByModel {
		detail("written_by", "model")
	}
	return r.tx.audit(record)
}
