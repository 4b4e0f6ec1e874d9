package period

import (
	"fmt"
	"regexp"
	"strings"

	"reckon/connector/internal/locale"
	"reckon/protocol"
)

// Placeholder finds {{period}} and {{previous_period}}.
var Placeholder = regexp.MustCompile(`\{\{ *(previous_)?period *\}\}`)

// WordsOf names a placed period, and the one before it, in a locale.
func WordsOf(placed protocol.Period, in string) protocol.PeriodWords {
	return protocol.PeriodWords{Period: SpanOf(placed).WordsAs(placed.Name, in), Previous: Previous(placed).WordsAs(placed.Name, in)}
}

// Fill puts the words in the place of each Placeholder.
func Fill(text string, words protocol.PeriodWords) string {
	return Placeholder.ReplaceAllStringFunc(text, func(placeholder string) string {
		if Placeholder.FindStringSubmatch(placeholder)[1] != "" {
			return words.Previous
		}
		return words.Period
	})
}

// Words are for a sentence of Reckon's own, which is in English.
func (s Span) Words() string { return s.WordsAs(protocol.PeriodCustom, "") }

// WordsAs are such as "March 2025", "Q2 2025" or "Mar 9, 2025", for days of or before a period with this name.
// A fiscal period says its months, since companies number them differently.
func (s Span) WordsAs(name protocol.PeriodName, in string) string {
	date, last := locale.Named(in).Date, s.Until.AddDate(0, 0, -1)
	months, first := s.wholeMonths(), int(s.From.Month())-1
	isQuarter, isEnglish := months == 3 && first%3 == 0, in == "" || strings.HasPrefix(in, "en-")
	switch {
	case months == 1:
		return date(s.From, locale.FullMonth)
	case months > 0 && name.IsFiscal(), isQuarter && !isEnglish:
		return date(s.From, locale.Month) + " – " + date(last, locale.Month)
	case isQuarter:
		return fmt.Sprintf("Q%d %d", first/3+1, s.From.Year())
	case months == 12 && first == 0:
		return s.From.Format("2006")
	case s.Days() == 1:
		return date(s.From, locale.Date)
	}
	return date(s.From, locale.Date) + " – " + date(last, locale.Date)
}
