package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"reckon/protocol"
)

// Restored says what a restore brought back.
type Restored struct {
	Contents
	// Browsers were paired when the backup was made. Any of them may have been revoked since.
	Browsers []Browser `json:"browsers"`
	// People could then sign in, or had runs from the command line. They too may have been revoked since.
	People []Person `json:"people"`
}

// Restore fills an empty store from a backup in any format, whole or not at all.
// Browsers stay unpaired unless withPairings is set.
func (s *Store) Restore(ctx context.Context, backup io.Reader, by string, withPairings bool) (restored Restored, _ error) {
	err := withScratch(os.TempDir(), func(path string) error {
		if err := copyBackup(ctx, backup, path); err != nil {
			return err
		}
		return inScratch(path, func(source *Store) (err error) {
			restored, err = s.restoreFrom(ctx, source, by, withPairings)
			return err
		})
	})
	return restored, err
}

// restoreFrom changes source, which is a scratch copy of the backup.
func (s *Store) restoreFrom(ctx context.Context, source *Store, by string, withPairings bool) (restored Restored, err error) {
	if _, err := source.knownFormat(ctx); err != nil {
		return restored, fmt.Errorf("the backup cannot be read: %w", err)
	}
	if err := source.migrateTo(ctx, math.MaxInt64); err != nil {
		return restored, err
	}
	if err := source.write(ctx, statements.forgoPastRuns); err != nil {
		return restored, err
	}
	if restored.Browsers, err = source.Browsers(ctx); err != nil {
		return restored, err
	}
	record := AuditRecord{Event: AuditRestored, User: by, Subject: "with its pairings"}
	if !withPairings {
		record.Subject = "without its pairings"
		// Groups go too, or a schedule would run with those of a sign-in that was revoked.
		const unpair = `DELETE FROM browsers; UPDATE people SET body = json_remove(body, '$.groups', '$.signed_in_at')`
		if _, err := source.writer.ExecContext(ctx, unpair); err != nil {
			return restored, err
		}
	}
	if restored.People, err = source.People(ctx); err != nil {
		return restored, err
	}
	restored.People = slices.DeleteFunc(restored.People, func(p Person) bool { return p.Operator == nil && (p.Barred || p.Subject == "") })
	err = s.write(ctx, func(to statements) (err error) {
		if held, err := to.contents(recordTables); err != nil {
			return err
		} else if held != (Contents{}) {
			return ErrNotEmpty
		}
		if err := source.copyInto(to, recordTables); err != nil {
			return err
		}
		if restored.Contents, err = to.contents(recordTables); err != nil {
			return err
		}
		return to.audit(record)
	})
	return restored, err
}

// ErrNotEmpty refuses a restore that would erase or mix with later records.
var ErrNotEmpty = errors.New("the store has records of its own")

func copyBackup(ctx context.Context, backup io.Reader, path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, backup)
	if err := errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("the backup could not be copied to %s: %w", path, err)
	}
	var verdict string
	if err = askFile(ctx, path, &verdict, `SELECT quick_check FROM pragma_quick_check, write_check`); err != nil || verdict != "ok" {
		return errors.New("that file is no backup of Reckon's store, or is damaged; use one that `reckon backup` wrote")
	}
	return nil
}

// forgoPastRuns keeps a restored store from delivering what the one that it replaces may have delivered after the backup.
func (s statements) forgoPastRuns() error {
	at := now()
	_, err := s.exec(`UPDATE schedules SET body = json_set(body, '$.restored_at', json(?)) WHERE next_at <= ?`, asJSON(at), at.UnixMicro())
	if err != nil {
		return err
	}
	// An alert may have ended and started again since.
	if _, err := s.exec(`UPDATE schedules SET body = json_remove(body, '$.alert')`); err != nil {
		return err
	}
	open, err := s.openRuns(math.MaxInt64)
	for _, run := range open {
		run.Outcome, run.Reason = protocol.RunFailed, "The store was restored from a backup that was made during this run. "+
			"It is not repeated, since it may have been delivered."
		for i, delivery := range run.Deliveries {
			if delivery.State == protocol.DeliveryPending || delivery.State == protocol.DeliverySending {
				run.Deliveries[i] = protocol.RunDelivery{Channel: delivery.Channel, To: delivery.To, State: protocol.DeliveryFailed}
			}
		}
		if err := s.saveRun(run); err != nil {
			return err
		}
	}
	return err
}
