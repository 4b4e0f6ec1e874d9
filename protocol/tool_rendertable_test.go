package protocol

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestATypedTableSaysAllThatTheAgentCan(t *testing.T) {
	title, args, err := parseTable(`sales month month, "net, ""paid""" money:EUR SUM as Net paid ,n mean, sum sum as "#, all", # By month`)
	require.NoError(t, err)
	require.Equal(t, " By month", title)
	require.Equal(t, RenderTableArgs{Dataset: "sales", Columns: []TableColumn{
		{Column: "month", Format: "month"},
		{Column: `net, "paid"`, Format: "money:EUR", Total: TotalSum, Label: "Net paid"},
		{Column: "n", Total: TotalMean},
		{Column: "sum", Total: TotalSum, Label: "#, all"},
	}}, args)
	require.NoError(t, args.Check())

	_, args, err = parseTable(`sales revenue sum pivot region by "the month" of revenue`)
	require.NoError(t, err)
	require.Equal(t, RenderTableArgs{"sales", []TableColumn{{Column: "revenue", Total: TotalSum}}, &Pivot{"region", "the month", "revenue", nil}}, args)

	_, args, err = parseTable(`sales pivot region, "a, b" ,city by month of revenue`)
	require.NoError(t, err)
	require.Equal(t, RenderTableArgs{"sales", nil, &Pivot{"region", "month", "revenue", []string{"a, b", "city"}}}, args)
}

func TestAWrongTableIsRefusedWithItsFix(t *testing.T) {
	for source, want := range map[string]string{
		``:                            "Write /table DATASET",
		`t "open`:                     "Write /table DATASET",
		`t a b c`:                     "Write /table DATASET",
		`t pivot a by b`:              "Write /table DATASET",
		`t a b`:                       `"b" is not a format`,
		`t region revenue`:            "put a comma before it: region, revenue.",
		`t a money:EUR sum "b c" sum`: `put a comma before it: a money:EUR sum, "b c".`,
		`t a month b money`:           "put a comma before it: a month, b.",
		`t a avg`:                     "Write a mean.",
		`t a money AVERAGE as Usual`:  "Write a money mean.",
		`t a count`:                   "compute count in /sql or /js first",
		`t a number max`:              "compute max in /sql or /js first",
		`t a sum money`:               "Put the format before the total: a money sum.",
		`t a Money`:                   "small letters: a money.",
		`t a as`:                      "Write a label after as",
		`t a, a`:                      "listed twice",
		`t pivot a by a of c`:         "another for its columns",
		`t pivot a, a by b of c`:      "only once",
		`t d pivot a by b of c`:       `does not use the column "d"`,
		`t a sum pivot a by b of c`:   "only the value takes a total",
	} {
		_, args, err := parseTable(source)
		if err == nil {
			err = args.Check()
		}
		require.ErrorContains(t, err, want, source)
	}
}

func TestAnyQuotedNameReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := []string{`"`, ",", "#", " ", " as ", " pivot a by b of c", "sum", "\n", "é"}
	for range 1000 {
		name := "a"
		for range random.IntN(5) {
			name += pieces[random.IntN(len(pieces))]
		}
		quoted := `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
		_, args, err := parseTable("t " + quoted + " as " + quoted + " pivot r by " + quoted + " of v")
		require.NoError(t, err, name)
		require.Equal(t, RenderTableArgs{"t", []TableColumn{{Column: name, Label: name}}, &Pivot{"r", name, "v", nil}}, args)
	}
}
