package reference

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/require"

	"reckon/protocol"
)

type sharedCases struct {
	Find []struct {
		Text       string
		References []struct {
			Text, Step, Format string
			Path               json.RawMessage
			Invalid            bool
		}
	}
	Show []struct {
		Reference, Text string
		Value           json.RawMessage
		Table           *table
		Error           bool
		Conventions     protocol.StepConventions
	}
}

func loadCases(t *testing.T) (cases sharedCases) {
	data, err := os.ReadFile("../../../protocol/testdata/references.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &cases))
	require.NotEmpty(t, cases.Find)
	require.NotEmpty(t, cases.Show)
	return cases
}

func TestFindAgreesWithThePanel(t *testing.T) {
	for _, c := range loadCases(t).Find {
		found := Find(c.Text)
		require.Len(t, found, len(c.References), c.Text)
		for i, want := range c.References {
			got := found[i]
			require.Equal(t, want.Text, got.Text)
			require.Equal(t, want.Text, c.Text[got.Start:got.End])
			require.Equal(t, want.Invalid, got.Err != nil, "%s: %v", c.Text, got.Err)
			if !want.Invalid {
				path, err := json.Marshal(append([]any{}, got.Path...))
				require.NoError(t, err)
				require.JSONEq(t, string(want.Path), string(path))
				require.Equal(t, []string{want.Step, want.Format}, []string{got.Step, got.Format})
			}
		}
	}
}

func TestShowAgreesWithThePanel(t *testing.T) {
	for _, c := range loadCases(t).Show {
		label := c.Reference + " of " + string(c.Value)
		text, rows, err := Find(c.Reference)[0].show(StepValue{Value: c.Value, Conventions: c.Conventions})
		require.Equal(t, c.Error, err != nil, "%s: %v", label, err)
		require.Equal(t, c.Text, text, label)
		require.Equal(t, c.Table, rows, label)
	}
}

func TestEveryFormatHasASharedCase(t *testing.T) {
	var names []string
	for _, c := range loadCases(t).Show {
		if !c.Error {
			name, _, _ := strings.Cut(Find(c.Reference)[0].Format, ":")
			names = append(names, name)
		}
	}
	require.Subset(t, names, slices.Collect(maps.Keys(numberFormats)))
	require.Subset(t, names, timeFormats)
	require.Subset(t, names, slices.Collect(maps.Keys(selectors)))
}

func TestResolveKeepsTagsAndQuotesNoData(t *testing.T) {
	value := json.RawMessage(`{"top":[{"id":{"$bigint":"9007199254740993"},"name":"Acme"}]}`)
	part, err := Find("{{s3.top[0].id}}")[0].Resolve(value)
	require.NoError(t, err)
	require.Equal(t, `{"$bigint":"9007199254740993"}`, string(part))

	for text, want := range map[string]string{
		"{{s3.top[0].title}}":        `s3.top[0] has no "title"`,
		"{{s3.top[4]}}":              `s3.top has no 4`,
		"{{s3.top[0].name|percent}}": `s3.top[0].name is not a number, so it cannot take the format percent`,
	} {
		_, err := Find(text)[0].Resolve(value)
		require.EqualError(t, err, want)
	}
}

func fillFrom(text, value string) string {
	filled, _ := Fill(text, nil, func(cited Reference) StepValue {
		return StepValue{Value: map[string]json.RawMessage{"s1": json.RawMessage(value)}[cited.Step]}
	})
	return filled
}

func TestFillLaysOutTablesAndNamesWhatIsMissing(t *testing.T) {
	got := fillFrom("{{s1.n}} late: {{s1.top}} of {{s9}}", `{"n":2,"top":[{"name":"Zoë Ltd","n":3},{"name":"B","n":12}]}`)
	require.Equal(t, "2 late: \nname     n\n----     -\nZoë Ltd  3\nB        12\n of [{{s9}}: s9 has no value]", got)
}

func TestAQuerysColumnsKeepTheirPlacesAndTheirClocks(t *testing.T) {
	source := StepValue{
		Value:       json.RawMessage(`{"rows":[{"price":2.5,"wall":"2025-03-01T00:00:00.000000Z","at":"2025-03-01T00:00:00.000000Z"}]}`),
		Conventions: protocol.StepConventions{Timezone: "America/New_York", WallClocks: []string{"wall"}},
		Header: &protocol.RowsHeader{Columns: []string{"price", "wall", "at"}, Kinds: []protocol.ColumnKind{
			{Type: protocol.ColumnDecimal, Scale: new(2)}, {Type: protocol.ColumnTimestamp}, {Type: protocol.ColumnInstant},
		}},
	}
	const text = "{{s1.rows[0].price}}; {{s1.rows[0].wall|month}}; {{s1.rows[0].at|month}}{{s1.rows}}"
	got, _ := Fill(text, nil, func(Reference) StepValue { return source })
	require.Regexp(t, `^2\.50; Mar 2025; Feb 2025\n.*\n.*\n2\.50 `, got)
}

func TestFillCannotCommandATerminal(t *testing.T) {
	got := fillFrom("\x1b[2J\t{{s1.a}}\n{{s1}}", `{"a":"\u001b]0;x\u0007\r\n\t\u009b\u202e"}`)
	const cell = `\x1b]0;x\a\r\n\t\u009b\u202e`
	require.Equal(t, `\x1b[2J`+"\t"+cell+"\nkey  value\n---  -----\na    "+cell, got)
}

func TestMalformedTagsAreShownAsTheyAre(t *testing.T) {
	got := fillFrom("{{s1}}", `[1,{"$map":[[1]]},{"$set":3},{"$bigint":4},{"$object":5}]`)
	require.Equal(t, "1, {$map: [[1]]}, {$set: 3}, {$bigint: 4}, {$object: 5}", got)
	require.Contains(t, fillFrom("{{s1|number}}", `{"$decimal":"1e999999"}`), "not a number")
}

func TestNumberLosesNoDigit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		digits := fmt.Sprintf("%d%d.%d", random.Int64()-random.Int64(), random.Uint64(), random.Uint64())
		shown := fillFrom("{{s1|number}}", `{"$decimal":"`+digits+`"}`)
		want, _ := new(big.Rat).SetString(digits)
		got, ok := new(big.Rat).SetString(strings.ReplaceAll(shown, ",", ""))
		require.True(t, ok && got.Cmp(want) == 0, "%s became %s", digits, shown)
	}
}

func TestAnyKeyCanBeCitedAndAnyTextFilled(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"{{s1", "}}", "{", `"`, `\`, "|", "[", "]", ".", "'", "a", "0", " ", "\n", "\x1b", "é", "number"}
	for range 2000 {
		var text string
		for range random.IntN(10) {
			text += pieces[random.IntN(len(pieces))]
		}
		key, err := json.Marshal(text)
		require.NoError(t, err)
		require.Equal(t, "7", fillFrom("{{s1["+string(key)+"]}}", "{"+string(key)+":7}"), text)
		require.False(t, strings.ContainsFunc(fillFrom(text, `{"a":[1]}`), func(r rune) bool { return r != '\n' && unicode.IsControl(r) }), text)
	}
}

func TestTheFirstRowsOfALargeResultComeFromItsSample(t *testing.T) {
	const large = `{"row_count":900,"sample":[{"n":1},{"n":2},{"n":3}]}`
	require.Equal(t, "n\n-\n1\n2", fillFrom("{{s1.rows|first:2}}", large))
	require.Contains(t, fillFrom("{{s1.rows|first:4}}", large), `s1 has no "rows"`)
	require.Equal(t, "3 of 900", fillFrom("{{s1.rows[2].n}} of {{s1.rows.length}}", large))
	require.Contains(t, fillFrom("{{s1.rows[3].n}}", large), `s1 has no "rows"`)
}

func TestThePeriodsWordsAreFiguresAndNoCellIsOne(t *testing.T) {
	const text = "{{ period }} against {{previous_period}}: {{s1}}"
	cell := func(Reference) StepValue { return StepValue{Value: json.RawMessage(`"{{period}}"`)} }
	filled, unfilled := Fill(text, &protocol.PeriodWords{Period: "May 2025", Previous: "April 2025"}, cell)
	require.Equal(t, "May 2025 against April 2025: {{period}}", filled)
	require.Empty(t, unfilled)
	_, unfilled = Fill(text, nil, cell)
	require.Len(t, unfilled, 2)
}
