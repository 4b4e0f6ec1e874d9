package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/pressly/goose/v3"

	"reckon/connector/internal/convention"
	"reckon/connector/internal/investigation/replay"
	"reckon/protocol"
)

// migration10 writes down what a store of format 9 leaves unsaid: a step's zone and currency,
// a notice's place among the steps, and a schedule's period. It is in Go because it reads bodies.
func migration10() *goose.Migration {
	return goose.NewGoMigration(10, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
		m := migrating{ctx, tx}
		investigations, err := bodiesOf[protocol.Investigation](m, `SELECT id, body FROM investigations`)
		for _, investigation := range investigations {
			err = cmp.Or(err, m.settleSteps(investigation))
		}
		return cmp.Or(err, m.settleSchedules())
	}}, nil)
}

type migrating struct {
	ctx context.Context
	tx  *sql.Tx
}

// body is a record with its key. Its fields are kept as they were written, so that none is lost.
type body[T any] struct {
	key    any
	read   T
	fields map[string]json.RawMessage
}

func bodiesOf[T any](m migrating, query string, args ...any) (bodies []body[T], _ error) {
	rows, err := m.tx.QueryContext(m.ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var one body[T]
		var text []byte
		if err := rows.Scan(&one.key, &text); err != nil {
			return nil, err
		}
		if err := cmp.Or(json.Unmarshal(text, &one.read), json.Unmarshal(text, &one.fields)); err != nil {
			return nil, err
		}
		bodies = append(bodies, one)
	}
	return bodies, rows.Err()
}

// set changes one field of a body. The statement takes that body, and then the arguments.
func (m migrating) set(fields map[string]json.RawMessage, name string, value any, statement string, args ...any) (err error) {
	if fields[name], err = json.Marshal(value); err != nil {
		return err
	}
	_, err = m.tx.ExecContext(m.ctx, statement, append([]any{asJSON(fields)}, args...)...)
	return err
}

func (m migrating) settleSteps(investigation body[protocol.Investigation]) error {
	id := investigation.key
	steps, err := bodiesOf[protocol.Step](m, `SELECT number, body FROM steps WHERE investigation_id = $1 ORDER BY number`, id)
	if err != nil {
		return err
	}
	entries, err := bodiesOf[protocol.Entry](m, `SELECT seq, body FROM entries WHERE investigation_id = $1`, id)
	if err != nil {
		return err
	}
	emptiedBefore := map[int]bool{}
	for _, entry := range entries {
		if entry.read.Kind != protocol.EntryNotice {
			continue
		}
		after := entry.read.AfterSteps
		if after == 0 {
			for after < len(steps) && steps[after].read.EndedAt != nil && !steps[after].read.EndedAt.After(entry.read.At) {
				after++
			}
			const update = `UPDATE entries SET body = $1 WHERE investigation_id = $2 AND seq = $3`
			if err := m.set(entry.fields, "after_steps", after, update, id, entry.key); err != nil {
				return err
			}
		}
		emptiedBefore[after] = true
	}
	var fetched convention.Fetched
	for i, step := range steps {
		if step.read.Fresh || emptiedBefore[i] || i > 0 && replay.ClearsSandbox(steps[i-1].read) {
			fetched = convention.Fetched{}
		}
		step.read.Conventions = fetched.ConventionsOf(step.read, investigation.read.Sources())
		fetched.Note(step.read)
		const update = `UPDATE steps SET body = $1 WHERE investigation_id = $2 AND number = $3`
		if err := m.set(step.fields, "conventions", step.read.Conventions, update, id, step.key); err != nil {
			return err
		}
	}
	return nil
}

// schedule9 knew a condition's steps by their text, since saving a report renumbered them.
type schedule9 struct {
	protocol.NewSchedule
	Cited []struct{ ID, Title, Digest string }
}

func (m migrating) settleSchedules() error {
	schedules, err := bodiesOf[schedule9](m, `SELECT id, body FROM schedules`)
	if err != nil {
		return err
	}
	for _, schedule := range schedules {
		reports, err := bodiesOf[protocol.Recipe](m, `SELECT id, recipe FROM reports WHERE id = $1`, schedule.read.Report)
		if err != nil {
			return err
		}
		if len(reports) == 0 {
			continue
		}
		recipe, choices := reports[0].read, schedule.read.Choices
		if choices.Period == nil && readPeriodIn9(recipe) {
			choices.Period = recipe.Period
		}
		const update = `UPDATE schedules SET body = $1, stopped = CASE stopped WHEN '' THEN $2 ELSE stopped END WHERE id = $3`
		if err := m.set(schedule.fields, "choices", choices, update, schedule.read.lostStep(recipe), schedule.key); err != nil {
			return err
		}
	}
	return nil
}

var (
	periodInSQL9  = regexp.MustCompile(`(?s)'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|::\w*|:(from|to|until)\b`)
	periodInCode9 = regexp.MustCompile(`\bparams\b(?:\s*\??\.\s*(?:from|to|until)\b|\s*(?:[^.?\s]|$))`)
)

func readPeriodIn9(recipe protocol.Recipe) bool {
	return slices.ContainsFunc(recipe.Blocks, func(block protocol.Block) bool {
		step := block.Step
		return step != nil && (periodInCode9.MatchString(step.Args.Code) ||
			slices.ContainsFunc(periodInSQL9.FindAllStringSubmatch(step.Args.SQL, -1), func(match []string) bool { return match[1] != "" }))
	})
}

// lostStep is why a schedule must stop, if an edit has given the number of its condition's step to another.
func (s schedule9) lostStep(recipe protocol.Recipe) string {
	for _, cited := range s.Cited {
		var moved, keptTitle, unchanged bool
		for _, block := range recipe.Blocks {
			if step := block.Step; step != nil {
				text, _ := json.Marshal([]string{step.Args.SQL, step.Args.Code, step.Args.Environment})
				same := fmt.Sprintf("%x", sha256.Sum256(text)) == cited.Digest
				moved, unchanged = moved || same, unchanged || same && step.ID == cited.ID
				keptTitle = keptTitle || step.ID == cited.ID && step.Title == cited.Title
			}
		}
		if !unchanged && (moved || !keptTitle) {
			return fmt.Sprintf("The report was edited, and %s is no longer the step that the condition was written for (%s). Check the condition.",
				cited.ID, cited.Title)
		}
	}
	return ""
}
