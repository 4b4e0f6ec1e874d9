package store

import (
	"context"
	"errors"
	"time"

	"reckon/connector/internal/config"
)

// A report's run is kept only so that its page can finish and export it.
const reportRunLifetime = 7 * 24 * time.Hour

// purgeBatch keeps each transaction short, since SQLite has one writer.
const purgeBatch = 500

// Purge deletes the records that had outlived their retention at the given time, here and in the copies that upgrades made.
func (s *Store) Purge(ctx context.Context, retention config.Retention, at time.Time) error {
	return errors.Join(s.purge(ctx, retention, at), s.purgeCopies(ctx, retention, at))
}

// purge also works on copies in every released format, so a rule for a later table says which format brought that.
func (s *Store) purge(ctx context.Context, retention config.Retention, at time.Time) error {
	format, err := s.format(ctx)
	if err != nil {
		return err
	}
	for _, rule := range []struct {
		statement string
		lifetime  time.Duration
		since     int64
	}{
		{`DELETE FROM pairing_codes WHERE hash IN (SELECT hash FROM pairing_codes WHERE expires_at < ? LIMIT ?)`, time.Minute, 0},
		{`DELETE FROM investigations WHERE id IN (SELECT id FROM investigations WHERE hidden AND updated_at < ? LIMIT ?)`, reportRunLifetime, 0},
		{`DELETE FROM investigations WHERE id IN (SELECT id FROM investigations WHERE updated_at < ? LIMIT ?)`, retention.Conversations, 0},
		{`DELETE FROM kept_runs WHERE id IN (SELECT id FROM kept_runs WHERE kept_at < ? LIMIT ?)`, retention.Conversations, keptFormat},
		{`DELETE FROM audit WHERE id IN (SELECT id FROM audit WHERE at < ? LIMIT ?)`, retention.Audit, 0},
	} {
		for more := rule.lifetime > 0 && format >= rule.since; more; {
			err := s.write(ctx, func(tx statements) error {
				deleted, err := tx.exec(rule.statement, at.Add(-rule.lifetime).UnixMicro(), purgeBatch)
				more = deleted == purgeBatch
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
