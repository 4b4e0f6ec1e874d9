package store

import (
	"context"
	"math"
	"strings"
	"time"

	"reckon/protocol"
)

// Investigation reads one, or returns ErrNotFound.
func (s *Store) Investigation(ctx context.Context, id string) (Investigation, error) {
	return s.read(ctx).investigation(id, "")
}

// investigation finds a run only while its owner may read what it runs, whose steps it spells out.
func (s statements) investigation(id, lock string) (Investigation, error) {
	var body jsonColumn[Investigation]
	err := s.get(&body, `SELECT body FROM investigations WHERE id = ?`+lock, id)
	switch found := body.V; {
	case err != nil || !found.Hidden:
	case found.Shared != nil:
		err = s.findShare(found.Shared.Original, found.Owner)
	case found.RunOf == nil:
		// A run that comes from a store of format 2 names no report, so nobody can be shown to have access to it.
		err = ErrNotFound
	case found.RunOf.Report != "":
		err = s.get(&id, `SELECT id FROM reports WHERE id = ? AND (owner = ? OR shared)`, found.RunOf.Report, found.Owner)
	}
	return body.V, err
}

// Transcript reads an investigation's entries and steps, in order. The steps
// are read second, so every entry's steps are there.
func (s *Store) Transcript(ctx context.Context, id string) ([]Entry, []Step, error) {
	return s.read(ctx).transcript(id)
}

func (s statements) transcript(id string) ([]Entry, []Step, error) {
	var entries []jsonColumn[Entry]
	if err := s.list(&entries, `SELECT body FROM entries WHERE investigation_id = ? ORDER BY seq`, id); err != nil {
		return nil, nil, err
	}
	var steps []jsonColumn[Step]
	err := s.list(&steps, `SELECT body FROM steps WHERE investigation_id = ? ORDER BY number`, id)
	return unwrap(entries), unwrap(steps), err
}

// HistoryQuery asks for a page of one user's investigations, newest first.
type HistoryQuery struct {
	Owner string
	// Shared asks instead for those that others have shared with Owner.
	Shared bool
	// Search's words must each be in the title, in some entry or in some step's SQL.
	Search string
	// Skip, if set, leaves investigations out. They do not count toward Limit.
	Skip func(Investigation) bool
	// BeforeTime and BeforeID are those of the previous page's last investigation.
	BeforeTime time.Time
	BeforeID   string
	Limit      int
}

var likeEscaper = strings.NewReplacer(`!`, `!!`, `%`, `!%`, `_`, `!_`)

// History reads a page of investigations.
func (s *Store) History(ctx context.Context, page HistoryQuery) ([]Investigation, error) {
	var kept []Investigation
	for len(kept) < page.Limit {
		batch, err := s.read(ctx).history(page)
		if err != nil {
			return nil, err
		}
		for _, found := range batch {
			if page.Skip == nil || !page.Skip(found) {
				kept = append(kept, found)
			}
			page.BeforeTime, page.BeforeID = found.UpdatedAt, found.ID
		}
		if len(batch) < page.Limit {
			break
		}
	}
	return kept[:min(len(kept), page.Limit)], nil
}

func (s statements) history(page HistoryQuery) ([]Investigation, error) {
	before := int64(math.MaxInt64)
	if !page.BeforeTime.IsZero() {
		before = page.BeforeTime.UnixMicro()
	}
	whose := `owner = ?`
	if page.Shared {
		whose = `id IN (SELECT investigation_id FROM shares WHERE user_name = ?)`
	}
	query := `SELECT body FROM investigations i WHERE ` + whose + ` AND hidden = false AND (updated_at, id) < (?, ?)`
	args := []any{page.Owner, before, page.BeforeID}
	for word := range strings.FieldsSeq(searchable(page.Search)) {
		pattern := "%" + likeEscaper.Replace(word) + "%"
		query += ` AND (i.search LIKE ? ESCAPE '!' OR EXISTS (
			SELECT 1 FROM entries e WHERE e.investigation_id = i.id AND e.search LIKE ? ESCAPE '!'))`
		args = append(args, pattern, pattern)
	}
	var bodies []jsonColumn[Investigation]
	err := s.list(&bodies, query+` ORDER BY updated_at DESC, id DESC LIMIT ?`, append(args, page.Limit)...)
	return unwrap(bodies), err
}

// Create stores a new investigation together with its first change.
func (s *Store) Create(ctx context.Context, investigation Investigation, apply func(*Change) error) (*Change, error) {
	change := &Change{Investigation: investigation}
	change.Sent = &protocol.SentTotals{}
	return change, s.write(ctx, func(tx statements) error { return change.create(tx, apply) })
}

// Change locks an investigation, and commits all that apply does to it or none.
func (s *Store) Change(ctx context.Context, id string, apply func(*Change) error) (*Change, error) {
	change := &Change{}
	return change, s.write(ctx, func(tx statements) error {
		var err error
		if change.Investigation, err = tx.investigation(id, s.forUpdate); err != nil {
			return err
		}
		return change.run(tx, apply)
	})
}
