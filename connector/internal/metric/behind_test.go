package metric

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/protocol"
)

// requireRowsBehindFiguresGiveThem presses figures of random measures, alone and in twos.
func (s *shop) requireRowsBehindFiguresGiveThem() {
	catalog := maps.Clone(s.Catalog)
	catalog["large"] = value("large", "sales", "sum(CASE WHEN total > 300 THEN 1 ELSE 0 END)")
	catalog["northern"] = value("northern", "sales", "coalesce(sum(CASE WHEN region = 'North' THEN total END), 0)")
	random, pressed := rand.New(rand.NewPCG(25, 1)), 0
	for range 50 {
		q := ask(random)
		args := q.MeasureArgs
		name := pick(random, "revenue", "order_count", "large", "northern", "buyers", "return_rate", "average_order")
		args.Metrics = []string{name}
		statement, err := catalog.Measure(args, q.calendar)
		require.NoError(s, err)
		result, err := s.DB.Query(s.Context(), database.Query{SQL: statement.SQL, Params: Params(protocol.ArgsOf(args))}, nil)
		require.NoError(s, err)
		if len(result.Head) == 0 {
			continue
		}
		column, want := name, 0.0
		if args.Compare != "" {
			column += pick(random, "", previousSuffix)
		}
		figure, size := protocol.Behind{Columns: []string{column}}, 1
		if statement.Measured.Adds != nil {
			size = min(len(result.Head), 1+random.IntN(2))
		}
		for _, at := range random.Perm(len(result.Head))[:size] {
			group := map[string]json.RawMessage{}
			for i, cell := range result.Head[at] {
				group[result.Columns[i].Name] = cell
			}
			if match := number.FindSubmatch(group[column]); match != nil {
				want += amount(string(match[1]))
			}
			figure.Groups = append(figure.Groups, group)
		}

		listings, err := catalog.Behind(args, q.calendar, figure)
		require.NoError(s, err)
		sums, buyers, count := map[string]float64{}, map[string]bool{}, 0
		for _, listing := range listings {
			var got cells
			sql, _, err := catalog.Expand(listing.SQL)
			require.NoError(s, err)
			params := Params(protocol.Args{Where: slices.Concat(listing.Where, Picking(listing.Keys, figure.Groups))})
			_, err = s.DB.Query(s.Context(), database.Query{SQL: sql, Params: params}, &got)
			require.NoError(s, err, listing.SQL)
			require.NotContains(s, listing.SQL, "Brien")
			for _, row := range got.rows {
				for column, cell := range row {
					sums[strings.TrimPrefix(column, sharePrefix)] += amount(cell)
				}
				buyers[row["customer"]], count = true, count+1
			}
		}
		sums["buyers"] = float64(len(buyers))
		if sums["order_count"] > 0 {
			sums["return_rate"], sums["average_order"] = sums["return_count"]/sums["order_count"], sums["revenue"]/sums["order_count"]
		}
		about := fmt.Sprintf("%s of %s\n%s", column, figure.Groups, listings[0].SQL)
		require.InDelta(s, want, sums[name], 1e-6, about)
		if name == "large" || name == "order_count" {
			require.InDelta(s, want, count, 0, about)
		}
		if want != 0 {
			pressed++
		}
	}
	require.Greater(s, pressed, 15)

	for says, figure := range map[string]protocol.Behind{
		"no figure of this measure": {Columns: []string{"revenue_previous"}},
		"no plain text":             {Columns: []string{"revenue"}, Groups: []map[string]json.RawMessage{{"currency": []byte(`["EUR"]`)}}},
		"joins 501 groups":          {Columns: []string{"revenue"}, Groups: make([]map[string]json.RawMessage, 501)},
	} {
		_, err := catalog.Behind(protocol.MeasureArgs{Metrics: []string{"revenue"}}, protocol.Calendar{}, figure)
		require.ErrorContains(s, err, says)
	}
}

func amount(cell string) float64 {
	parsed, _ := strconv.ParseFloat(cell, 64)
	return parsed
}
