package store

import (
	"context"
	"time"
)

// Scope is what a pairing may use. No Environments means all of them; no Keys
// means only each catalog's default key.
type Scope struct {
	Environments []string `json:"environments,omitempty"`
	Keys         []string `json:"keys,omitempty"`
	Curator      bool     `json:"curator,omitempty"`
	Reader       bool     `json:"reader,omitempty"`
}

// Browser is one pairing or sign-in.
type Browser struct {
	ID   string `json:"id"`
	User string `json:"user"`
	// Scope means nothing for a browser that SignedIn, whose user's groups decide.
	Scope
	SignedIn   bool      `json:"signed_in,omitempty"`
	Label      string    `json:"label"`
	PairedAt   time.Time `json:"paired_at"`
	LastSeenAt time.Time `json:"last_seen_at"`
}

type browserRow struct {
	ID         string            `db:"id"`
	TokenHash  string            `db:"token_hash"`
	User       string            `db:"user_name"`
	Scope      jsonColumn[Scope] `db:"scope"`
	Label      string            `db:"label"`
	PairedAt   int64             `db:"paired_at"`
	LastSeenAt int64             `db:"last_seen_at"`
	SignedIn   bool              `db:"signed_in"`
}

func (r browserRow) browser() Browser {
	return Browser{r.ID, r.User, r.Scope.V, r.SignedIn, r.Label, time.UnixMicro(r.PairedAt).UTC(), time.UnixMicro(r.LastSeenAt).UTC()}
}

func (s statements) addBrowser(r browserRow) error {
	_, err := s.exec(`INSERT INTO browsers VALUES (?, ?, ?, ?, ?, ?, ?, ?)`, r.ID, r.TokenHash, r.User, r.Scope, r.Label, r.PairedAt, r.LastSeenAt, r.SignedIn)
	return err
}

// AddCode stores a pairing code's hash.
func (s *Store) AddCode(ctx context.Context, hash, user string, scope Scope, expires time.Time) error {
	return s.write(ctx, func(tx statements) error {
		if _, err := tx.exec(`INSERT INTO pairing_codes VALUES (?, ?, ?, ?)`, hash, user, asJSON(scope), expires.UnixMicro()); err != nil {
			return err
		}
		return tx.audit(AuditRecord{Event: AuditCode, User: user, Scope: &scope})
	})
}

// CodeScope reads a code without spending it, or returns ErrNotFound.
func (s *Store) CodeScope(ctx context.Context, hash string) (Scope, error) {
	var scope jsonColumn[Scope]
	err := s.read(ctx).get(&scope, `SELECT scope FROM pairing_codes WHERE hash = ? AND expires_at > ?`, hash, time.Now().UnixMicro())
	return scope.V, err
}

// RedeemCode spends a code and stores the browser that it pairs, or returns ErrNotFound.
func (s *Store) RedeemCode(ctx context.Context, codeHash, tokenHash, label string) (Browser, error) {
	now := time.Now().UnixMicro()
	row := browserRow{ID: NewID(), TokenHash: tokenHash, Label: label, PairedAt: now, LastSeenAt: now}
	err := s.write(ctx, func(tx statements) error {
		if err := tx.get(&row, `DELETE FROM pairing_codes WHERE hash = ? AND expires_at > ? RETURNING user_name, scope`, codeHash, now); err != nil {
			return err
		}
		if err := tx.addBrowser(row); err != nil {
			return err
		}
		return tx.audit(AuditRecord{Event: AuditPaired, User: row.User, Scope: &row.Scope.V, Browser: row.ID})
	})
	return row.browser(), err
}

// BrowserByToken finds a pairing, or returns ErrNotFound.
func (s *Store) BrowserByToken(ctx context.Context, tokenHash string) (Browser, error) {
	var row browserRow
	err := s.read(ctx).get(&row, `SELECT * FROM browsers WHERE token_hash = ?`, tokenHash)
	return row.browser(), err
}

// Browser reads one, or returns ErrNotFound.
func (s *Store) Browser(ctx context.Context, id string) (Browser, error) {
	var row browserRow
	err := s.read(ctx).get(&row, `SELECT * FROM browsers WHERE id = ?`, id)
	return row.browser(), err
}

// Browsers lists every pairing, by user.
func (s *Store) Browsers(ctx context.Context) ([]Browser, error) { return s.read(ctx).browsers(`true`) }

// BrowsersOf lists one user's.
func (s *Store) BrowsersOf(ctx context.Context, user string) ([]Browser, error) {
	return s.read(ctx).browsers(`user_name = ?`, user)
}

func (s statements) browsers(where string, args ...any) ([]Browser, error) {
	var rows []browserRow
	err := s.list(&rows, `SELECT * FROM browsers WHERE `+where+` ORDER BY user_name, paired_at`, args...)
	browsers := make([]Browser, len(rows))
	for i, row := range rows {
		browsers[i] = row.browser()
	}
	return browsers, err
}

// CodesOf lists the scopes of a user's codes that can still be used.
func (s *Store) CodesOf(ctx context.Context, user string) ([]Scope, error) {
	var scopes []jsonColumn[Scope]
	err := s.read(ctx).list(&scopes, `SELECT scope FROM pairing_codes WHERE user_name = ? AND expires_at > ?`, user, time.Now().UnixMicro())
	return unwrap(scopes), err
}

// MarkSeen notes that a browser has just called.
func (s *Store) MarkSeen(ctx context.Context, browserID string) error {
	return s.write(ctx, func(tx statements) error {
		_, err := tx.exec(`UPDATE browsers SET last_seen_at = ? WHERE id = ?`, time.Now().UnixMicro(), browserID)
		return err
	})
}

// LastSeen is when any browser last called, or zero if none is paired.
func (s *Store) LastSeen(ctx context.Context) (time.Time, error) {
	var latest *int64
	if err := s.read(ctx).get(&latest, `SELECT max(last_seen_at) FROM browsers`); err != nil || latest == nil {
		return time.Time{}, err
	}
	return time.UnixMicro(*latest), nil
}
