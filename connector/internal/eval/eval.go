// Package eval asks a team's test questions through the model, and marks its answers.
package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"reckon/connector/internal/access"
	"reckon/connector/internal/headless"
	"reckon/connector/internal/investigation"
	"reckon/connector/internal/store"
	"reckon/connector/internal/terminal"
	"reckon/protocol"
)

// brevity follows each question, since an answer with other figures beside the right ones cannot be marked.
const brevity = "\n\nGive only the figures that are asked for, in a sentence or a table."

// maxRows bounds a right result, well within what an answer shows of a table.
const maxRows = 50

// Verdict is how a test question came out.
type Verdict string

// The verdicts. Only Right passes.
const (
	Right Verdict = "right"
	Wrong Verdict = "wrong"
	// Unclear shows the right figures, but among others or out of their rows.
	Unclear Verdict = "unclear"
	// Failed has no answer, or no right result to compare one with.
	Failed Verdict = "failed"
)

// Cost is what the model was asked, and how long its turn took.
type Cost struct {
	Requests int64          `json:"requests"`
	Tokens   protocol.Usage `json:"tokens"`
	Seconds  float64        `json:"seconds"`
}

// Outcome is one marked answer.
type Outcome struct {
	Question string  `json:"question"`
	Verdict  Verdict `json:"verdict"`
	Reason   string  `json:"reason,omitempty"`
	// Expected are the right result's rows.
	Expected []Row  `json:"expected,omitempty"`
	Answer   string `json:"answer,omitempty"`
	// Marks are the kinds that the answer's figures have.
	Marks         []string `json:"marks"`
	Investigation string   `json:"investigation,omitempty"`
	Cost
}

// Score adds outcomes up.
type Score struct {
	Model   string `json:"model"`
	Right   int    `json:"right"`
	Wrong   int    `json:"wrong"`
	Unclear int    `json:"unclear"`
	Failed  int    `json:"failed"`
	Cost
	Questions []Outcome `json:"questions"`
}

// Add counts one more.
func (s *Score) Add(o Outcome) {
	*map[Verdict]*int{Right: &s.Right, Wrong: &s.Wrong, Unclear: &s.Unclear, Failed: &s.Failed}[o.Verdict]++
	s.Requests, s.Seconds, s.Questions = s.Requests+o.Requests, s.Seconds+o.Seconds, append(s.Questions, o)
	s.Tokens.Input += o.Tokens.Input
	s.Tokens.Cached += o.Tokens.Cached
	s.Tokens.Output += o.Tokens.Output
}

// Examiner asks as one user.
type Examiner struct {
	Investigations *investigation.Service
	Browser        *headless.Pool
	Who            access.Identity
	// Privacy is the environment's own, if empty.
	Privacy protocol.Privacy
	// Progress is told of each of the agent's steps.
	Progress io.Writer
}

// Examine marks one question. Its error is one that would fail every other too, such as having no browser.
func (e Examiner) Examine(ctx context.Context, q protocol.TestQuestion) (o Outcome, err error) {
	o = Outcome{Question: q.Question, Marks: []string{}}
	if o.Expected, err = e.rightResult(ctx, q); err != nil {
		o.Verdict, o.Reason = Failed, "The test's own query gave no result to compare: "+err.Error()
		return o, ctx.Err()
	}
	err = e.ask(ctx, q, &o)
	if problem, ok := errors.AsType[*protocol.Problem](err); ok {
		o.Verdict, o.Reason, err = Failed, problem.Message, nil
	}
	return o, cmp.Or(ctx.Err(), err)
}

// rightResult runs the right query as a typed step, in an investigation that no model reads and that is not kept.
func (e Examiner) rightResult(ctx context.Context, q protocol.TestQuestion) (_ []Row, err error) {
	request := protocol.NewInvestigation{Environment: q.Environment, Key: q.Key, Privacy: protocol.PrivacySealed}
	created, err := e.Investigations.Create(ctx, e.Who, request)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, e.Investigations.Delete(context.WithoutCancel(ctx), e.Who, created.ID)) }()
	var step protocol.Step
	var local protocol.Local
	caller := investigation.Caller{Identity: e.Who, Investigation: created.ID, Emit: func(event protocol.Event) {
		step, local = *cmp.Or(event.Step, &step), *cmp.Or(event.Local, &local)
	}}
	message := protocol.Message{Driver: protocol.Driver{ID: store.NewID()}, ID: store.NewID(), Text: q.Typed()}
	if err := e.Investigations.Send(ctx, caller, message); err != nil {
		return nil, err
	}
	if step.Outcome != protocol.OutcomeOK {
		return nil, errors.New(cmp.Or(local.Error, step.Error))
	}
	var result struct{ Rows []Row }
	if err := json.Unmarshal(local.Value, &result); err != nil {
		return nil, err
	}
	if *step.Rows > maxRows || int64(len(result.Rows)) != *step.Rows {
		return nil, fmt.Errorf("it is too large. Select at most %d short rows", maxRows)
	}
	if !slices.ContainsFunc(result.Rows, func(row Row) bool { return len(row.cells()) > 0 }) {
		return nil, errors.New("it is empty. Ask for a count, if none is the right answer")
	}
	return result.Rows, nil
}

func (e Examiner) ask(ctx context.Context, q protocol.TestQuestion, o *Outcome) error {
	created, err := e.Investigations.Create(ctx, e.Who, protocol.NewInvestigation{Environment: q.Environment, Key: q.Key, Privacy: e.Privacy})
	if err != nil {
		return err
	}
	turn, started := terminal.NewTurn(e.Progress), time.Now()
	turn.HasBrowser = true
	shown, err := e.Browser.Ask(ctx, e.Who, created.ID, q.Question+brevity, turn.Show)
	if err == nil {
		defer shown.Close()
	}
	took := time.Since(started)
	used, unread := e.Investigations.Store.UsageOf(ctx, created.ID)
	o.Investigation, o.Cost = created.ID, Cost{used.Requests, used.Usage, took.Round(time.Millisecond).Seconds()}
	if err := cmp.Or(err, unread); err != nil {
		return err
	}
	if _, err := turn.Answer(); err != nil {
		return protocol.Problemf(protocol.ProblemInvalid, "%v", err)
	}
	lines, err := shown.Lines(ctx)
	if err != nil {
		return err
	}
	for _, mark := range shown.Marks {
		if !slices.Contains(o.Marks, mark.Kind) {
			o.Marks = append(o.Marks, mark.Kind)
		}
	}
	o.Answer = shown.Text
	if o.Verdict, o.Reason = judge(q.Question, o.Expected, lines); len(shown.Faults) > 0 {
		o.Verdict, o.Reason = Wrong, "The answer lacks a figure: "+shown.Faults[0].Reason
	}
	return nil
}
