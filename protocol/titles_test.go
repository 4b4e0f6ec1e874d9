package protocol

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAQueryIsTitledByWhatItSelects(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT * FROM orders WHERE day = '2024-07-01'":                                       "Rows from orders",
		"SELECT * FROM orders WHERE day >= :from AND day < :until":                            "Rows from orders",
		"select count(*) as n from public.orders;":                                            "Count from orders",
		"SELECT s.name, sum(o.total) AS net_revenue FROM orders o JOIN shippers s USING (id)": "Name and net revenue from orders and shippers",
		"SELECT DISTINCT extract(year FROM at) y, a::text, b, c FROM `order lines`":           "Extract, a and 2 more from order lines",
		"WITH late AS (SELECT id FROM orders) SELECT count(*) AS \"échéances\" FROM late":     "Échéances from late",
		"SELECT max(n) FROM (SELECT count(*) n FROM orders /* from here */ GROUP BY day) t":   "Max from orders",
		"SELECT now()":       "Select now",
		"SELECT 'from jane'": "Select a value",
	} {
		assert.Equal(t, want, QueryArgs{SQL: sql}.Title(), sql)
	}
}

func TestASnippetIsTitledByWhatItYields(t *testing.T) {
	for code, want := range map[string]string{
		"const late = orders.filter(o => o.late)\n({ late: late.length, rate: f(a, b), top })": "Calculate late, rate and top",
		"const by_month = group(orders, o => { const key = o.month; return key })":             "Calculate by month",
		"orders.filter(o => o.day > '2024-07-01').length":                                      "Calculate from orders",
		"exact.sum(refunds, 'total') / orders.length":                                          "Calculate from refunds and orders",
		"6 * 7": "Calculate 6 * 7",
	} {
		assert.Equal(t, want, RunJSArgs{Code: code}.Title(), code)
	}
}

func TestASourcePastTheLimitIsNotReadForATitle(t *testing.T) {
	padding := strings.Repeat(" ", MaxSourceBytes)
	assert.Equal(t, "Select a value", QueryArgs{SQL: "SELECT total FROM orders" + padding}.Title())
	assert.Equal(t, "Calculate a value", RunJSArgs{Code: "const late = 1" + padding + "late"}.Title())
}

func TestAnySourceHasATitle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 4))
	pieces := []string{"select ", " from ", "(", ")", "{", "}", "'", `"`, "`", "_", "é", ",", "\n", "--", "const ", ".map"}
	for range 2000 {
		var source string
		for range random.IntN(12) {
			source += pieces[random.IntN(len(pieces))]
		}
		for _, title := range []string{QueryArgs{SQL: source}.Title(), RunJSArgs{Code: source}.Title()} {
			require.Regexp(t, `(?s)^\S.* .*\S$`, title, source)
			require.True(t, utf8.ValidString(title), source)
		}
	}
}
