package store

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"reckon/protocol"
)

// RememberedRuns is how many of a schedule's latest runs have a record.
const RememberedRuns = 100

// HeldRun is a schedule's run, with the claim of the one process that may write it.
type HeldRun struct {
	protocol.ScheduleRun
	// Began is when it was first tried.
	Began time.Time `json:"began,omitzero"`
	// Postponed counts the tries that an outage has ended.
	Postponed int `json:"postponed,omitempty"`
	// Unfinished counts the latest tries in a row at computing it that a process did not live to end.
	Unfinished int `json:"unfinished,omitempty"`

	Schedule string `json:"-"`
	Owner    string `json:"-"`
	Holder   string `json:"-"`
	// Until is when another process may take it over. It does not matter once the run has ended.
	Until time.Time `json:"-"`
}

func (r HeldRun) heldUntil() *int64 {
	if r.Outcome != protocol.RunWaiting && r.Outcome != protocol.RunRunning {
		return nil
	}
	return new(r.Until.UnixMicro())
}

func (s statements) addRun(run HeldRun) error {
	_, err := s.exec(`INSERT INTO schedule_runs VALUES (?, ?, ?, ?, ?, ?)`,
		run.ID, run.Schedule, run.Due.UnixMicro(), run.Holder, run.heldUntil(), asJSON(run))
	if err == nil {
		_, err = s.exec(`DELETE FROM schedule_runs WHERE schedule_id = ? AND held_until IS NULL AND id NOT IN
			(SELECT id FROM schedule_runs WHERE schedule_id = ? ORDER BY due_at DESC LIMIT ?)`, run.Schedule, run.Schedule, RememberedRuns)
	}
	return err
}

// ClaimDue moves a schedule on to next, on the clock of schedule.Zone, and records the runs for the due times that it passes, together.
// It returns ErrNotFound if the schedule is no longer where it was read, so one process wins each due time.
func (s *Store) ClaimDue(ctx context.Context, schedule Schedule, next time.Time, runs ...HeldRun) error {
	return s.write(ctx, func(tx statements) error {
		var body jsonColumn[Schedule]
		err := tx.get(&body, `UPDATE schedules SET next_at = ? WHERE id = ? AND next_at = ? AND stopped = '' RETURNING body`,
			next.UnixMicro(), schedule.ID, schedule.Next.UnixMicro())
		if err == nil && body.V.Zone != schedule.Zone {
			body.V.Zone = schedule.Zone
			_, err = tx.exec(`UPDATE schedules SET body = ? WHERE id = ?`, body, schedule.ID)
		}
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
		others, err := tx.runs(run.Schedule, RememberedRuns)
		if err != nil {
			return err
		}
		if err := allow(others); err != nil {
			return err
		}
		return tx.addRun(run)
	})
}

// OpenRuns lists those that have not ended.
func (s *Store) OpenRuns(ctx context.Context) ([]HeldRun, error) {
	return s.read(ctx).openRuns(math.MaxInt64)
}

// openRuns lists those whose claim ends by a time, earliest first.
func (s statements) openRuns(by int64) ([]HeldRun, error) {
	var rows []struct {
		Schedule string              `db:"schedule_id"`
		Owner    string              `db:"owner"`
		Holder   string              `db:"holder"`
		Body     jsonColumn[HeldRun] `db:"body"`
	}
	err := s.list(&rows, `SELECT r.schedule_id, s.owner, r.holder, r.body FROM schedule_runs r JOIN schedules s ON s.id = r.schedule_id
		WHERE r.held_until <= ? ORDER BY r.held_until`, by)
	runs := make([]HeldRun, len(rows))
	for i, row := range rows {
		runs[i] = row.Body.V
		runs[i].Schedule, runs[i].Owner, runs[i].Holder = row.Schedule, row.Owner, row.Holder
	}
	return runs, err
}

// TakeRun takes over the first wanted run that nobody holds, or returns ErrNotFound.
func (s *Store) TakeRun(ctx context.Context, at, until time.Time, wanted func(HeldRun) bool) (HeldRun, error) {
	free, err := s.read(ctx).openRuns(at.UnixMicro())
	first := slices.IndexFunc(free, wanted)
	if err != nil || first < 0 {
		return HeldRun{}, cmp.Or(err, ErrNotFound)
	}
	var body jsonColumn[HeldRun]
	found, holder := free[first], NewID()
	err = s.write(ctx, func(tx statements) error {
		return tx.get(&body, `UPDATE schedule_runs SET holder = ?, held_until = ? WHERE id = ? AND held_until <= ? RETURNING body`,
			holder, until.UnixMicro(), found.ID, at.UnixMicro())
	})
	run := body.V
	run.Schedule, run.Owner, run.Holder, run.Until = found.Schedule, found.Owner, holder, until
	return run, err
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
		err := tx.saveRun(run)
		for _, record := range records {
			if err == nil {
				err = tx.audit(record)
			}
		}
		return err
	})
}

func (s statements) saveRun(run HeldRun) error {
	return s.get(new(string), `UPDATE schedule_runs SET held_until = ?, body = ? WHERE id = ? AND holder = ? RETURNING id`,
		run.heldUntil(), asJSON(run), run.ID, run.Holder)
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
