package store

import (
	"context"
	"time"

	"reckon/protocol"
)

// KeptRuns is how many of a schedule's latest runs are kept.
const KeptRuns = 100

// HeldRun is a schedule's run, with the claim of the one process that may write it.
type HeldRun struct {
	protocol.ScheduleRun
	Schedule, Holder string
	// Until is when another process may take it over. It does not matter once the run has ended.
	Until time.Time
}

func (r HeldRun) heldUntil() *int64 {
	if r.Outcome != protocol.RunWaiting && r.Outcome != protocol.RunRunning {
		return nil
	}
	return new(r.Until.UnixMicro())
}

func (s statements) addRun(run HeldRun) error {
	_, err := s.exec(`INSERT INTO schedule_runs VALUES (?, ?, ?, ?, ?, ?)`, run.ID, run.Schedule, run.Due.UnixMicro(), run.Holder, run.heldUntil(), asJSON(run.ScheduleRun))
	if err == nil {
		_, err = s.exec(`DELETE FROM schedule_runs WHERE schedule_id = ? AND held_until IS NULL AND id NOT IN
			(SELECT id FROM schedule_runs WHERE schedule_id = ? ORDER BY due_at DESC LIMIT ?)`, run.Schedule, run.Schedule, KeptRuns)
	}
	return err
}

// ClaimDue moves a schedule on to next, and records the runs for the due times that it passes, together.
// It returns ErrNotFound if the schedule is no longer where it was read, so one process wins each due time.
func (s *Store) ClaimDue(ctx context.Context, schedule Schedule, next time.Time, runs ...HeldRun) error {
	return s.write(ctx, func(tx statements) error {
		err := tx.get(new(string), `UPDATE schedules SET next_at = ? WHERE id = ? AND next_at = ? AND stopped = '' RETURNING id`,
			next.UnixMicro(), schedule.ID, schedule.Next.UnixMicro())
		for _, run := range runs {
			if err == nil {
				err = tx.addRun(run)
			}
		}
		return err
	})
}

// AddRun records a run that was asked for, if allow accepts it after the schedule's others. It may return ErrNotFound.
func (s *Store) AddRun(ctx context.Context, run HeldRun, allow func(others []protocol.ScheduleRun) error) error {
	return s.write(ctx, func(tx statements) error {
		if err := tx.get(new(string), `SELECT id FROM schedules WHERE id = ? `+s.forUpdate, run.Schedule); err != nil {
			return err
		}
		others, err := tx.runs(run.Schedule, KeptRuns)
		if err != nil {
			return err
		}
		if err := allow(others); err != nil {
			return err
		}
		return tx.addRun(run)
	})
}

// TakeRun takes over a run that nobody holds, or returns ErrNotFound.
func (s *Store) TakeRun(ctx context.Context, at, until time.Time) (HeldRun, error) {
	var row struct {
		Schedule string                           `db:"schedule_id"`
		Body     jsonColumn[protocol.ScheduleRun] `db:"body"`
	}
	id, holder := "", NewID()
	// Nearly always there is none, and looking first spares the store a write.
	err := s.read(ctx).get(&id, `SELECT id FROM schedule_runs WHERE held_until <= ? ORDER BY held_until LIMIT 1`, at.UnixMicro())
	if err == nil {
		err = s.write(ctx, func(tx statements) error {
			return tx.get(&row, `UPDATE schedule_runs SET holder = ?, held_until = ? WHERE id = ? AND held_until <= ? RETURNING schedule_id, body`,
				holder, until.UnixMicro(), id, at.UnixMicro())
		})
	}
	return HeldRun{ScheduleRun: row.Body.V, Schedule: row.Schedule, Holder: holder, Until: until}, err
}

// HoldRun moves the end of a claim. It returns ErrNotFound if the run has ended, is gone or is another's.
func (s *Store) HoldRun(ctx context.Context, id, holder string, until time.Time) error {
	return s.write(ctx, func(tx statements) error {
		return tx.get(&id, `UPDATE schedule_runs SET held_until = ? WHERE id = ? AND holder = ? AND held_until IS NOT NULL RETURNING id`, until.UnixMicro(), id, holder)
	})
}

// SaveRun writes a run's progress with its audit records. It returns ErrNotFound if the run is gone or is another's.
func (s *Store) SaveRun(ctx context.Context, run HeldRun, records ...AuditRecord) error {
	return s.write(ctx, func(tx statements) error {
		err := tx.get(new(string), `UPDATE schedule_runs SET held_until = ?, body = ? WHERE id = ? AND holder = ? RETURNING id`,
			run.heldUntil(), asJSON(run.ScheduleRun), run.ID, run.Holder)
		for _, record := range records {
			if err == nil {
				err = tx.audit(record)
			}
		}
		return err
	})
}

// ScheduleRuns lists a schedule's latest, newest first.
func (s *Store) ScheduleRuns(ctx context.Context, schedule string, limit int) ([]protocol.ScheduleRun, error) {
	return s.read(ctx).runs(schedule, limit)
}

func (s statements) runs(schedule string, limit int) ([]protocol.ScheduleRun, error) {
	var runs []jsonColumn[protocol.ScheduleRun]
	err := s.list(&runs, `SELECT body FROM schedule_runs WHERE schedule_id = ? ORDER BY due_at DESC LIMIT ?`, schedule, limit)
	return unwrap(runs), err
}

// LastRuns gives the latest run that has ended, for each schedule that has one.
func (s *Store) LastRuns(ctx context.Context) (map[string]protocol.ScheduleRun, error) {
	var rows []struct {
		Schedule string                           `db:"schedule_id"`
		Body     jsonColumn[protocol.ScheduleRun] `db:"body"`
	}
	err := s.read(ctx).list(&rows, `SELECT schedule_id, body FROM schedule_runs WHERE id IN (SELECT
		(SELECT id FROM schedule_runs WHERE schedule_id = schedules.id AND held_until IS NULL ORDER BY due_at DESC LIMIT 1) FROM schedules)`)
	last := map[string]protocol.ScheduleRun{}
	for _, row := range rows {
		last[row.Schedule] = row.Body.V
	}
	return last, err
}
