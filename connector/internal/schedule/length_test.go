package schedule_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/dustin/go-humanize"
	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

// gmailShows is what is left of a message's HTML, by its size as it was sent.
func gmailShows(message received) string {
	if message.htmlBytes >= 100_000 {
		return "[Message clipped]"
	}
	return regexp.MustCompile(`<[^>]*>`).ReplaceAllString(message.html, "")
}

func TestALongReportKeepsItsFiguresInGmailAndInChat(t *testing.T) {
	f := newFixture(t)
	f.shop.MustExec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1200)
		INSERT INTO payouts SELECT 'payee ' || i, i, 0, '2020-02-01' FROM n`)
	var total int64
	require.NoError(t, f.shop.QueryRow(`SELECT sum(amount) FROM payouts`).Scan(&total))
	step := func(id string, tool protocol.Tool, args protocol.Args) protocol.Block {
		return protocol.Block{Step: &protocol.RecipeStep{ID: id, Tool: tool, Title: "Part " + id, Args: args}}
	}
	shown := func(id, code string) protocol.Block {
		block := step(id, protocol.ToolRunJS, protocol.Args{Code: code})
		block.Step.Show = true
		return block
	}
	f.report = f.save(protocol.Recipe{Version: 5, Title: "Payouts", Environment: "shop", Blocks: []protocol.Block{
		step("s1", protocol.ToolQuery, protocol.Args{Dataset: "payouts", SQL: "SELECT payee, amount FROM payouts"}),
		step("s2", protocol.ToolRenderTable, protocol.Args{
			Dataset: "payouts", Columns: []protocol.TableColumn{{Column: "payee"}, {Column: "amount", Total: protocol.TotalSum}},
		}),
		shown("s3", `payouts.slice(0, 60).map((p) => ({ payee: p.payee, note: "月=🧮\x01".repeat(150) }))`),
		shown("s4", `payouts.slice(0, 30).map((p) => Object.fromEntries(Array.from({ length: 80 }, (_, n) => ["c" + n, p.amount])))`),
		step("s5", protocol.ToolQuery, protocol.Args{Dataset: "sums", SQL: "SELECT 'all' AS name, count(*) AS payments FROM payouts"}),
		step("s6", protocol.ToolRenderCards, protocol.Args{Dataset: "sums", Columns: []protocol.TableColumn{{Column: "payments"}}}),
		step("s7", protocol.ToolRenderChart, protocol.Args{Dataset: "sums", Type: "bar", X: "name", Y: []string{"payments"}}),
		{Text: "It ends with {{s1.row_count|number}} payouts."},
	}})
	f.hooks.accepts.Store(true)
	run := f.run(f.add(bothWays).ID)
	require.Equal(t, protocol.RunDelivered, run.Outcome, run)
	require.Contains(t, run.Deliveries[0].Unconfirmed, "202 Accepted, which does not say that it was posted")
	require.Empty(t, run.Deliveries[1].Unconfirmed)

	email, chat := f.mail.all()[0], f.hooks.all()[0].text
	for text, rest := range map[string]string{
		gmailShows(email): "The rest is in the attached workbook", email.text: "The rest is in the attached workbook", chat: "Open the report",
	} {
		require.Regexp(t, `First \d+ of 1,203 rows; the total is of all\. `+rest, text)
		require.Regexp(t, `Total\s*`+humanize.Comma(total), text)
		require.Regexp(t, `Payments:? ?1,203`, text)
		require.Contains(t, text, "It ends with 1,203 payouts.")
		require.Contains(t, text, "Scheduled in Reckon by owner")
		require.NotContains(t, text, "payee 1200")
	}
	require.Greater(t, email.htmlBytes, 70_000, "no more is cut than must be")
	require.LessOrEqual(t, len([]rune(chat)), 4000)
	require.Contains(t, email.html, `src="cid:chart-1.png"`)
	require.NotEmpty(t, email.files["chart-1.png"])
	delete(email.files, "chart-1.png")
	require.Len(t, email.files, 1)
	for _, workbook := range email.files {
		require.True(t, strings.Contains(unzipped(t, workbook), "payee 1200"))
	}
}
