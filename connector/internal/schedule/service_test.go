package schedule_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

type request = protocol.NewSchedule

func TestAMistakeIsRefusedWhenItIsScheduled(t *testing.T) {
	f := newFixture(t)
	withFile := payouts()
	withFile.Blocks = append(withFile.Blocks, protocol.Block{Step: &protocol.RecipeStep{
		ID: "s4", Tool: protocol.ToolReadFile, Title: "Statement", Args: protocol.Args{Dataset: "bank", File: "bank.csv", Readings: map[string]protocol.Reading{"payee": protocol.ReadingText}},
	}})
	var many []string
	for i := range protocol.MaxRecipients {
		many = append(many, fmt.Sprintf("user%d@example.com", i))
	}
	for _, c := range []struct {
		code   protocol.ProblemCode
		words  string
		adjust func(*request)
	}{
		{protocol.ProblemNotFound, "no such report", func(r *request) { r.Report = "other" }},
		{protocol.ProblemInvalid, "Step s4 of this report reads a file", func(r *request) { r.Report = f.save(withFile) }},
		{protocol.ProblemInvalid, "five fields", func(r *request) { r.Cron = "* * * * * *" }},
		{protocol.ProblemInvalid, "somewhere to go", func(r *request) { r.To = []string{" "} }},
		{protocol.ProblemForbidden, "Use an address at example.com", func(r *request) { r.To = []string{"a@example.com.other.test"} }},
		{protocol.ProblemForbidden, "Use an address at example.com", func(r *request) { r.To = []string{"a@sub.example.com"} }},
		{protocol.ProblemInvalid, "Choose one of: finance", func(r *request) { r.Webhooks = []string{f.address} }},
		{protocol.ProblemTooLarge, "at most 20 recipients", func(r *request) { r.To, r.Webhooks = many, []string{"finance"} }},
		{protocol.ProblemInvalid, "no commas", func(r *request) { r.When = "s2.total > 1,000" }},
		{protocol.ProblemInvalid, "s3, which is not a query or snippet", func(r *request) { r.When = "s3.late > 0" }},
		{protocol.ProblemInvalid, "not a period", func(r *request) { r.Choices.Period = &protocol.Period{Name: "fortnight"} }},
		{protocol.ProblemInvalid, "no parameter", func(r *request) { r.Choices.Values = map[string]string{"least": "1"} }},
		{protocol.ProblemInvalid, "not a catalog", func(r *request) { r.Choices.Key = "acme" }},
	} {
		_, err := f.tryAdd(f.owner, c.adjust)
		requireProblem(t, c.code, c.words, err)
	}
	f.reload("export = true", "export = false")
	_, err := f.tryAdd(f.owner, nil)
	requireProblem(t, protocol.ProblemForbidden, "Exports are turned off for shop", err)
	require.Empty(t, f.list(f.owner).Schedules)
}

func TestLimitsOnSchedulesAndTheirFrequency(t *testing.T) {
	f := newFixture(t)
	leapDay := func(r *request) { r.Cron = "* * 29 2 *" }
	first := f.add(leapDay)
	_, err := f.tryAdd(f.owner, leapDay)
	requireProblem(t, protocol.ProblemTooLarge, "2880 times in a day, and 2000 is the most", err)
	for range protocol.MaxSchedules - 1 {
		f.add(nil)
	}
	_, err = f.tryAdd(f.owner, nil)
	requireProblem(t, protocol.ProblemTooLarge, "50 schedules", err)
	require.NoError(t, f.owner.Do(t.Context(), http.MethodPut, "/v1/schedules/"+first.ID, first.NewSchedule, &first), "an edit needs no room")

	// These runs fail before they need a browser.
	f.reload("export = true", "export = false")
	for range protocol.MaxHourlyTries {
		require.NoError(t, f.owner.Do(t.Context(), http.MethodPost, "/v1/schedules/"+first.ID+"/runs", nil, new(protocol.ScheduleRun)))
	}
	requireProblem(t, protocol.ProblemRateLimited, "20 times in an hour", f.owner.Do(t.Context(), http.MethodPost, "/v1/schedules/"+first.ID+"/runs", nil, nil))
}

func TestAScheduleIsItsOwnersAlone(t *testing.T) {
	f := newFixture(t)
	added, colleague := f.add(func(r *request) {
		r.Cron, r.To = "0 8 29 2 *", []string{"Finance <finance@EXAMPLE.com>; FINANCE@example.com"}
		r.Choices.Period = &protocol.Period{Name: protocol.PeriodCustom, From: "2025-03-01", To: "2025-03-31"}
	}), f.pair("colleague")
	require.Equal(t, []string{"finance@example.com"}, added.To)
	require.Equal(t, "02-29 02:30", added.Timetable.Next[2].UTC().Format("01-02 15:04"), "08:00 in the environment's zone")
	require.Contains(t, added.Note, "Every run covers March 2025")

	_, err := f.tryAdd(colleague, nil)
	requireProblem(t, protocol.ProblemNotFound, "no such report", err)
	f.change(protocol.ReportChange{Shared: new(true)})
	path := "/v1/schedules/" + added.ID
	for method, path := range map[string]string{http.MethodPut: path, http.MethodDelete: path, http.MethodPost: path + "/runs"} {
		requireProblem(t, protocol.ProblemNotFound, "no such schedule", colleague.Do(t.Context(), method, path, added.NewSchedule, nil))
	}
	require.Equal(t, protocol.Schedules{Schedules: []protocol.Schedule{}, Domains: []string{"example.com"}, Webhooks: []string{"finance"}}, f.list(colleague))
	require.Equal(t, []protocol.Schedule{added}, f.list(f.owner).Schedules)
	require.NoError(t, f.owner.Do(t.Context(), http.MethodDelete, path, nil, nil))
	require.Empty(t, f.list(f.owner).Schedules)
}

func TestWrongSettingsAreNamedWithoutTheirSecrets(t *testing.T) {
	f := configure(t, "", nil)
	right := f.read("reckon.toml")
	for _, c := range [][3]string{
		{"smtp://", "imap://", "mail.url must be a URL that starts with smtps:// or smtp://"},
		{"reckon:${MAIL_PASSWORD}@", "reckon:1/secret@", "mail.url must end with its host or port"},
		{"Reckon <reckon@example.com>", "Reckon", "mail.from must be one address"},
		{`["Example.com"]`, `["*"]`, "mail.domains must be a list of domains"},
		{`["Example.com"]`, `[]`, "mail.domains must be a list of domains"},
		{`domains = ["Example.com"]`, "", "mail.domains is missing"},
		{"${HOOK}", "http://chat.example.com/secret", "webhooks.finance.url would carry reports unencrypted"},
		{"[webhooks.finance]", "[webhook.finance]", `The nearest is "webhooks"`},
	} {
		f.write("reckon.toml", strings.Replace(right, c[0], c[1], 1))
		_, err := f.load()
		require.ErrorContains(t, err, c[2])
		require.NotContains(t, err.Error(), "secret")
	}
}
