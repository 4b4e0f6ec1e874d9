package period

import (
	"fmt"
	"regexp"

	"reckon/protocol"
)

// Placeholder finds {{period}} and {{previous_period}}.
var Placeholder = regexp.MustCompile(`\{\{ *(previous_)?period *\}\}`)

// WordsOf names a placed period, and the one before it.
func WordsOf(placed protocol.Period) protocol.PeriodWords {
	return protocol.PeriodWords{Period: SpanOf(placed).Words(), Previous: Previous(placed).Words()}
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

// Words are such as "March 2025", "Q2 2025" or "Mar 9, 2025".
func (s Span) Words() string {
	const layout = "Jan 2, 2006"
	switch months, first := s.wholeMonths(), int(s.From.Month())-1; {
	case months == 1:
		return s.From.Format("January 2006")
	case months == 3 && first%3 == 0:
		return fmt.Sprintf("Q%d %d", first/3+1, s.From.Year())
	case months == 12 && first == 0:
		return s.From.Format("2006")
	case s.Days() == 1:
		return s.From.Format(layout)
	}
	return s.From.Format(layout) + " – " + s.Until.AddDate(0, 0, -1).Format(layout)
}
