package reference

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// numberOrName takes a name such as s2 or INV-17 whole, so that its digits are no number. The panel's document/numbers.ts has the same.
	numberOrName = regexp.MustCompile(`[A-Za-z_][\w-]*|(\d+(?:[.,:/-]\d+)*(?:%|[A-Za-z]*))`)
	// notProse is code, the numbering of a list or a heading, or a definition that is offered.
	notProse    = regexp.MustCompile("(?m)(?s:```.*?```)|`[^`\n]*`|^[ \t>#*-]*\\d+[.)] |^[ \t]*/remember .*")
	anyNumber   = regexp.MustCompile(`\d+(?:\.\d+)?`)
	withCommas  = regexp.MustCompile(`\d{1,3}(?:,\d{3})+\b(?:\.\d+)?|\d+(?:\.\d+)?`)
	idlePadding = regexp.MustCompile(`^0+\B|\.0+$`)
)

// OwnNumbers are those that a text's prose spells out, as written, and that none of the known texts has.
// A date or a time is known if each of its parts is.
func OwnNumbers(text string, known ...string) (own []string) {
	seen := map[string]bool{}
	for _, source := range known {
		// In code, 100,200 may be two numbers.
		for _, number := range slices.Concat(anyNumber.FindAllString(source, -1), withCommas.FindAllString(source, -1)) {
			seen[plainNumber(number)] = true
		}
	}
	isNew := func(part string) bool { return !seen[plainNumber(part)] }
	blanked := []byte(text)
	for _, r := range Find(text) {
		copy(blanked[r.Start:], strings.Repeat(" ", r.End-r.Start))
	}
	replaceNumbers(string(blanked), func(number string) string {
		if slices.ContainsFunc(withCommas.FindAllString(number, -1), isNew) {
			own = withNames(own, number)
		}
		return number
	})
	return own
}

// replaceNumbers changes each number of some prose that has no references.
func replaceNumbers(text string, change func(string) string) string {
	masked := notProse.ReplaceAllStringFunc(text, func(part string) string { return strings.Repeat(" ", len(part)) })
	var out strings.Builder
	end := 0
	for _, at := range numberOrName.FindAllStringSubmatchIndex(masked, -1) {
		if at[2] >= 0 {
			out.WriteString(text[end:at[2]] + change(text[at[2]:at[3]]))
			end = at[3]
		}
	}
	return out.String() + text[end:]
}

// plainNumber is the same for 1,200.50 and 01200.5.
func plainNumber(number string) string {
	number = idlePadding.ReplaceAllString(strings.ReplaceAll(number, ",", ""), "")
	if strings.Contains(number, ".") {
		return strings.TrimRight(number, "0")
	}
	return number
}
