package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/period"
	"reckon/protocol"
)

// dateLiteral is a string in a query that is a date.
type dateLiteral struct {
	step *protocol.RecipeStep
	// start and end include the type in DATE '2025-03-01'.
	start, end int
	value      string
	cast       string
	// role is the period's name that can stand in for it, if any.
	role string
}

// suggestDates puts the period's names in the place of the dates in a recipe's queries, if they all bound one range.
func suggestDates(recipe protocol.Recipe, tokensOf tokenizer, today time.Time, calendar protocol.Calendar) *protocol.DateSuggestion {
	var literals []dateLiteral
	for _, step := range stepsOf(recipe.Blocks) {
		if step.Tool == protocol.ToolQuery && !onlyUnbinds(step) {
			literals = append(literals, findDates(step, tokensOf(step.Args.Environment, step.Args.SQL))...)
		}
	}
	days, ok := spanOf(literals)
	if !ok {
		return nil
	}
	written, _ := period.Place(days.As(protocol.PeriodCustom), today, calendar)
	suggestion := &protocol.DateSuggestion{Period: days.Named(today, calendar), WrittenFor: written, SQL: map[string]string{}}
	for _, literal := range slices.Backward(literals) {
		sql := cmp.Or(suggestion.SQL[literal.step.ID], literal.step.Args.SQL)
		suggestion.SQL[literal.step.ID] = sql[:literal.start] + literal.parameter() + sql[literal.end:]
	}
	return suggestion
}

// isDay leaves out 9999-12-31, which stands for "never".
func isDay(text string) bool {
	day, err := time.Parse(time.DateOnly, text)
	return err == nil && day.Year() < 9999
}

func findDates(step *protocol.RecipeStep, tokens []guard.Token) []dateLiteral {
	var found []dateLiteral
	for i, token := range tokens {
		if token.Kind != guard.String || !isDay(token.Value) {
			continue
		}
		literal := dateLiteral{step: step, start: token.Start, end: token.End, value: token.Value}
		first := i
		switch before := spell(tokens[max(0, i-1):i]); before {
		case "date", "timestamp", "timestamptz":
			first--
			literal.start, literal.cast = tokens[first].Start, before
		case "zone":
			// TIMESTAMP WITH TIME ZONE '…' takes no parameter.
			continue
		}
		if !arithmetic.MatchString(spell(tokens[i+1 : min(len(tokens), i+5)])) {
			literal.role = roleAfter(spell(tokens[max(0, first-8):first]))
		}
		found = append(found, literal)
	}
	return found
}

// spell writes tokens with a space between them, and each string as ?.
func spell(tokens []guard.Token) string {
	words := make([]string, len(tokens))
	for i, token := range tokens {
		words[i] = strings.ToLower(token.Text)
		if token.Kind == guard.String {
			words[i] = "?"
		}
	}
	return strings.Join(words, " ")
}

// arithmetic follows a date that is not itself the bound, as in '2025-03-01'::date + 7.
var arithmetic = regexp.MustCompile(`^(:: \w+ |as \w+ \) |\) )?[-+]|^, \?`)

var rolePatterns = map[string]*regexp.Regexp{
	period.From:  regexp.MustCompile(`(> =|between)( (date|cast) \()?$`),
	period.Until: regexp.MustCompile(`<( (date|cast) \()?$`),
	period.To:    regexp.MustCompile(`(< =|between (\w+ )?(\( )?\?( :: \w+| \))? and)( (date|cast) \()?$`),
}

func roleAfter(before string) string {
	for role, pattern := range rolePatterns {
		if pattern.MatchString(before) {
			return role
		}
	}
	return ""
}

// spanOf finds the one period that all the dates bound, with both of its ends.
func spanOf(literals []dateLiteral) (period.Span, bool) {
	var days period.Span
	for _, literal := range literals {
		day, _ := time.Parse(time.DateOnly, literal.value)
		switch literal.role {
		case period.From:
			days.From = day
		case period.Until:
			days.Until = day
		case period.To:
			days.Until = day.AddDate(0, 0, 1)
		}
	}
	bound := period.Values(days.As(protocol.PeriodCustom))
	agree := !slices.ContainsFunc(literals, func(l dateLiteral) bool { return bound[l.role] != l.value })
	return days, agree && !days.From.IsZero() && days.From.Before(days.Until) && days.Until.Year() <= 9999
}

func (l dateLiteral) parameter() string {
	if l.cast == "" {
		return ":" + l.role
	}
	return "CAST(:" + l.role + " AS " + strings.ToUpper(l.cast) + ")"
}
