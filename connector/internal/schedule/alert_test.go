package schedule_test

import (
	"net/http"
	"testing"

	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

func (f *fixture) saveTotal(sql string) {
	step := &protocol.RecipeStep{ID: "s1", Tool: protocol.ToolQuery, Title: "Total", Args: protocol.Args{SQL: sql}, Show: true}
	f.report = f.save(protocol.Recipe{Version: 1, Title: "Late payouts", Environment: "shop", Blocks: []protocol.Block{{Step: step}}})
}

func lateAbove(r *request) {
	r.When, r.Words = "s1.rows[0].total > 100000", &protocol.AlertWords{Label: "Late total", Format: "money:USD", Limit: "$100,000"}
}

func TestAPickedAlertIsSaidInItsWordsAndKept(t *testing.T) {
	f := newFixture(t)
	f.saveTotal("SELECT sum(amount) AS total FROM payouts WHERE late > 0 GROUP BY late")
	added := f.add(func(r *request) { lateAbove(r); r.Webhooks, r.Keep = []string{"finance"}, true })
	require.Equal(t, "Late total is above $100,000", added.Condition)
	run := f.run(added.ID)
	require.Equal(t, "Alert: Late total is above $100,000 · Late payouts", f.mail.all()[0].subject)
	for _, message := range append(f.mail.all(), f.hooks.all()[0]) {
		require.Contains(t, message.text, "Late total is above $100,000. It is $7,341,221.00.")
		require.NotContains(t, message.text, "s1")
	}

	f.shop.MustExec(`UPDATE payouts SET late = 2 WHERE payee = 'third'`)
	require.Contains(t, f.run(added.ID).Reason, "it was one figure, and this run has several")
	f.shop.MustExec(`DELETE FROM payouts`)
	require.Equal(t, "Late total has no value in this run, as happens when there are no rows. "+
		"So it is not known whether Late total is above $100,000.", f.run(added.ID).Reason)

	var kept protocol.KeptPage
	require.NoError(t, f.owner.Do(f.Context(), http.MethodGet, "/v1/kept/"+run.Kept, nil, &kept))
	require.Equal(t, f.report, kept.Run.Report)
	require.Contains(t, kept.Page, "7,341,221")

	for words, adjust := range map[string]func(*request){
		"Only an alert can":        func(r *request) { r.Once = true },
		"compared with a number":   func(r *request) { lateAbove(r); r.When = "s1.row_count > s1.row_count" },
		"one line of plain text":   func(r *request) { lateAbove(r); r.Words.Label = "Total\nBcc: x" },
		"no longer computes “Late": func(r *request) { lateAbove(r); r.When = "s7.total > 1" },
	} {
		_, err := f.tryAdd(f.owner, adjust)
		requireProblem(t, protocol.ProblemInvalid, words, err)
	}
}

func TestAnAlertIsSentOnceToEachWhenItStartsToHold(t *testing.T) {
	f := newFixture(t)
	f.saveTotal("SELECT sum(amount) AS total FROM payouts WHERE late > 0")
	const first, second = "first@example.com", "second@example.com"
	added := f.add(func(r *request) { lateAbove(r); r.To, r.Once = []string{first, second}, true })
	expect := func(why string, outcome protocol.RunOutcome, refused string, reached ...string) {
		t.Helper()
		f.mail.behave(func(to string) error {
			if to == refused {
				return &smtp.SMTPError{Code: 550, Message: "No such mailbox"}
			}
			return nil
		}, nil)
		require.Equal(t, outcome, f.run(added.ID).Outcome, why)
		var got []string
		for _, message := range f.mail.all() {
			got = append(got, message.to)
		}
		require.Equal(t, reached, got, why)
	}
	edit := func(adjust func(*request)) {
		adjust(&added.NewSchedule)
		require.NoError(t, f.owner.Do(f.Context(), http.MethodPut, "/v1/schedules/"+added.ID, added.NewSchedule, &added))
	}

	expect("it starts to hold", protocol.RunFailed, second, first)
	expect("it never reached the second", protocol.RunDelivered, "", second)
	f.stop()
	f.start()
	edit(func(r *request) { r.Keep = true })
	expect("it still holds, after a restart and an edit of something else", protocol.RunQuiet, "")

	f.shop.MustExec(`UPDATE payouts SET amount = 1`)
	expect("it ends", protocol.RunQuiet, "")
	f.shop.MustExec(`UPDATE payouts SET amount = 100000; ALTER TABLE payouts RENAME TO moved`)
	expect("word of a failure", protocol.RunFailed, "", first, second)
	f.shop.MustExec(`ALTER TABLE moved RENAME TO payouts`)
	expect("that word was no alert", protocol.RunDelivered, "", first, second)

	edit(func(r *request) { r.When = "s1.rows[0].total > 5" })
	expect("a new condition starts afresh", protocol.RunDelivered, "", first, second)
}
