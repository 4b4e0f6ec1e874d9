package protocol

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// ToolRenderCards shows one row as cards.
const ToolRenderCards Tool = "render_cards"

// MaxCards bounds the cards of one step.
const MaxCards = 24

// RenderCardsArgs are its arguments.
type RenderCardsArgs struct {
	Dataset string        `json:"dataset" jsonschema:"A dataset of one row."`
	Columns []TableColumn `json:"columns,omitempty" without:"total" jsonschema:"A card for each; all of them if left out."`
}

// Better says which way a card's figure should move.
type Better string

// With neither, a change is not judged.
const (
	BetterHigher Better = "higher"
	BetterLower  Better = "lower"
)

// RenderCards declares the tool.
var RenderCards = declare[RenderCardsArgs](Declaration{
	Name: ToolRenderCards, Noun: "Cards", Runs: InBrowser, Yields: YieldsDisplay,
	Command: &Command{
		Name: "/cards", Purpose: "Show one row as cards", Syntax: "/cards dataset [column [format] [vs column] [higher|lower] [as label], …]",
		Example: "Such as /cards totals revenue higher, refunds money vs refunds_before lower", Parse: parseCards,
	},
	Describe: func(Setting) string {
		return "Show one row's figures as large cards. After a measure with compare, each card shows its change."
	},
})

// Title is the same for any, since each card has its own.
func (RenderCardsArgs) Title() string { return "Key figures" }

// Check leaves it to the browser whether the columns exist.
func (a RenderCardsArgs) Check() error {
	if len(a.Columns) > MaxCards {
		return fmt.Errorf("one step shows at most %d cards; split it", MaxCards)
	}
	for i, c := range a.Columns {
		switch {
		case c.Column == "":
			return errors.New("each card needs its column")
		case slices.ContainsFunc(a.Columns[:i], func(other TableColumn) bool { return other.Column == c.Column }):
			return fmt.Errorf("the column %.80q is listed twice", c.Column)
		case c.Total != "":
			return errors.New("a card takes no total; compute the total first, as one row")
		case c.Better != "" && c.Better != BetterHigher && c.Better != BetterLower:
			return fmt.Errorf("%.80q does not say which way is better; use higher or lower", c.Better)
		}
		if err := c.Format.Check(); err != nil {
			return err
		}
	}
	return checkDataset(a.Dataset)
}

var (
	cardsSyntax = regexp.MustCompile(`(?s)^([^\s#]+)((?:"[^"]*"|[^"#])*)(?:#(.*))?$`)
	cardSyntax  = regexp.MustCompile(`(?is)^` + typedName + `(?:\s+([\w:]+))??(?:\s+vs\s+` + typedName + `)?` +
		`(?:\s+(higher|lower))?(?:\s+as\s+(.+))?$`)
)

const cardsUsage = "Write /cards DATASET, and then any columns with commas between. Each may have, in this order, a format, " +
	"vs and the column to compare with, higher or lower for which is better, and a label: refunds money vs refunds_before lower as Refunds."

func parseCards(source string) (title string, _ Arguments, _ error) {
	whole := cardsSyntax.FindStringSubmatch(source)
	if whole == nil {
		return "", nil, Problemf(ProblemInvalid, "%s", cardsUsage)
	}
	args := RenderCardsArgs{Dataset: whole[1]}
	for _, item := range columnItem.FindAllString(whole[2], -1) {
		if item = strings.TrimSpace(item); item == "" {
			continue
		}
		words := cardSyntax.FindStringSubmatch(item)
		if words == nil || Format(words[2]).Check() != nil {
			return "", nil, Problemf(ProblemInvalid, "%.80q is not a card. %s", item, cardsUsage)
		}
		args.Columns = append(args.Columns, TableColumn{
			Column: unquoted(words[1]), Format: Format(words[2]), Previous: unquoted(words[3]),
			Better: Better(strings.ToLower(words[4])), Label: unquoted(words[5]),
		})
	}
	return whole[3], args, nil
}
