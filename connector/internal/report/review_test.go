package report

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database/environment"
	"reckon/connector/internal/period"
	"reckon/connector/internal/reference"
	"reckon/protocol"
)

var (
	march = &protocol.Period{Name: protocol.PeriodCustom, From: "2025-03-01", To: "2025-03-31"}
	april = &protocol.Period{Name: protocol.PeriodCustom, From: "2025-04-01", To: "2025-04-30"}
)

// bare connects to nothing.
var bare = func() *Service {
	cfg := &config.Config{Environments: map[string]config.Environment{
		"shop":    {Name: "shop", Connection: "postgres://reader@localhost/shop", Timezone: time.UTC},
		"maria":   {Name: "maria", Connection: "mysql://reader@localhost/shop", Timezone: time.UTC},
		"tenants": {Name: "tenants", Connection: "postgres://reader@localhost/shop", Timezone: time.UTC, Resolver: "resolve.js"},
	}}
	return &Service{Config: cfg, Databases: environment.New(cfg)}
}()

func day(text string) time.Time { return period.SpanOf(protocol.Period{From: text}).From }

func review(recipe protocol.Recipe) protocol.Review {
	return bare.reviewAsOf(recipe, day("2025-04-10"))
}

func planOn(recipe protocol.Recipe, today string, request protocol.NewRun) (Plan, error) {
	return bare.Plan(protocol.Report{Recipe: recipe, Review: new(review(recipe))}, request, day(today))
}

func flagged(recipe protocol.Recipe, kind protocol.FlagKind) (found []string) {
	for _, flag := range review(recipe).Flags {
		if flag.Kind == kind {
			found = append(found, fmt.Sprint(flag.Block, " ", flag.Text))
		}
	}
	return found
}

func snippetBlock(id, code string) protocol.Block {
	return protocol.Block{Step: &protocol.RecipeStep{ID: id, Tool: protocol.ToolRunJS, Title: "Calculate", Args: protocol.Args{Code: code}}}
}

func aboutMarch(blocks ...protocol.Block) protocol.Recipe {
	recipe := recipeOf(append([]protocol.Block{queryBlock("s1", "SELECT 1 FROM t WHERE at >= :from AND at < :until")}, blocks...)...)
	recipe.Blocks[0].Step.Title = "Orders"
	recipe.Period, recipe.WrittenFor = &protocol.Period{Name: protocol.PeriodLastMonth}, march
	return recipe
}

func TestWhatLooksLikeTheOldPeriod(t *testing.T) {
	sql := func(where string) protocol.Block { return queryBlock("s2", "SELECT 1 FROM t WHERE "+where) }
	for _, c := range []struct {
		block protocol.Block
		want  string
	}{
		{sql("year = 2025 AND month = 3"), "2025|month = 3"},
		{sql("extract(month FROM at) IN (3) AND yr = 2024"), "month FROM at) IN (3|2024"},
		{sql("strftime('%m', at) = '03'"), "%m', at) = '03'"},
		{sql("key = 202503 OR day = 20250301 OR at > 1740787200"), "202503|20250301|1740787200"},
		{sql("label = 'mar' OR at LIKE '2025-03%'"), "'mar'|2025-03"},
		{sql("at > '2001-01-01' AND months >= 12"), ""},
		{snippetBlock("s2", "const days = 31, late = d > 31"), "days = 31"},
		{protocol.Block{Text: "Send corrections today, or ask May in finance."}, ""},
		{sql("status = 3 AND total > 1000 AND market = 'decimal' GROUP BY date_trunc('month', at) LIMIT 2000"), ""},
		{snippetBlock("s2", `o.filter(r => r.at < "2025-03-15" && r.at.getMonth() === 2)`), `"2025-03-15"|Month() === 2`},
		{snippetBlock("s2", "({ march_total, totalMarch, perDay: total / 31 })"), "march|March|/ 31"},
		{protocol.Block{Text: "March brought in more than February 2025, and Q1 than Q3, last month."}, "March|February 2025|Q1|last month"},
		{protocol.Block{Text: "Im März, 3月"}, "März|3月"},
		{protocol.Block{Text: `{{s1.by["2025-03"]}}`}, "2025-03"},
		{protocol.Block{Text: "Marketing may decide in {{period}} to be Mayor of the top 10."}, ""},
	} {
		found := strings.ReplaceAll("|"+strings.Join(flagged(aboutMarch(c.block), protocol.FlagPeriod), "|"), "|2 ", "|")
		require.Equal(t, c.want, found[1:])
	}
}

func TestOtherDaysAreRefusedUntilEachLeftoverIsChangedOrKept(t *testing.T) {
	recipe := aboutMarch(snippetBlock("s2", `o.filter(r => r.at >= "2025-03-01").length / 31`), protocol.Block{Text: "March brought in {{s2.March}}."})
	recipe.Title = "March 2025"
	requireRefused := func(why string) {
		t.Helper()
		for _, asked := range []*protocol.Period{april, nil} {
			_, err := planOn(recipe, "2025-08-10", protocol.NewRun{Period: asked})
			require.ErrorContains(t, err, why)
		}
		plan, err := planOn(recipe, "2025-08-10", protocol.NewRun{Period: march})
		require.NoError(t, err)
		require.Equal(t, march, plan.Recipe.Period)
	}
	next := func() string { return review(recipe).Flags[0].Suggested }

	requireRefused(`only for March 2025, because the title has "March 2025"`)
	recipe.Title = next()
	for range 2 {
		requireRefused("block 2 has")
		recipe.Blocks[1].Step.Args.Code = next()
	}
	require.Equal(t, "o.filter(r => r.at >= params.from).length / params.days", recipe.Blocks[1].Step.Args.Code)
	recipe.Blocks[2].Text = next()
	requireRefused(`block 3 has "March"`)
	recipe.Blocks[2].Keep = []string{"March"}

	plan, err := planOn(recipe, "2025-08-10", protocol.NewRun{Period: april})
	require.NoError(t, err)
	require.Equal(t, []string{"April 2025", "April 2025 brought in {{s2.March}}."}, []string{plan.Recipe.Title, plan.Recipe.Blocks[2].Text})
}

func TestLastMonthMayBeSaidOfLastMonthAlone(t *testing.T) {
	recipe := aboutMarch(protocol.Block{Text: "Last month had {{s1.row_count}}. Send corrections today, or ask May in finance."})
	plan, err := planOn(recipe, "2025-08-10", protocol.NewRun{})
	require.NoError(t, err)
	require.Equal(t, "2025-07-01", plan.Recipe.Period.From)
	_, err = planOn(recipe, "2025-08-10", protocol.NewRun{Period: april})
	require.ErrorContains(t, err, `has "Last month"`)
}

func TestAMonthThatIsPartOfADateIsOfferedNoPlaceholder(t *testing.T) {
	for text, want := range map[string]string{
		"From March 1": "", "On the 3rd of March": "", "March beat February": "{{period}} beat February", "March 1 opened March": "",
		"In March, from March 1": "In {{period}}, from March 1", "Since February 2025": "Since {{previous_period}}",
	} {
		require.Equal(t, want, review(aboutMarch(protocol.Block{Text: text})).Flags[0].Suggested, text)
	}
}

func TestATenantsNameNeverStandsOverAnothersFigures(t *testing.T) {
	recipe := recipeOf(queryBlock("s1", "SELECT 1"))
	recipe.Environment, recipe.Key, recipe.Title = "tenants", "acme", "Sales for Acme"
	_, err := planOn(recipe, "2025-08-10", protocol.NewRun{})
	require.NoError(t, err)
	_, err = planOn(recipe, "2025-08-10", protocol.NewRun{Key: "globex"})
	require.ErrorContains(t, err, "names another tenant")

	recipe.Title = review(recipe).Flags[0].Suggested
	require.Equal(t, "Sales for {{key}}", recipe.Title)
	plan, err := planOn(recipe, "2025-08-10", protocol.NewRun{Key: "globex"})
	require.NoError(t, err)
	require.Equal(t, "Sales for globex", plan.Start.Title)
}

func TestEachQueryThatDoesNotFollowThePeriodIsNamed(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT current_date": "counts from the day of the run", "SELECT date('now', '-1 month')": "counts from the day of the run",
		"SELECT '2001-01-01'": "has its own dates written in", "SELECT date(at), 'now()' -- now()": "gives the same rows for any",
	} {
		require.Equal(t, []string{"“Was s2” does not follow the period: it " + want + "."}, review(aboutMarch(queryBlock("s2", sql))).Notes)
		alone := review(recipeOf(queryBlock("s2", sql)))
		require.Empty(t, alone.Notes)
		require.Equal(t, sql == "SELECT '2001-01-01'", alone.Static, sql)
	}
}

func TestARecipeWithNoWrittenForIsReviewedForItsOwnPeriod(t *testing.T) {
	recipe := aboutMarch(queryBlock("s2", "SELECT now()"))
	recipe.Version, recipe.WrittenFor = 1, nil
	require.Empty(t, flagged(recipe, protocol.FlagPeriod))
	recipe.Blocks[1].Step.Args.SQL = "SELECT 1 FROM targets WHERE year = 2025"
	require.Equal(t, []string{"2 2025"}, flagged(recipe, protocol.FlagPeriod))
}

func TestWhatNoStepReadsIsNotOffered(t *testing.T) {
	for source, reads := range map[string]bool{
		"SELECT ':from', 1 -- :until": false, `SELECT 'O\'Brien', :to, ''`: true,
		"average(rows, params)":    true,
		"Array.from(params.least)": false, "params.until": true, `params["from"]`: true, "const { from, to } = params": true,
	} {
		recipe := recipeOf(snippetBlock("s1", source))
		if strings.HasPrefix(source, "SELECT") {
			recipe = recipeOf(queryBlock("s1", source))
		}
		recipe.Environment, recipe.Period, recipe.Parameters = "maria", march, []protocol.Parameter{{Name: "unread", Type: "text"}}
		plan, err := planOn(recipe, "2025-04-10", protocol.NewRun{})
		require.NoError(t, err)
		require.Equal(t, reads, plan.Recipe.Period != nil, source)
		if !strings.Contains(source, "params") || strings.Contains(source, "params.") {
			require.Empty(t, plan.Recipe.Parameters)
		}
		_, err = planOn(recipe, "2025-04-10", protocol.NewRun{Period: april})
		require.Equal(t, reads, err == nil, source)
	}
}

func TestAParameterStaysTextInProse(t *testing.T) {
	filled := withPlaceholders(recipeOf(protocol.Block{Text: "For {{params.who}}."}), map[string]string{"params.who": "*a*\n\n# {{s1.secret}}"}, "")
	require.Equal(t, `For \*a\* \# \{\{s1.secret\}\}.`, filled.Blocks[0].Text)
	require.Empty(t, reference.Find(filled.Blocks[0].Text))
}

func TestKeepingEveryFlagClearsAnyText(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"March", " ", "2025", "-03", "-01", "'", `"`, "{{s1.a}}", "{{period}}", "é", "月", "month = ", "3", "\n1. ", "Q1", "/ 31", "_"}
	for range 500 {
		var text strings.Builder
		for range 1 + random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		recipe := aboutMarch(protocol.Block{Text: text.String()}, snippetBlock("s2", text.String()))
		for _, flag := range review(recipe).Flags {
			require.Contains(t, text.String(), flag.Before+flag.Text+flag.After)
			block := &recipe.Blocks[flag.Block-1]
			block.Keep = append(block.Keep, flag.Text)
		}
		require.Empty(t, review(recipe).Flags, text.String())
	}
}
