package metric

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/protocol"
)

// null stands for SQL's in a figure, which it spreads through arithmetic in the same way.
var null = math.NaN()

// sums do each metric from the rows of sales and of returns.
var sums = map[string]func(sales, returns []sale) float64{
	"revenue":      func(sales, _ []sale) float64 { return fold(sales, null, func(a, b float64) float64 { return a + b }) },
	"smallest":     func(sales, _ []sale) float64 { return fold(sales, null, math.Min) },
	"refunded":     func(_, returns []sale) float64 { return fold(returns, 0, func(a, b float64) float64 { return a + b }) },
	"order_count":  func(sales, _ []sale) float64 { return float64(len(sales)) },
	"return_count": func(_, returns []sale) float64 { return float64(len(returns)) },
	"return_rate":  func(sales, returns []sale) float64 { return over(float64(len(returns)), float64(len(sales))) },
	"average_order": func(sales, _ []sale) float64 {
		return over(fold(sales, null, func(a, b float64) float64 { return a + b }), float64(len(sales)))
	},
	"buyers": func(sales, _ []sale) float64 {
		seen := map[int]bool{0: true}
		for _, row := range sales {
			seen[row.customer] = true
		}
		return float64(len(seen) - 1)
	},
}

func fold(rows []sale, empty float64, join func(a, b float64) float64) float64 {
	cents := null
	for _, row := range rows {
		if row.cents != 0 && math.IsNaN(cents) {
			cents = float64(row.cents)
		} else if row.cents != 0 {
			cents = join(cents, float64(row.cents))
		}
	}
	if math.IsNaN(cents) {
		return empty
	}
	return cents / 100
}

func over(a, b float64) float64 {
	if b == 0 {
		return null
	}
	return a / b
}

var filters = []struct {
	column, op, value string
	holds             func(sale) bool
}{
	{"region", "=", `"O'Brien"`, func(s sale) bool { return s.region == "O'Brien" }},
	{"Region", "!=", `"North"`, func(s sale) bool { return s.region != "North" }},
	{"region", "!=", `null`, func(s sale) bool { return s.region != "" }},
	{"region", "not in", `["North"]`, func(s sale) bool { return s.region != "North" }},
	{"region", "not like", `"%th"`, func(s sale) bool { return !strings.HasSuffix(s.region, "th") }},
	{"region", "is null", ``, func(s sale) bool { return s.region == "" }},
	{"region", "ilike", `"%TH"`, func(s sale) bool { return strings.HasSuffix(s.region, "th") }},
	{"region", "", `"x' OR 1=1 --"`, func(sale) bool { return false }},
	{"currency", "in", `["USD","JPY"]`, func(s sale) bool { return s.currency != "EUR" }},
	{"customer", "not in", `[1,2,3]`, func(s sale) bool { return s.customer > 3 || s.customer == 0 }},
	{"total", ">", `120.5`, func(s sale) bool { return s.cents > 12050 }},
}

// periods give, as worked out by hand, the days before and those a year before.
var periods = []struct{ from, to, asOf, previous, yearBefore string }{
	{"2025-03-01", "2025-03-31", "", "2025-02-01 2025-02-28", "2024-03-01 2024-03-31"},
	{"2025-02-01", "2025-02-28", "", "2025-01-01 2025-01-31", "2024-02-01 2024-02-29"},
	{"2025-06-02", "2025-06-29", "", "2025-05-05 2025-06-01", "2024-06-02 2024-06-29"},
	{"2025-07-01", "2025-07-31", "", "2025-06-01 2025-06-30", "2024-07-01 2024-07-31"},
	{"2025-10-01", "2025-12-31", "", "2025-07-01 2025-09-30", "2024-10-01 2024-12-31"},
	{"2025-01-01", "2025-12-31", "", "2024-01-01 2024-12-31", "2024-01-01 2024-12-31"},
	{"2025-03-30", "2025-03-30", "", "2025-03-29 2025-03-29", "2024-03-30 2024-03-30"},
	{"2025-10-26", "2025-10-27", "", "2025-10-24 2025-10-25", "2024-10-26 2024-10-27"},
	{"2025-03-12", "2025-04-20", "", "2025-01-31 2025-03-11", "2024-03-12 2024-04-20"},
	{"2025-10-01", "2025-10-31", "2025-10-26", "2025-09-01 2025-09-26", "2024-10-01 2024-10-26"},
}

func (q question) startOf(day time.Time, every protocol.Grain) time.Time {
	fiscal := time.Month(q.calendar.FiscalYearStart)
	for ; ; day = day.AddDate(0, 0, -1) {
		if every == "day" || every == "week" && day.Weekday().String() == q.calendar.WeekStart {
			return day
		}
		if day.Day() == 1 && map[protocol.Grain]bool{
			"month": true, "quarter": day.Month()%3 == 1, "year": day.Month() == 1,
			"fiscal_quarter": day.Month()%3 == fiscal%3, "fiscal_year": day.Month() == fiscal,
		}[every] {
			return day
		}
	}
}

// question is a random measure, with what it takes to answer it from the rows.
type question struct {
	protocol.MeasureArgs
	calendar protocol.Calendar
	holds    []func(sale) bool
	before   map[protocol.Comparison]string
}

func ask(random *rand.Rand) (q question) {
	names := slices.Sorted(maps.Keys(sums))
	for _, at := range random.Perm(len(names))[:1+random.IntN(4)] {
		q.Metrics = append(q.Metrics, names[at])
	}
	q.By = pick(random, nil, nil, []string{"region"}, []string{"currency", "REGION"}, []string{"customer"})
	q.Every, q.Total = pick[protocol.Grain](random, "", "", "", "day", "week", "week", "month", "month", "quarter", "year", "fiscal_quarter", "fiscal_year"), random.IntN(2) == 0
	q.calendar = protocol.Calendar{WeekStart: pick(random, "Monday", "Sunday", "Saturday", "Tuesday"), FiscalYearStart: 1 + random.IntN(12)}
	for range random.IntN(3) * random.IntN(2) {
		filter := pick(random, filters...)
		q.Where, q.holds = append(q.Where, protocol.Filter{Column: filter.column, Op: filter.op, Value: json.RawMessage(filter.value)}), append(q.holds, filter.holds)
	}
	if days := pick(random, periods...); random.IntN(8) > 0 {
		q.Period = &protocol.Period{From: days.from, To: days.to, AsOf: days.asOf}
		q.Compare = pick(random, "", protocol.ComparePrevious, protocol.CompareYearBefore)
		q.before = map[protocol.Comparison]string{protocol.ComparePrevious: days.previous, protocol.CompareYearBefore: days.yearBefore}
	}
	return q
}

// places says under which row a day is counted, now and as an earlier one. Each is empty if it is not counted.
func (q question) places(day time.Time, every protocol.Grain) (places [2]string) {
	within := func(day time.Time, from, to string) bool { return !day.Before(date(from)) && !day.After(date(to)) }
	row := func(day time.Time) string {
		if every == "" {
			return "all"
		}
		return q.startOf(day, every).Format(time.DateOnly)
	}
	if q.Period == nil || within(day, q.Period.From, q.Period.To) {
		places[0] = row(day)
	}
	if q.Compare == "" {
		return places
	}
	if every == "" {
		if from, to, _ := strings.Cut(q.before[q.Compare], " "); within(day, from, to) {
			places[1] = "all"
		}
		return places
	}
	days, months := map[protocol.Grain]int{"day": 1, "week": 7}[every], map[protocol.Grain]int{"month": 1, "quarter": 3, "year": 12, "fiscal_quarter": 3, "fiscal_year": 12}[every]
	if q.Compare == protocol.CompareYearBefore {
		days, months = min(days, 1)*364, min(months, 1)*12
	}
	// A day that the later month lacks is compared with that month's last.
	first := time.Date(day.Year(), day.Month()+time.Month(months), 1, 0, 0, 0, 0, time.UTC)
	later := first.AddDate(0, 0, min(day.Day(), first.AddDate(0, 1, -1).Day())-1+days)
	if within(later, q.Period.From, cmp.Or(q.Period.AsOf, q.Period.To)) {
		places[1] = row(later)
	}
	return places
}

// answer has each row's figures, by its keys.
func (q question) answer(rows map[string][]sale, by []string, every protocol.Grain) map[string]map[string]float64 {
	asks := func(names ...string) bool {
		return slices.ContainsFunc(q.Metrics, func(name string) bool { return slices.Contains(names, name) })
	}
	reads := map[string]bool{"sales": asks("revenue", "smallest", "order_count", "buyers", "average_order", "return_rate"),
		"returns": asks("refunded", "return_count", "return_rate")}
	has := func(column string) bool {
		return slices.ContainsFunc(by, func(name string) bool { return strings.EqualFold(name, column) })
	}
	perCurrency := has("currency") || asks("revenue", "refunded", "average_order")
	groups := map[string]map[string][]sale{}
	if every == "" && by == nil && !perCurrency {
		groups[key("all", "", "", "")] = map[string][]sale{}
	}
	for table, rows := range rows {
		for _, row := range rows {
			if row.deleted || !reads[table] || slices.ContainsFunc(q.holds, func(holds func(sale) bool) bool { return !holds(row) }) {
				continue
			}
			only := func(kept bool, cell string) string { return map[bool]string{true: cell}[kept] }
			for side, place := range q.places(date(row.at.Format(time.DateOnly)), every) {
				group := key(place, only(has("region"), row.region), only(perCurrency, row.currency), only(has("customer") && row.customer > 0, strconv.Itoa(row.customer)))
				if place != "" && groups[group] == nil {
					groups[group] = map[string][]sale{}
				}
				if place != "" {
					groups[group][table+strconv.Itoa(side)] = append(groups[group][table+strconv.Itoa(side)], row)
				}
			}
		}
	}
	figures := map[string]map[string]float64{}
	for group, of := range groups {
		figures[group] = map[string]float64{}
		for _, name := range q.Metrics {
			now, before := sums[name](of["sales0"], of["returns0"]), sums[name](of["sales1"], of["returns1"])
			if figures[group][name] = now; q.Compare != "" {
				figures[group][name+"_previous"], figures[group][name+"_change"] = before, over(now-before, math.Abs(before))
			}
		}
	}
	return figures
}

func key(parts ...string) string { return strings.Join(parts, "|") }

// cells is a sink that keeps every row, with each cell as text.
type cells struct {
	columns []string
	rows    []map[string]string
}

func (c *cells) Columns(header protocol.RowsHeader) error {
	c.columns = header.Columns
	return nil
}

func (c *cells) Line(line []byte, _ int) error {
	var rows [][]json.RawMessage
	err := json.Unmarshal(line, &rows)
	for _, row := range rows {
		named := map[string]string{}
		for i, cell := range row {
			if match := number.FindSubmatch(cell); match != nil {
				cell = match[1]
			}
			if string(cell) != "null" {
				named[c.columns[i]] = strings.Trim(string(cell), `"`)
			}
		}
		c.rows = append(c.rows, named)
	}
	return err
}

func (s *shop) requireFigures(want map[string]map[string]float64, sql string, q question) {
	var got cells
	_, err := s.DB.Query(s.Context(), database.Query{SQL: sql, Params: Params(protocol.ArgsOf(q.MeasureArgs))}, &got)
	asked, _ := json.Marshal(q.MeasureArgs)
	about := fmt.Sprintf("%s\n%s", asked, sql)
	require.NoError(s, err, about)
	var keys []string
	for _, row := range got.rows {
		keys = append(keys, key(cmp.Or(row["period"], "all"), row["region"], row["currency"], row["customer"]))
		for column, figure := range want[keys[len(keys)-1]] {
			if math.IsNaN(figure) {
				require.NotContains(s, row, column, about)
				continue
			}
			cell, err := strconv.ParseFloat(row[column], 64)
			require.NoError(s, err, "%s of %v: %s", column, row, about)
			require.InDelta(s, figure, cell, 1e-9*max(1, math.Abs(figure)), "%s of %v: %s", column, row, about)
		}
	}
	require.Equal(s, slices.Sorted(maps.Keys(want)), slices.Sorted(slices.Values(keys)), about)
}

func TestMeasuresAndDefinitionsOnEveryEngine(t *testing.T) {
	eachShop(t, func(s *shop) {
		random := rand.New(rand.NewPCG(23, 2))
		for range 100 {
			q := ask(random)
			statement, err := s.Measure(q.MeasureArgs, q.calendar)
			require.NoError(s, err)
			s.requireFigures(q.answer(s.rows, q.By, q.Every), statement.SQL, q)
			if q.Total {
				s.requireFigures(q.answer(s.rows, nil, ""), statement.Totals, q)
			}
		}
		s.requireTheLargestGroupFirst()
		s.requireRowsBehindFiguresGiveThem()
		s.requireOnlyRowsThatAreCutShortToBeNoted()
		s.requireAnySQLReadsApprovedTables()
		s.requireBadDefinitionsAreRefused()
		s.requireBadMeasuresAreRefused()
	})
}

func (s *shop) requireOnlyRowsThatAreCutShortToBeNoted() {
	sunday := protocol.Calendar{WeekStart: "sunday"}
	// The shop has no rows for June 2025.
	for _, c := range []struct{ every, from, to, today, want string }{
		{"month", "2025-01-01", "2025-12-31", "2025-03-29", "The current month is incomplete."},
		{"month", "2025-01-01", "2025-03-31", "2025-04-01", ""},
		{"", "2025-01-01", "2025-12-31", "2025-03-29", ""},
		{"week", "2025-03-30", "2025-06-28", "2025-06-24", ""},
		{"week", "2025-03-30", "2025-06-25", "2026-01-01", ""},
		{"week", "2025-03-31", "2025-10-27", "2026-01-01",
			"The first week is counted only from 31. März 2025.The last week is counted only to 27. Okt. 2025."},
	} {
		args := protocol.MeasureArgs{Metrics: []string{"order_count"}, Every: protocol.Grain(c.every), Period: &protocol.Period{From: c.from, To: c.to, AsOf: c.from}}
		statement, err := s.Measure(args, sunday)
		require.NoError(s, err)
		result, err := s.DB.Query(s.Context(), database.Query{SQL: statement.SQL, Kinds: statement.Kinds}, nil)
		require.NoError(s, err)
		var said string
		for _, note := range CutShort(args, protocol.Conventions{Calendar: sunday, Locale: "de-DE"}, result, date(c.today)) {
			said += note.Text
		}
		require.Equal(s, c.want, said, c)
	}
}

func (s *shop) requireTheLargestGroupFirst() {
	args := protocol.MeasureArgs{Metrics: []string{"smallest"}, By: []string{"customer"}, Period: &protocol.Period{From: "2025-02-01", To: "2025-02-28"},
		Compare: protocol.ComparePrevious}
	statement, err := s.Measure(args, protocol.Calendar{})
	require.NoError(s, err)
	var got cells
	_, err = s.DB.Query(s.Context(), database.Query{SQL: statement.SQL}, &got)
	require.NoError(s, err)
	var figures []float64
	for _, row := range got.rows {
		figure, _ := strconv.ParseFloat(cmp.Or(row["smallest"], "-Inf"), 64)
		figures = append(figures, -figure)
	}
	require.True(s, slices.IsSorted(figures), figures)
	require.Contains(s, figures, math.Inf(1), "a null is among them")
}

func (s *shop) requireBadMeasuresAreRefused() {
	where := func(column, op, value string) []protocol.Filter {
		return []protocol.Filter{{Column: column, Op: op, Value: json.RawMessage(value)}}
	}
	revenue := []string{"revenue"}
	for says, args := range map[string]protocol.MeasureArgs{
		`no approved metric "revnue"; choose from revenue`: {Metrics: []string{"revnue"}},
		`no approved metric "sales"`:                       {Metrics: []string{"sales"}},
		`sales has no column "regoin"; it has region`:      {Metrics: revenue, By: []string{"regoin"}},
		`has no column "1) OR (1"`:                         {Metrics: revenue, Where: where("1) OR (1", "=", "1")},
		"measure the metrics of each table apart":          {Metrics: []string{"return_rate"}, By: []string{"at"}},
		"unknown op":                    {Metrics: revenue, Where: where("region", "= 1 OR", "1")},
		"would match only its midnight": {Metrics: revenue, Where: where("at", "<=", `"2025-03-31"`)},
		"a comparison needs a period":   {Metrics: revenue, Compare: protocol.ComparePrevious},
	} {
		_, err := s.Measure(args, protocol.Calendar{})
		require.ErrorContains(s, err, says)
	}
}
