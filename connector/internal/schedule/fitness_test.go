package schedule_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

func TestAScheduleKeepsItsPeriodAndAnEditSaysWhatItBreaks(t *testing.T) {
	f := newFixture(t)
	withLeast := func(name string) *protocol.Recipe {
		recipe := payouts()
		recipe.Period, recipe.Parameters = &protocol.Period{Name: protocol.PeriodLastYear}, []protocol.Parameter{{Name: name, Type: "number", Value: "1"}}
		return &recipe
	}
	plain := f.add(nil).ID
	f.change(protocol.ReportChange{Recipe: withLeast("least")})
	setting := f.add(func(r *request) { r.When, r.Choices.Values = "s2.late > 0", map[string]string{"least": "5"} }).ID
	run := f.run(plain)
	require.Equal(t, "Payouts of "+dayBefore(run.Due), f.mail.all()[0].subject)

	withoutCount := withLeast("least")
	withoutCount.Blocks = withoutCount.Blocks[:1]
	for want, recipe := range map[string]*protocol.Recipe{`sets "least", which is no longer`: withLeast("most"), "reads s2, which is not": withoutCount} {
		var review protocol.Review
		require.NoError(t, f.owner.Do(t.Context(), http.MethodPost, "/v1/reports/reviews?report="+f.report, recipe, &review))
		require.Len(t, review.Breaks, 1)
		require.Contains(t, review.Breaks[0], want)

		var saved protocol.Report
		require.NoError(t, f.owner.Do(t.Context(), http.MethodPatch, "/v1/reports/"+f.report, protocol.ReportChange{Recipe: recipe}, &saved))
		require.Equal(t, review.Breaks, saved.Review.Breaks)
		require.Equal(t, 3, saved.Recipe.LastStep, "a removed step's number is not given again")
		listed := f.list(f.owner).Schedules
		require.Empty(t, listed[0].Broken)
		require.Contains(t, listed[1].Broken, want)
		require.Contains(t, f.run(setting).Reason, want)
	}
}
