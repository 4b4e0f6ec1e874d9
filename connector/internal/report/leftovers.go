package report

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"reckon/connector/internal/period"
	"reckon/protocol"
)

// leftovers finds text that spells the days a recipe was written for, or those before them. That is
// a guess, so it only advises the owner, and has a run for other days refused until they have looked.
type leftovers struct {
	days protocol.Period
	// name is that of the recipe's period, if it has one.
	name   protocol.PeriodName
	locale string
	// near marks the months of those days and of the period before, from 1 to 12.
	near [13]bool
}

func leftoversOf(days protocol.Period, name protocol.PeriodName, locale string) leftovers {
	l, span := leftovers{days: days, name: name, locale: locale}, period.SpanOf(days)
	for day, count := period.Previous(days).From, 0; day.Before(span.Until) && count < 366; day, count = day.AddDate(0, 0, 1), count+1 {
		l.near[day.Month()] = true
	}
	return l
}

// monthNames has each month's, in English, German, Dutch, French, Spanish, Italian and Portuguese.
var monthNames = [13]string{
	1: "january januar januari janvier enero gennaio janeiro", "february februar februari février febrero febbraio fevereiro",
	"march märz maart mars marzo março", "april avril abril aprile", "may mai mei mayo maggio maio",
	"june juni juin junio giugno junho", "july juli juillet julio luglio julho", "august augustus août agosto",
	"september septembre septiembre settembre setembro", "october oktober octobre octubre ottobre outubro",
	"november novembre noviembre novembro", "december dezember décembre diciembre dicembre dezembro",
}

var (
	// Short names, and May, are other words too unless they have a capital or quotes.
	namedPattern = longest(`((?i:` + strings.Replace(strings.Join(strings.Fields(strings.Join(monthNames[:], " ")), "|"), "|may|", "|", 1) +
		`)|May|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|[Qq][1-4]|(?i:(?:first|second|third|fourth) quarter))(?:,? \d{4})?|` +
		`['"]((?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))['"]`)
	hanMonthPattern = regexp.MustCompile(`[\d一二三四五六七八九十]{1,2}[月월]`)
	isoPattern      = regexp.MustCompile(`'\d{4}-\d\d-\d\d'|"\d{4}-\d\d-\d\d"|\d{4}-\d\d(?:-\d\d)?`)
	digitsPattern   = regexp.MustCompile(`\d+`)
	// partPattern is a part of a date compared with a number, as in month = 3 or strftime('%m', at) = '03'.
	partPattern = regexp.MustCompile(`(?i)(?:month|\b(?:mon?|mth|qtr)\b|quarter|week|period|%[mw]|'mm')[^\n=<>]{0,40}?` +
		`(?:[=<>!]+|\bin *\(|\bbetween) *['"]?(\d{1,2})\b['"]?|['"]-?(0[1-9])-?['"]`)
	// countPattern is a number that is divided by, or given a name, as in total / 31 or days = 31.
	countPattern = regexp.MustCompile(`(/ *|(?i:days?)\w* *[=:] *)(\d+)\b`)
	// dayBefore and dayAfter make a month's name part of one date, as in March 1 and 1st of March.
	dayBefore = regexp.MustCompile(`\d(?:\.|st|nd|rd|th)?(?: of| de)? ?$`)
	dayAfter  = regexp.MustCompile(`^\.? ?\d`)
)

func longest(pattern string) *regexp.Regexp {
	compiled := regexp.MustCompile(pattern)
	compiled.Longest()
	return compiled
}

// find returns places in the field's text, in order.
func (l leftovers) find(f field) (places [][]int) {
	add := func(pattern *regexp.Regexp, counts func(match []string, at []int) bool) {
		for _, at := range pattern.FindAllStringSubmatchIndex(f.text, -1) {
			match := make([]string, len(at)/2)
			for i := range match {
				match[i] = f.text[max(0, at[2*i]):max(0, at[2*i+1])]
			}
			if counts(match, at) {
				places = append(places, at[:2])
			}
		}
	}
	add(namedPattern, func(match []string, at []int) bool { return !insideWord(f.text, at) && l.isNear(match[1]+match[2]) })
	add(hanMonthPattern, func([]string, []int) bool { return true })
	add(isoPattern, func(match []string, _ []int) bool { return l.spellsTime(strings.Trim(match[0], `'"`)[:4]) })
	add(digitsPattern, func(match []string, _ []int) bool { return l.spellsTime(match[0]) })
	if f.isProse() && l.name != "" && l.name != protocol.PeriodCustom {
		add(regexp.MustCompile(`(?i)\b`+strings.ReplaceAll(regexp.QuoteMeta(string(l.name)), "_", " ")+`\b`), func([]string, []int) bool { return true })
	}
	if days := period.SpanOf(l.days).Days(); !f.isProse() {
		add(partPattern, func(match []string, _ []int) bool { return l.isPart(strings.ToLower(match[0]), match[1]+match[2]) })
		add(countPattern, func(match []string, _ []int) bool { return days > 1 && match[2] == strconv.Itoa(days) })
	}
	slices.SortFunc(places, func(a, b []int) int { return cmp.Or(a[0]-b[0], b[1]-a[1]) })
	return places
}

// isNear takes the name of a month or of a quarter.
func (l leftovers) isNear(name string) bool {
	name = strings.ToLower(name)
	for month := 1; month <= 12; month++ {
		quarter := (month - 1) / 3
		names := append(strings.Fields(monthNames[month]), "q"+strconv.Itoa(quarter+1), []string{"first", "second", "third", "fourth"}[quarter]+" quarter")
		if l.near[month] && slices.ContainsFunc(names, func(whole string) bool { return whole == name || whole == names[0] && strings.HasPrefix(whole, name) }) {
			return true
		}
	}
	return false
}

// isPart says whether the number in a partPattern could be that of a month, a quarter or a week that is near.
func (l leftovers) isPart(text, digits string) bool {
	number, _ := strconv.Atoi(digits)
	if strings.Contains(text, "month()") {
		number++ // JavaScript's January is 0
	}
	switch {
	case strings.Contains(text, "week"), strings.Contains(text, "%w"):
		return number > 0
	case strings.Contains(text, "quarter"), strings.Contains(text, "qtr"):
		return l.isNear("q" + strconv.Itoa(number))
	}
	return number <= 12 && l.near[number]
}

// insideWord takes _ and a capital for the start of a word, as names in code do.
func insideWord(text string, at []int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at[0]])
	first, _ := utf8.DecodeRuneInString(text[at[0]:])
	after, _ := utf8.DecodeRuneInString(text[at[1]:])
	return unicode.IsLetter(before) && (unicode.IsUpper(before) || !unicode.IsUpper(first)) || unicode.IsLower(after)
}

// spellsTime knows a year, 202503, 20250301 and a Unix time, from two years before the days to one after.
func (l leftovers) spellsTime(digits string) bool {
	var year int
	switch len(digits) {
	case 4, 6, 8:
		year, _ = strconv.Atoi(digits[:4])
	case 10, 13:
		seconds, _ := strconv.ParseInt(digits[:10], 10, 64)
		year = time.Unix(seconds, 0).UTC().Year()
	}
	span := period.SpanOf(l.days)
	return year >= span.From.Year()-2 && year <= span.Until.Year()+1
}

// suggest gives what would say the same as the text at a place for any period, if something plainly would.
func (l leftovers) suggest(f field, at []int) string {
	text, words := f.text[at[0]:at[1]], period.WordsOf(l.days, l.locale)
	says := func(words string) bool {
		return words == text || strings.HasPrefix(words, text+" ") && len(strings.Fields(words)) == 2
	}
	switch count := countPattern.FindStringSubmatch(text); {
	case l.name == "", f.isProse() && (dayBefore.MatchString(f.text[max(0, at[0]-10):at[0]]) || dayAfter.MatchString(f.text[at[1]:])):
	case f.isProse() && (says(words.Period) || namesPeriod(text, l.name)):
		return "{{period}}"
	case f.isProse() && says(words.Previous):
		return "{{previous_period}}"
	case f.name == protocol.FieldCode && count != nil && !strings.HasPrefix(f.text[at[1]:], "."):
		return count[1] + "params.days"
	case f.name == protocol.FieldCode:
		values := period.Values(l.days)
		for _, name := range append(slices.Clone(period.Bounds), "previous_from") {
			if text == `"`+values[name]+`"` || text == `'`+values[name]+`'` {
				return "params." + name
			}
		}
	}
	return ""
}

// namesPeriod says that text is such as "Last month", for last_month.
func namesPeriod(text string, name protocol.PeriodName) bool {
	return strings.EqualFold(text, strings.ReplaceAll(string(name), "_", " "))
}
