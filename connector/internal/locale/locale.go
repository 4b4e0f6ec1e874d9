// Package locale writes numbers and dates where there is no browser. It follows the panel's values/locale.ts,
// from whose use of Intl extension/locales.mjs makes its table.
package locale

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Default is that of an environment which names none.
const Default = "en-US"

// Locale is how one writes them.
type Locale struct {
	Number, Percent Style
	Money           map[string]Style
	// Grouping is the fewest digits that are parted into groups, and the size of each group before the last.
	Grouping [2]int
	// Units have a pattern for one, and one for several.
	Units map[string][2]string
	Dates map[DateForm][12]string
}

// Style is the marks of a kind of number, for groups and for decimals, and then its patterns, plain and negative.
type Style [4]string

// DateForm is how much of a date is written.
type DateForm string

// These give Mar 9, 2025, Mar 2025 and March 2025.
const (
	Date      DateForm = "date"
	Month     DateForm = "month"
	FullMonth DateForm = "fullMonth"
)

// anyCurrency stands for the code of one that has no sign.
const anyCurrency = "ZZZ"

//go:embed locales.gen.json
var generated []byte

type table struct {
	Places  map[string]int
	Locales map[string]Locale
}

var known = sync.OnceValue(func() (all table) {
	if err := json.Unmarshal(generated, &all); err != nil {
		panic(err)
	}
	return all
})

// Names are those that an environment may have, in order.
func Names() []string { return slices.Sorted(maps.Keys(known().Locales)) }

// Named takes one of Names, or nothing for the Default.
func Named(name string) Locale { return known().Locales[cmp.Or(name, Default)] }

// Currency gives the style and the decimals of an amount. With no code, that has two and no sign.
func (l Locale) Currency(code string) (style Style, places int) {
	places, unusual := known().Places[code]
	if !unusual {
		places = 2
	}
	if code == "" {
		return l.Number, places
	}
	style = cmp.Or(l.Money[code], l.Money[anyCurrency])
	for i := range style {
		style[i] = strings.Replace(style[i], anyCurrency, code, 1)
	}
	return style, places
}

// Grouped gives a numeral with no sign its separators.
func (l Locale) Grouped(numeral string, style Style) string {
	whole, fraction, hasFraction := strings.Cut(numeral, ".")
	if len(whole) >= l.Grouping[0] {
		for end := len(whole) - 3; end > 0; end -= l.Grouping[1] {
			whole = whole[:end] + style.Group() + whole[end:]
		}
	}
	if hasFraction {
		return whole + style.Decimal() + fraction
	}
	return whole
}

// Group parts the thousands.
func (s Style) Group() string { return s[0] }

// Decimal comes before the fraction.
func (s Style) Decimal() string { return s[1] }

// Signed puts digits in their pattern. The sign is -, + or empty.
func (s Style) Signed(digits, sign string) string {
	pattern := s[3]
	switch sign {
	case "":
		pattern = s[2]
	case "+":
		pattern = strings.NewReplacer("-", "+", "−", "+").Replace(pattern)
	}
	return strings.Replace(pattern, "#", digits, 1)
}

// Count writes a numeral with its unit, which is second, minute, hour or day.
func (l Locale) Count(numeral, unit string) string {
	pattern := l.Units[unit][1]
	if numeral == "1" {
		pattern = l.Units[unit][0]
	}
	return strings.Replace(pattern, "#", l.Grouped(numeral, l.Number), 1)
}

// Date writes a day, or its month.
func (l Locale) Date(day time.Time, form DateForm) string {
	parts := strings.NewReplacer("{y}", fmt.Sprintf("%04d", day.Year()), "{d}", strconv.Itoa(day.Day()), "{dd}", day.Format("02"))
	return parts.Replace(l.Dates[form][day.Month()-1])
}
