package reference

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"reckon/connector/internal/locale"
)

var (
	// numberOrName takes a name such as s2 or INV-17 whole, so that its digits are no number. The panel's document/numbers.ts has the same.
	numberOrName = regexp.MustCompile(`[A-Za-z_][\w-]*|((?:\d{1,3}(?:[ \x{a0}\x{202f}'’]\d{3}\b)+|\d+)(?:[.,:/-]\d+)*(?:%|[A-Za-z]*))`)
	// notProse is code, the numbering of a list or a heading, or a definition that is offered.
	notProse    = regexp.MustCompile("(?m)(?s:```.*?```)|`[^`\n]*`|^[ \t>#*-]*\\d+[.)] |^[ \t]*/remember .*")
	anyNumber   = regexp.MustCompile(`\d+(?:\.\d+)?`)
	withCommas  = regexp.MustCompile(`\d{1,3}(?:,\d{3})+\b(?:\.\d+)?|\d+(?:\.\d+)?`)
	idlePadding = regexp.MustCompile(`^0+\B|\.0+$`)
	// A run is digits with what may stand inside one number. It is one if it has a shape, with a decimal point or a decimal comma.
	run        = regexp.MustCompile(`\d+(?:[., \x{a0}\x{202f}'’]\d+)*`)
	pointShape = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?:[,_]\d{2,3})*[,_]\d{3})(?:\.(\d+))?$`)
	commaShape = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?:[._]\d{3})+)(?:,(\d+))?$`)
	digitRun   = regexp.MustCompile(`\d+`)
)

// Known are the texts from which an answer may take a number. People wrote the Words, perhaps in their locale's way.
type Known struct{ Words, Code []string }

// OwnNumbers are those that a text's prose spells out, as written, and that none of the known texts has.
// A date or a time is known if each of its parts is.
func OwnNumbers(text, in string, known Known) (own []string) {
	seen, style := map[string]bool{}, locale.Named(in).Number
	note := func(numbers []string) {
		for _, number := range numbers {
			seen[plainNumber(number)] = true
		}
	}
	for _, source := range slices.Concat(known.Words, known.Code) {
		// In code, 100,200 may be two numbers.
		note(slices.Concat(anyNumber.FindAllString(source, -1), withCommas.FindAllString(source, -1)))
	}
	for _, source := range known.Words {
		for _, token := range numberOrName.FindAllStringSubmatch(source, -1) {
			note(readNumbers(token[1], style))
		}
	}
	isNew := func(part string) bool { return !seen[plainNumber(part)] }
	blanked := []byte(text)
	for _, r := range Find(text) {
		copy(blanked[r.Start:], strings.Repeat(" ", r.End-r.Start))
	}
	replaceNumbers(string(blanked), func(number string) string {
		if slices.ContainsFunc(readNumbers(number, style), isNew) {
			own = withNames(own, number)
		}
		return number
	})
	return own
}

// readNumbers gives those that a reader takes some digits for. 1.234,5 and 1,234.5 read the same everywhere,
// 1.234 goes by the locale, and 1.11.2026 is three.
func readNumbers(token string, style locale.Style) (numbers []string) {
	shapes := []*regexp.Regexp{pointShape, commaShape}
	if style.Decimal() == "," {
		slices.Reverse(shapes)
	}
	gaps := []string{"\u00a0", "_", "\u202f", "_", "'", "_", "’", "_"}
	if strings.TrimSpace(style.Group()) == "" {
		gaps = append(gaps, " ", "_")
	}
	for _, written := range strings.Fields(strings.NewReplacer(gaps...).Replace(strings.Join(run.FindAllString(token, -1), "\n"))) {
		if at := slices.IndexFunc(shapes, func(shape *regexp.Regexp) bool { return shape.MatchString(written) }); at >= 0 {
			parts := shapes[at].FindStringSubmatch(written)
			numbers = append(numbers, strings.Join(digitRun.FindAllString(parts[1], -1), "")+"."+cmp.Or(parts[2], "0"))
		} else {
			numbers = append(numbers, digitRun.FindAllString(written, -1)...)
		}
	}
	return numbers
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
