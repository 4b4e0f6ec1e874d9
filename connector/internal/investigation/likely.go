package investigation

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/check"
	"reckon/connector/internal/database"
	"reckon/connector/internal/database/engines"
	"reckon/protocol"
)

// A question goes with at most maxNamedTables that it seems to name, and their parents up to maxLikelyTables in all.
const (
	maxNamedTables  = 6
	maxLikelyTables = 12
	likelyWait      = 2 * time.Second
)

// likelyTables spares the agent a look-up in a schema that is too large for its instructions. It can still make one.
func (t *turn) likelyTables(ctx context.Context, source protocol.Source, schema *database.Schema, question string) (tables []database.Table) {
	ctx, cancel := context.WithTimeout(ctx, likelyWait)
	defer cancel()
	db, err := t.Databases.Database(ctx, source.Environment, source.Key)
	if err != nil {
		return nil
	}
	// The parents are where the marks for deleted and test rows often are.
	keys, names := check.Schema{Engine: engines.Named(db.Engine())}, namedIn(question, schema.Names)
	for i, named := 0, len(names); i < min(len(names), maxLikelyTables) && ctx.Err() == nil; i++ {
		table := t.Databases.Table(ctx, source.Environment, source.Key, names[i])
		if table == nil || slices.ContainsFunc(tables, func(had database.Table) bool { return had.Name == table.Name }) {
			continue
		}
		if tables = append(tables, *table); i < named {
			names = append(names, keys.Parents(*table)...)
		}
	}
	return tables
}

// namedIn ranks the tables that have a word of the question in their names. A word counts for less in a long name,
// and when many tables share it.
func namedIn(question string, tables []database.TableName) (names []string) {
	asked, tablesWith := stems(question), map[string][]string{}
	lengths := map[string]int{}
	for _, table := range tables {
		own := stems(table.Name[strings.LastIndex(table.Name, ".")+1:])
		lengths[table.Name] = len(own)
		for _, stem := range own {
			if _, found := slices.BinarySearch(asked, stem); found {
				tablesWith[stem] = append(tablesWith[stem], table.Name)
			}
		}
	}
	matched, rarity := map[string]int{}, map[string]float64{}
	for _, stem := range asked {
		for _, name := range tablesWith[stem] {
			if matched[name]++; matched[name] == 1 {
				names = append(names, name)
			}
			rarity[name] += 1 / float64(len(tablesWith[stem]))
		}
	}
	share := func(name string) float64 { return float64(matched[name]) / float64(lengths[name]) }
	slices.SortStableFunc(names, func(a, b string) int {
		return cmp.Or(cmp.Compare(share(b), share(a)), cmp.Compare(rarity[b], rarity[a]))
	})
	return names[:min(len(names), maxNamedTables)]
}

var (
	nameWords = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|\pL+|\d+`)
	endings   = regexp.MustCompile(`^(.{3,}?)(?:ies|es|ed|ing|e|y|s)?$`)
)

// stems are a text's distinct words, sorted, in a form that order_lines, OrderLine and "lines ordered" share.
func stems(text string) (stems []string) {
	for _, word := range nameWords.FindAllString(text, -1) {
		stems = append(stems, endings.ReplaceAllString(strings.ToLower(word), "$1"))
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}
