//go:build load

package app

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/api/apitest"
	"reckon/connector/internal/database/testdb"
	"reckon/protocol"
)

const (
	soldRows = `CREATE TABLE sold AS SELECT n AS id, date '2025-01-01' + n % 365 AS day, n * n % 9973 * 0.01 AS total,
		(ARRAY['North', 'South', 'West'])[n % 3 + 1] AS region, n % 7 = 0 AS refunded FROM generate_series(1, 10000) n`
	salesDefinitions = `
		[tables.sales]
		about = "What was sold and not refunded"
		sql   = "SELECT id, day, region, total FROM sold WHERE NOT refunded"
		key   = ["id"]
		time  = "day"
		[metrics.revenue]
		about  = "As finance reports it"
		table  = "sales"
		value  = "sum(total)"
		format = "money:EUR"`
	revenueRecipe = `{"reckon_report":5,"title":"Revenue in {{period}}","environment":"shop","period":"last_month",
		"parameters":[{"name":"region","type":"text","value":"North","choices":{"table":"sales","column":"region"}}],"blocks":[
		{"step":{"id":"s1","tool":"measure","title":"Revenue","args":{
			"metrics":["revenue"],"where":[{"column":"region","param":"region"}],"dataset":"totals"}}},
		{"step":{"id":"s2","tool":"measure","title":"Days","args":{
			"metrics":["revenue"],"where":[{"column":"region","param":"region"}],"every":"day","dataset":"days"}}},
		{"step":{"id":"s3","tool":"render_cards","title":"In all","args":{"dataset":"totals","columns":[{"column":"revenue"}]}}},
		{"step":{"id":"s4","tool":"render_chart","title":"By day","args":{"dataset":"days","type":"line","x":"period","y":["revenue"]}}}]}`
	revenueAnswer = "It was {{s1.rows[0].revenue}}."
)

// A figure is one region's revenue in one month, by PostgreSQL's own account.
type figure struct {
	Region, From, To, Written string
	Revenue                   float64
}

// figures all differ, so an answer or a page that was meant for someone else is a wrong one.
type figures []figure

func seedSales(t *testing.T, db *testdb.DB) (all figures) {
	db.MustExec(soldRows)
	require.NoError(t, db.Select(&all, `SELECT DISTINCT ON (revenue) region, month::date::text AS "from",
		(month + interval '1 month - 1 day')::date::text AS "to", to_char(sum(total), 'FM"€"999,999,990.00') AS written, sum(total) AS revenue
		FROM sold, date_trunc('month', day) month WHERE NOT refunded GROUP BY region, month`))
	require.Len(t, all, 3*12)
	return all
}

func (all figures) pick(random *rand.Rand) figure { return all[random.IntN(len(all))] }

// shareRevenue approves the metric, and returns the path of its report's page.
func (f *fleet) shareRevenue(owner *apitest.Client) string {
	file := filepath.Join(f.TempDir(), "definitions.toml")
	require.NoError(f, os.WriteFile(file, []byte(salesDefinitions), 0o600))
	reckon(f.T, f.path, "definitions", "import", file)
	var made protocol.Report
	require.NoError(f, owner.Do(f.Context(), http.MethodPost, "/v1/reports", json.RawMessage(revenueRecipe), &made))
	require.NoError(f, owner.Do(f.Context(), http.MethodPatch, "/v1/reports/"+made.Summary.ID, protocol.ReportChange{Shared: new(true)}, nil))
	return "/r/" + made.Summary.ID
}

func (a *acknowledged) askRevenue(ctx context.Context, browser *apitest.Client, want figure) error {
	question := fmt.Sprintf("What was revenue in %s from %s to %s?", want.Region, want.From, want.To)
	return a.ask(ctx, browser, question, revenueAnswer, func(thread protocol.Thread) bool {
		var value struct{ Rows []struct{ Revenue float64 } }
		step := thread.Steps[0]
		return step.Measured != nil && json.Unmarshal(step.Value, &value) == nil && len(value.Rows) == 1 && value.Rows[0].Revenue == want.Revenue
	})
}

var revenueQuestion = regexp.MustCompile(`revenue in (\w+) from (\S+) to (\S+)\?`)

// measureRevenue is the model's one reply to what revenueQuestion matched.
func measureRevenue(region, from, to string) modeltest.Reply {
	return modeltest.Call("measure", map[string]any{
		"metrics": []string{"revenue"}, "period": map[string]string{"from": from, "to": to},
		"where": []map[string]string{{"column": "region", "op": "=", "value": region}},
	}).And("answer", answer(revenueAnswer))
}

// A reader has a cookie and no extension. Only MCP needs a load balancer to keep to one connector, so each visit goes to the next.
type reader struct {
	client    *http.Client
	addresses []string
	visits    int
}

func (f *fleet) reader(transport http.RoundTripper, n int) *reader {
	jar, err := cookiejar.New(nil)
	require.NoError(f, err)
	r := &reader{client: &http.Client{Transport: transport, Jar: jar}, addresses: f.addresses, visits: n}
	code := reckon(f.T, f.path, "pair", "--reader", "--user", fmt.Sprint("reader-", n))
	list, err := r.client.PostForm(r.next()+"/r/sign-in", url.Values{"code": {code}})
	require.NoError(f, err)
	require.NoError(f, list.Body.Close())
	require.Equal(f, http.StatusOK, list.StatusCode)
	return r
}

func (r *reader) next() string {
	r.visits++
	return r.addresses[r.visits%len(r.addresses)]
}

var cardFigure = regexp.MustCompile(`class="cited"[^>]*>([^<]*)<`)

func (r *reader) open(path string, want figure) error {
	response, err := r.client.Get(r.next() + path + "?" + url.Values{"region": {want.Region}, "from": {want.From}, "to": {want.To}}.Encode())
	if err != nil {
		return err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	_, page, _ := strings.Cut(string(text), "<main")
	card := cardFigure.FindStringSubmatch(page)
	if response.StatusCode != http.StatusOK || card == nil || card[1] != want.Written || !strings.Contains(page, "<picture") {
		return fmt.Errorf("the page should show %+v and a chart, and was %s: %.4000s", want, response.Status, page)
	}
	return nil
}
