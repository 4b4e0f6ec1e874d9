package store

import "context"

// FindShare returns ErrNotFound unless an investigation is shared with a user.
func (s *Store) FindShare(ctx context.Context, id, user string) error {
	return s.read(ctx).findShare(id, user)
}

// FindShare returns ErrNotFound unless this investigation is shared with a user.
func (c *Change) FindShare(user string) error { return c.tx.findShare(c.ID, user) }

func (s statements) findShare(id, user string) error {
	return s.get(&id, `SELECT investigation_id FROM shares WHERE investigation_id = ? AND user_name = ?`, id, user)
}

// Shares lists the users that an investigation is shared with, in no order.
func (s *Store) Shares(ctx context.Context, id string) ([]string, error) {
	users := []string{}
	err := s.read(ctx).list(&users, `SELECT user_name FROM shares WHERE investigation_id = ?`, id)
	return users, err
}

// UnreadShares reads the latest investigations that are shared with a user who has not opened them.
func (s *Store) UnreadShares(ctx context.Context, user string, limit int) ([]Investigation, error) {
	var bodies []jsonColumn[Investigation]
	err := s.read(ctx).list(&bodies, `SELECT body FROM investigations JOIN shares ON investigation_id = id
		WHERE user_name = ? AND unread ORDER BY updated_at DESC LIMIT ?`, user, limit)
	return unwrap(bodies), err
}

// ReadShare records that a colleague has read this investigation.
func (c *Change) ReadShare(user string) error {
	if _, err := c.tx.exec(`UPDATE shares SET unread = false WHERE user_name = ? AND investigation_id = ?`, user, c.ID); err != nil {
		return err
	}
	return c.Audit(AuditRecord{Event: AuditRead, User: user})
}

// Share lets a user read this investigation, or ends that. Only what changes something is audited.
func (c *Change) Share(user string, shared bool) error {
	statement, event := `DELETE FROM shares WHERE user_name = ? AND investigation_id = ?`, AuditUnshared
	if shared {
		statement, event = `INSERT INTO shares VALUES (?, ?, true) ON CONFLICT DO NOTHING`, AuditShared
	}
	if changed, err := c.tx.exec(statement, user, c.ID); changed == 0 {
		return err
	}
	if !shared {
		// Or a curator could open it again.
		if _, err := c.tx.exec(`UPDATE feedback SET shared = FALSE WHERE investigation_id = ?`, c.ID); err != nil {
			return err
		}
	}
	if err := c.tx.get(&c.SharedWith, `SELECT count(*) FROM shares WHERE investigation_id = ?`, c.ID); err != nil {
		return err
	}
	return c.Audit(AuditRecord{Event: event, Subject: user})
}

// Copy gives a user a new investigation with this one's transcript and none of its shares, and applies its first change.
func (c *Change) Copy(owner string, apply func(*Change) error) (Investigation, error) {
	made := &Change{Investigation: c.Investigation}
	made.Owner, made.SharedWith, made.Lease = owner, 0, Lease{}
	err := made.create(c.tx, func(made *Change) error {
		for _, statement := range []string{
			`INSERT INTO entries SELECT ?, seq, message_id, search, body FROM entries WHERE investigation_id = ?`,
			`INSERT INTO steps SELECT ?, number, state, body FROM steps WHERE investigation_id = ?`,
			// Notes hold the owner's own definitions.
			`INSERT INTO sent SELECT ?, number, kind, step, digest, recipient, body FROM sent WHERE investigation_id = ? AND kind <> 'notes'`,
		} {
			if _, err := c.tx.exec(statement, made.ID, c.ID); err != nil {
				return err
			}
		}
		return apply(made)
	})
	return made.Investigation, err
}
