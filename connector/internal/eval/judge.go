package eval

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"reckon/connector/internal/headless"
)

// Row is one of a right result, as tagged JSON.
type Row map[string]json.RawMessage

// cells leaves out those that there is nothing to show of.
func (r Row) cells() (cells []cell) {
	for _, column := range slices.Sorted(maps.Keys(r)) {
		if c := cellOf(r[column]); c.text != "" {
			cells = append(cells, c)
		}
	}
	return cells
}

// cell is a value of either side. Its number is nil if it is none.
type cell struct {
	text   string
	number *big.Rat
}

var (
	plainNumber = regexp.MustCompile(`^-?\d+(\.\d+)?([eE][-+]?\d{1,3})?$`)
	// A day or a month is the same whether or not it is spelt down to its first moment.
	firstMoment = regexp.MustCompile(`^(\d{4}-\d\d)(?:-01|(-\d\d))?(?:[T ]00:00:00(?:\.0+)?Z?)?$`)
)

func cellOf(value json.RawMessage) (c cell) {
	var tagged map[string]json.RawMessage
	if json.Unmarshal(value, &tagged) == nil && len(tagged) == 1 {
		return cellOf(slices.Collect(maps.Values(tagged))[0])
	}
	if json.Unmarshal(value, &c.text) != nil {
		c.text = string(value)
	}
	if c.text = firstMoment.ReplaceAllString(strings.TrimSpace(c.text), "$1$2"); plainNumber.MatchString(c.text) {
		c.number, _ = new(big.Rat).SetString(c.text)
	}
	return c
}

// equals rounds both to the places that the right one has, but to two at least.
// Past twelve digits, further places are only the noise of adding floats.
func (c cell) equals(shown *big.Rat) bool {
	places, exact := c.number.FloatPrec()
	whole := len(strings.TrimLeft(c.number.FloatString(0), "-0"))
	if !exact || whole+places > 12 {
		places, _ = c.rounded(12 - whole).FloatPrec()
	}
	places = max(places, 2)
	return c.rounded(places).Cmp(cell{number: shown}.rounded(places)) == 0
}

func (c cell) rounded(places int) *big.Rat {
	rounded, _ := new(big.Rat).SetString(c.number.FloatString(max(places, 2)))
	return rounded
}

// figure is something that an answer shows. A number has a reading for its value and for how it is written.
type figure struct {
	cell
	readings []*big.Rat
	cited    bool
}

func (f figure) is(right cell) bool {
	if right.number != nil {
		return slices.ContainsFunc(f.readings, right.equals)
	}
	return strings.EqualFold(f.text, right.text)
}

// line is a table's row, or a paragraph or item of the text.
type line struct {
	text    string
	figures []figure
}

func (l line) has(right cell) bool {
	return slices.ContainsFunc(l.figures, func(f figure) bool { return f.is(right) }) ||
		right.number == nil && naming(right.text).MatchString(l.text)
}

func naming(text string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|[^\pL\pN])` + regexp.QuoteMeta(text) + `(?:$|[^\pL\pN])`)
}

const month = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b`

var (
	dates = regexp.MustCompile(`\d{4}-\d\d(?:-\d\d)?|(?:\b\d\d?(?: ?[-–] ?| to | and ))?\b\d\d? ` + month + `(?: \d{4}\b)?|\b` +
		month + `(?: \d\d?\b,?)?(?: \d{4}\b)?`)
	// A name such as s2 or INV-17 is taken whole, so that its digits are no number.
	numerals = regexp.MustCompile(`\pL[\pL\d_-]*|([-−]?)\p{Sc}?(\d+(?:,\d{3})*(?:\.\d+)?)( ?%)?`)
)

// numbersIn reads those that are spelt out. A percentage is also its fraction.
func numbersIn(text string) (figures []figure) {
	for _, match := range numerals.FindAllStringSubmatch(dates.ReplaceAllString(text, " "), -1) {
		number, ok := new(big.Rat).SetString(strings.ReplaceAll(match[2], ",", ""))
		if !ok {
			continue
		}
		if match[1] != "" {
			number.Neg(number)
		}
		f := figure{cell: cell{match[0], number}, readings: []*big.Rat{number}}
		if match[3] != "" {
			f.readings = append(f.readings, hundredth(number))
		}
		figures = append(figures, f)
	}
	return figures
}

func hundredth(number *big.Rat) *big.Rat { return new(big.Rat).Quo(number, big.NewRat(100, 1)) }

// read takes no number from inside a right name, such as "Espresso, 1 kg".
func read(parts []headless.Part, names []*regexp.Regexp) (l line) {
	for i, part := range parts {
		l.text += part.Text + " "
		if part.Value == nil {
			for _, name := range names {
				part.Text = name.ReplaceAllString(part.Text, " ")
			}
			l.figures = append(l.figures, numbersIn(part.Text)...)
			continue
		}
		f := figure{cell: cellOf(part.Value), cited: true}
		if f.number != nil {
			f.readings = []*big.Rat{f.number}
			if i+1 < len(parts) && strings.HasPrefix(strings.TrimSpace(parts[i+1].Text), "%") {
				f.readings = append(f.readings, hundredth(f.number))
			}
		}
		// A snippet may have made "15.3%" or "$1,200" itself, but a name with a number in it is no number.
		if written := numbersIn(part.Text); len(written) == 1 && (f.number != nil || written[0].text == f.text) {
			f.text, f.readings = part.Text, append(f.readings, written[0].readings...)
		}
		l.figures = append(l.figures, f)
	}
	return l
}

// judge follows the rule in docs/definitions.md.
func judge(question string, right []Row, shown [][]headless.Part) (Verdict, string) {
	var cells []cell
	var names []*regexp.Regexp
	for _, row := range right {
		for _, c := range row.cells() {
			if cells = append(cells, c); c.number == nil {
				names = append(names, naming(c.text))
			}
		}
	}
	var whole line
	lines := make([]line, len(shown))
	for i, parts := range shown {
		lines[i] = read(parts, names)
		whole.text, whole.figures = whole.text+lines[i].text, append(whole.figures, lines[i].figures...)
	}
	if missing := slices.DeleteFunc(slices.Clone(cells), whole.has); len(missing) > 0 {
		return Wrong, "It does not show " + some(missing) + "."
	}
	onlyNames, asked := len(names) == len(cells), line{question, numbersIn(question)}
	var others []cell
	for _, f := range whole.figures {
		counts := f.readings != nil || onlyNames && f.text != ""
		isAsked := (!f.cited || f.readings == nil) && asked.has(f.cell)
		if counts && !isAsked && !slices.ContainsFunc(cells, f.is) {
			others = append(others, f.cell)
		}
	}
	if len(others) > 0 {
		return Unclear, "It shows what is right, but also " + some(others) + "."
	}
	if len(right) == 1 || len(cells) == len(right) {
		return Right, ""
	}
	for _, row := range right {
		own := row.cells()
		at := slices.IndexFunc(lines, func(l line) bool { return !slices.ContainsFunc(own, func(c cell) bool { return !l.has(c) }) })
		if at < 0 {
			return Unclear, "No row or line of its own has " + some(own) + " together."
		}
		lines = slices.Delete(lines, at, at+1)
	}
	return Right, ""
}

func some(cells []cell) string {
	const most = 5
	var texts []string
	for _, c := range cells[:min(len(cells), most)] {
		texts = append(texts, fmt.Sprintf("%.60s", c.text))
	}
	if len(cells) > most {
		texts = append(texts, fmt.Sprintf("and %d more", len(cells)-most))
	}
	return strings.Join(texts, ", ")
}
