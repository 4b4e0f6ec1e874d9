package reference

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Condition compares a part of a step's value with a constant or another part, as in s2.late > 0.
type Condition struct {
	left, right operand
	operator    string
}

// operand is a reference or, when that has no step, a constant.
type operand struct {
	Reference
	constant value
}

// operators say whether they hold when the left is less than, equal to and greater than the right.
var operators = map[string][3]bool{
	"<": {true, false, false}, "<=": {true, true, false}, "≤": {true, true, false},
	">": {false, false, true}, ">=": {false, true, true}, "≥": {false, true, true},
	"=": {false, true, false}, "==": {false, true, false}, "===": {false, true, false},
	"!=": {true, false, true}, "!==": {true, false, true}, "<>": {true, false, true}, "≠": {true, false, true},
}

var (
	comparisonPattern = regexp.MustCompile(`^((?:` + quoted + `|'[^']*'|[^"'<>=!≤≥≠])*)([<>=!≤≥≠]+)(.*)$`)
	citedPattern      = regexp.MustCompile(`^(?:\{\{ *([sS]\d.*?) *\}\}|([sS]\d.*))$`)
	stepPattern       = regexp.MustCompile(`^s\d+`)
	textPattern       = regexp.MustCompile(`^(?:'([^']*)'|“([^”]*)”|‘([^’]*)’)$`)
	constantPattern   = regexp.MustCompile(`^[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,3})?$`)
)

// ParseCondition reads one comparison. A reference alone must be true.
func ParseCondition(text string) (c Condition, err error) {
	if utf8.RuneCountInString(text) > maxLength || Harmless(text, "\t") != text {
		return c, fmt.Errorf("a condition is one line of at most %d characters", maxLength)
	}
	parts := comparisonPattern.FindStringSubmatch(text)
	if parts == nil {
		parts = []string{text, text, "=", "true"}
	}
	c.operator = parts[2]
	if _, known := operators[c.operator]; !known {
		return c, fmt.Errorf("%.10s is no comparison; use >, >=, <, <=, = or !=", c.operator)
	}
	if c.left, err = parseOperand(trim(parts[1])); err != nil {
		return c, err
	}
	if c.right, err = parseOperand(trim(parts[3])); err != nil {
		return c, err
	}
	if len(c.Steps()) == 0 {
		return c, errors.New("a condition must read a step, as in s2.late > 0")
	}
	for _, side := range []operand{c.left, c.right} {
		if side.Step == "" && side.constant.kind != kindNumber && c.orders() {
			return c, fmt.Errorf("%s compares numbers, and %s is not one; write a number without quotes", c.operator, side.Text)
		}
	}
	return c, nil
}

func parseOperand(text string) (operand, error) {
	o := operand{Reference: Reference{Text: text}}
	if cited := citedPattern.FindStringSubmatch(text); cited != nil {
		o.Text = "s" + (cited[1] + cited[2])[1:]
		o.Step = stepPattern.FindString(o.Text)
		if o.Path, o.Format, o.Err = parse(o.Text[len(o.Step):]); o.Err != nil || o.Format != "" {
			return o, fmt.Errorf("%.80s is more than a step's value, such as s2.late or s1.rows[0].total; "+
				"a condition is one comparison with no format, so compute anything else in a step", text)
		}
		return o, nil
	}
	switch words, lower := textPattern.FindStringSubmatch(text), strings.ToLower(text); {
	case text == "":
		return o, errors.New("a comparison needs a value on each side, as in s2.late > 0")
	case constantPattern.MatchString(text):
		o.constant = value{kind: kindNumber, text: text}
	case lower == "true", lower == "false":
		o.constant = decode(json.RawMessage(lower))
	case words != nil:
		o.constant = value{kind: kindString, text: strings.Join(words[1:], "")}
	case text[0] == '"' && json.Valid([]byte(text)):
		o.constant = decode(json.RawMessage(text))
	default:
		return o, fmt.Errorf("%.80s is not a step's value (s2.late), a plain number (1500.25, with no commas or units), true, false, or text in quotes; "+
			"a condition is one comparison, so compute anything else in a step", text)
	}
	return o, nil
}

// orders says that the operator tells less from greater.
func (c Condition) orders() bool { return operators[c.operator][0] != operators[c.operator][2] }

// Steps are those that it reads.
func (c Condition) Steps() (steps []string) {
	for _, side := range []operand{c.left, c.right} {
		if side.Step != "" {
			steps = append(steps, side.Step)
		}
	}
	return steps
}

// relations word the operators, by what they hold for.
var relations = map[[3]bool]string{
	operators["<"]: "below", operators["<="]: "at most", operators[">"]: "above", operators[">="]: "at least",
	operators["="]: "exactly", operators["!="]: "not",
}

// Limit gives the figure that is compared with a number, and how, as in "below". The relation is empty for any other condition.
func (c Condition) Limit() (figure Reference, relation string) {
	if c.right.Step != "" || c.right.constant.kind != kindNumber {
		return figure, ""
	}
	return c.left.Reference, relations[operators[c.operator]]
}

// EmptyError names a value that is null, NaN or infinite, and so is neither above nor below anything.
type EmptyError string

func (e EmptyError) Error() string { return string(e) + " is empty" }

// Holds compares exactly. What cannot be compared is an error, which quotes no value.
// Found spells out the values that were read, as in "s2.late is 3".
func (c Condition) Holds(read func(Reference) (json.RawMessage, error)) (holds bool, found string, _ error) {
	var values [2]value
	var said []string
	for i, side := range []operand{c.left, c.right} {
		if values[i] = side.constant; side.Step == "" {
			continue
		}
		part, err := read(side.Reference)
		if err != nil {
			return false, "", err
		}
		if values[i] = decode(part); values[i].kind == kindBlank {
			return false, "", EmptyError(side.Text)
		}
		said = append(said, side.Text+" is "+values[i].text)
	}
	order, comparable := compare(values[0], values[1], c.orders())
	if !comparable {
		return false, "", fmt.Errorf("%s is %s and %s is %s, which %s cannot compare", c.left.Text, values[0].noun(), c.right.Text, values[1].noun(), c.operator)
	}
	return operators[c.operator][order+1], strings.Join(said, ", and "), nil
}

// compare orders only numbers. Two texts are equal letter for letter, even if both spell numbers.
func compare(a, b value, ordered bool) (order int, comparable bool) {
	x, y := a.exact(), b.exact()
	p, aIsTruth := a.truth()
	q, bIsTruth := b.truth()
	switch {
	case !ordered && a.kind == kindString && b.kind == kindString:
		return strings.Compare(a.text, b.text), true
	case x != nil && y != nil:
		return x.Cmp(y), true
	case !ordered && aIsTruth && bIsTruth:
		return strings.Compare(strconv.FormatBool(p), strconv.FormatBool(q)), true
	}
	return 0, false
}

// exact is the number that v reads as, or nil.
func (v value) exact() *big.Rat {
	if !v.isNumber() && (v.kind != kindNumber || !constantPattern.MatchString(v.text)) {
		return nil
	}
	number, _ := new(big.Rat).SetString(v.text)
	return number
}

func (v value) truth() (truth, isOne bool) {
	word, wanted := byTruth(v, "true/false")
	return word.text == "true", wanted == "" && v.kind != kindBlank
}

func (v value) noun() string {
	_, isTruth := v.truth()
	switch {
	case v.kind == kindNumber:
		return "a number"
	case v.kind == kindString:
		return "text"
	case v.kind == kindList:
		return "a list (its size is .length)"
	case isTruth:
		return "true or false"
	}
	return "an object, a date or undefined"
}
