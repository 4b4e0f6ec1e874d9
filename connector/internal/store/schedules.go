package store

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"reckon/protocol"
)

// The audited events of schedules. A delivery's record is committed before its first attempt.
const (
	AuditScheduleSaved    AuditEvent = "schedule.saved"
	AuditScheduleRemoved  AuditEvent = "schedule.removed"
	AuditScheduleStopped  AuditEvent = "schedule.stopped"
	AuditScheduleDelivery AuditEvent = "schedule.delivery"
)

// Schedule is a stored one.
type Schedule struct {
	protocol.NewSchedule
	Title       string `json:"title"`
	Environment string `json:"environment"`
	// Zone is the one on whose clock Next was found.
	Zone string `json:"zone,omitempty"`
	// RestoredAt is when it came back from a backup. Its due times until then may have been delivered already.
	RestoredAt time.Time `json:"restored_at,omitzero"`
	Alert      Alert     `json:"alert,omitzero"`

	ID      string    `json:"-"`
	Owner   string    `json:"-"`
	Next    time.Time `json:"-"`
	Stopped string    `json:"-"`
}

// Alert is what a schedule that is sent Once remembers. A recipient who was told after Quiet knows that it holds.
type Alert struct {
	// Quiet is the latest due time at which the condition did not hold, or when the alert began afresh.
	Quiet time.Time `json:"quiet,omitzero"`
	// Told has the due time of the latest alert that reached each recipient.
	Told map[string]time.Time `json:"told,omitempty"`
}

// watches says that two are alerts of one thing, whoever gets them and whenever.
func (s Schedule) watches(other Schedule) bool {
	subject := func(s Schedule) string {
		text, _ := json.Marshal([]any{s.Report, s.When, s.Once, s.Choices})
		return string(text)
	}
	return subject(s) == subject(other)
}

// AuditRecord is about the schedule, whose ID starts its subject.
func (s Schedule) AuditRecord(event AuditEvent, by, detail string) AuditRecord {
	return AuditRecord{Event: event, User: by, Environment: s.Environment, Key: s.Choices.Key, Subject: strings.TrimSpace(s.ID + " " + detail)}
}

type scheduleRow struct {
	ID        string               `db:"id"`
	Owner     string               `db:"owner"`
	Cron      string               `db:"cron"`
	NextAt    int64                `db:"next_at"`
	Stopped   string               `db:"stopped"`
	CreatedAt int64                `db:"created_at"`
	Body      jsonColumn[Schedule] `db:"body"`
}

func (r scheduleRow) schedule() Schedule {
	s := r.Body.V
	s.ID, s.Owner, s.Next, s.Stopped = r.ID, r.Owner, time.UnixMicro(r.NextAt).UTC(), r.Stopped
	return s
}

func (s statements) schedules(where string, args ...any) ([]Schedule, error) {
	var rows []scheduleRow
	err := s.list(&rows, `SELECT * FROM schedules WHERE `+where, args...)
	found := make([]Schedule, len(rows))
	for i, row := range rows {
		found[i] = row.schedule()
	}
	return found, err
}

// Schedules lists a user's, oldest first.
func (s *Store) Schedules(ctx context.Context, owner string) ([]Schedule, error) {
	return s.read(ctx).schedules(`owner = ? ORDER BY created_at, id`, owner)
}

// AllSchedules lists everyone's, oldest first.
func (s *Store) AllSchedules(ctx context.Context) ([]Schedule, error) {
	return s.read(ctx).schedules(`true ORDER BY created_at, id`)
}

// Schedule reads one, or returns ErrNotFound.
func (s *Store) Schedule(ctx context.Context, id string) (Schedule, error) {
	var row scheduleRow
	err := s.read(ctx).get(&row, `SELECT * FROM schedules WHERE id = ?`, id)
	return row.schedule(), err
}

// LongestDue reads the schedule that has been due the longest, apart from those of some owners, or returns ErrNotFound.
func (s *Store) LongestDue(ctx context.Context, at time.Time, except ...string) (Schedule, error) {
	where, args := `stopped = '' AND next_at <= ?`, []any{at.UnixMicro()}
	for _, owner := range except {
		where, args = where+` AND owner <> ?`, append(args, owner)
	}
	var row scheduleRow
	err := s.read(ctx).get(&row, `SELECT * FROM schedules WHERE `+where+` ORDER BY next_at LIMIT 1`, args...)
	return row.schedule(), err
}

// SaveSchedule adds one that has no ID, and otherwise replaces and restarts it, or returns ErrNotFound.
// One whose times are unchanged keeps its place in them, so that an edit neither skips nor repeats a run.
func (s *Store) SaveSchedule(ctx context.Context, by string, schedule Schedule) (Schedule, error) {
	var row scheduleRow
	err := s.write(ctx, func(tx statements) (err error) {
		if schedule.ID == "" {
			err = tx.get(&row, `INSERT INTO schedules VALUES (?, ?, ?, ?, '', ?, ?) RETURNING *`,
				NewID(), schedule.Owner, schedule.Cron, schedule.Next.UnixMicro(), now().UnixMicro(), asJSON(schedule))
		} else if err = tx.get(&row, `SELECT * FROM schedules WHERE id = ? `+s.forUpdate, schedule.ID); err == nil {
			old := row.schedule()
			if schedule.Alert = old.Alert; old.Stopped != "" || !schedule.watches(old) {
				schedule.Alert = Alert{Quiet: now()}
			}
			if old.Cron == schedule.Cron && old.Stopped == "" {
				schedule.Next, schedule.Zone, schedule.RestoredAt = old.Next, old.Zone, old.RestoredAt
			}
			err = tx.get(&row, `UPDATE schedules SET next_at = ?, cron = ?, stopped = '', body = ? WHERE id = ? RETURNING *`,
				schedule.Next.UnixMicro(), schedule.Cron, asJSON(schedule), schedule.ID)
		}
		if err != nil {
			return err
		}
		recipients := strings.Join(slices.Concat(schedule.To, schedule.Webhooks), ", ")
		return tx.audit(row.schedule().AuditRecord(AuditScheduleSaved, by, "sends report "+schedule.Report+" to "+recipients))
	})
	return row.schedule(), err
}

// ChangeAlert changes what a schedule remembers, or returns ErrNotFound.
func (s *Store) ChangeAlert(ctx context.Context, id string, change func(*Alert)) error {
	return s.write(ctx, func(tx statements) error {
		body := asJSON(Schedule{Alert: Alert{Told: map[string]time.Time{}}})
		if err := tx.get(&body, `SELECT body FROM schedules WHERE id = ? `+s.forUpdate, id); err != nil {
			return err
		}
		change(&body.V.Alert)
		_, err := tx.exec(`UPDATE schedules SET body = ? WHERE id = ?`, body, id)
		return err
	})
}

// StopSchedule keeps one from falling due again. It returns ErrNotFound if that is gone, has changed hands or has stopped already.
func (s *Store) StopSchedule(ctx context.Context, schedule Schedule, reason string) error {
	return s.write(ctx, func(tx statements) error {
		var row scheduleRow
		if err := tx.get(&row, `UPDATE schedules SET stopped = ? WHERE id = ? AND owner = ? AND stopped = '' RETURNING *`, reason, schedule.ID, schedule.Owner); err != nil {
			return err
		}
		return tx.audit(row.schedule().AuditRecord(AuditScheduleStopped, row.Owner, ""))
	})
}

// RemoveSchedule deletes one with its runs, or returns ErrNotFound.
func (s *Store) RemoveSchedule(ctx context.Context, by, id string) error {
	return s.write(ctx, func(tx statements) error {
		var row scheduleRow
		if err := tx.get(&row, `DELETE FROM schedules WHERE id = ? RETURNING *`, id); err != nil {
			return err
		}
		return tx.audit(row.schedule().AuditRecord(AuditScheduleRemoved, by, ""))
	})
}
