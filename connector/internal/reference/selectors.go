package reference

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"reckon/protocol"
)

// A selector stands where a format would. It picks a word by the value, or some of a list.
type selector struct {
	// argument matches what may follow the name, and usage says so in words.
	argument *regexp.Regexp
	usage    string
	// pick returns what to show, or else what v should have been.
	pick func(v value, argument string) (picked value, wanted string)
}

const word = `[^/|"]*[^/|"\t\p{Zs}][^/|"]*`

// selectors are by name. Each has cases in protocol/testdata/references.json.
var selectors = map[string]selector{
	"first":   {regexp.MustCompile(`^:(?:[1-9]\d?|1\d\d|200)$`), "first takes from 1 to 200 rows, as in first:5", firstItems},
	"choices": {regexp.MustCompile(`^$`), "choices takes no argument", choices},
	"sign":    {regexp.MustCompile(`^:` + word + `/` + word + `/` + word + `$`), "sign takes words for above, below and exactly 0, as in sign:rose/fell/held steady", bySign},
	"if":      {regexp.MustCompile(`^:` + word + `/` + word + `$`), "if takes words for true and false, as in if:met/missed", byTruth},
}

// checkSuffix checks what follows a reference's bar.
func checkSuffix(suffix string) error {
	name, _, _ := strings.Cut(suffix, ":")
	known, isSelector := selectors[name]
	switch {
	case suffix == "":
		return errors.New("a format must follow the bar")
	case !isSelector:
		return protocol.Format(suffix).Check()
	case !known.argument.MatchString(suffix[len(name):]):
		return errors.New(known.usage)
	}
	return nil
}

func (r Reference) selects() bool {
	name, _, _ := strings.Cut(r.Format, ":")
	_, isSelector := selectors[name]
	return isSelector
}

func firstItems(v value, argument string) (value, string) {
	if v.kind != kindList {
		return v, "a list"
	}
	count, _ := strconv.Atoi(argument)
	v.items = v.items[:min(len(v.items), count)]
	return v, ""
}

// choices are always a table, even of plain values. Only the panel lets a user pick from it.
func choices(v value, _ string) (value, string) {
	if v.kind != kindList {
		return v, "a list"
	}
	for i, item := range v.items {
		if decode(item).kind != kindObject {
			v.items[i] = fmt.Appendf(nil, `{"value":%s}`, item)
		}
	}
	return v, ""
}

func bySign(v value, argument string) (value, string) {
	digits, _, _ := strings.Cut(strings.ToLower(v.text), "e")
	switch {
	case v.kind == kindBlank:
		return v, ""
	case !v.isNumber():
		return v, "a number"
	case !strings.ContainsAny(digits, "123456789"):
		return asWord(v, argument, 2), ""
	case digits[0] == '-':
		return asWord(v, argument, 1), ""
	}
	return asWord(v, argument, 0), ""
}

// byTruth also takes 1 and 0, which are MySQL's and SQLite's true and false.
func byTruth(v value, argument string) (value, string) {
	switch {
	case v.kind == kindBlank:
		return v, ""
	case string(v.raw) == "true", v.kind == kindNumber && v.text == "1":
		return asWord(v, argument, 0), ""
	case string(v.raw) == "false", v.kind == kindNumber && v.text == "0":
		return asWord(v, argument, 1), ""
	}
	return v, "true or false"
}

// asWord is v, shown as the nth of the argument's words.
func asWord(v value, argument string, n int) value {
	return value{raw: v.raw, text: trim(strings.Split(argument, "/")[n])}
}

// sampleFor stands in for the rows of a result too large to have them, when r asks for no more than its sample has.
func (r Reference) sampleFor(result value) (value, bool) {
	_, isResult := result.child("row_count")
	sample, hasSample := result.child("sample")
	if !isResult || !hasSample || r.Path[0] != "rows" {
		return value{}, false
	}
	if len(r.Path) > 1 {
		index, isIndex := r.Path[1].(int)
		return sample, isIndex && index < len(sample.items)
	}
	var count int
	_, err := fmt.Sscanf(r.Format, "first:%d", &count)
	return sample, err == nil && len(sample.items) >= count
}
