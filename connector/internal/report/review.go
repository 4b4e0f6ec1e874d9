package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/reference"
	"reckon/protocol"
)

const (
	// maxFieldFlags bounds a review. Once these are dealt with, the next ones show.
	maxFieldFlags = 50
	contextBytes  = 40
)

// field is one text of a recipe.
type field struct {
	// block counts from 1, and is 0 for the title.
	block int
	name  protocol.Field
	text  string
	keep  []string
	// ownPeriod is set if its step does not follow the report's.
	ownPeriod bool
}

func (f field) isProse() bool { return f.name == protocol.FieldTitle || f.name == protocol.FieldText }

func fieldsOf(recipe protocol.Recipe) []field {
	fields := []field{{0, protocol.FieldTitle, recipe.Title, recipe.Keep, false}}
	for i, block := range recipe.Blocks {
		add := func(name protocol.Field, text string) {
			if strings.TrimSpace(text) != "" {
				fields = append(fields, field{i + 1, name, text, block.Keep, block.Step != nil && block.Step.Args.Period != nil})
			}
		}
		add(protocol.FieldText, block.Text)
		if step := block.Step; step != nil && !onlyUnbinds(step) {
			add(protocol.FieldTitle, step.Title)
			add(protocol.FieldSQL, step.Args.SQL)
			add(protocol.FieldCode, step.Args.Code)
			add(protocol.FieldChart, strings.Join(slices.Concat([]string{step.Args.X, step.Args.Series}, step.Args.Y, step.Args.Y2), " "))
		}
	}
	return fields
}

// Review says what may go stale in a recipe that is being edited.
func (s *Service) Review(recipe protocol.Recipe) protocol.Review {
	return s.reviewAsOf(recipe, time.Now())
}

// reviewAsOf takes the moment at which the recipe was saved.
func (s *Service) reviewAsOf(recipe protocol.Recipe, saved time.Time) protocol.Review {
	day, tokensOf := s.dayIn(recipe.Environment, saved), s.tokenizerOf(recipe)
	read, environment := readsOf(recipe, tokensOf), s.Config.Environments[recipe.Environment]
	found := protocol.Review{Flags: []protocol.Flag{}, UsesPeriod: usesPeriod(recipe, read), Static: isStatic(recipe, read)}
	for _, note := range periodNotes(recipe, read) {
		found.Notes = append(found.Notes, Unfilled(note))
	}
	if written := cmp.Or(recipe.WrittenFor, recipe.Period); written != nil {
		if days, err := asWritten(*written, day, environment.Calendar); err == nil {
			days.Name = protocol.PeriodCustom
			found.WrittenFor = &days
		}
	}
	if !found.UsesPeriod {
		found.Dates = suggestDates(recipe, tokensOf, day, environment.Calendar)
	}
	var old *leftovers
	switch {
	case found.WrittenFor == nil:
	case found.UsesPeriod && recipe.Period != nil && recipe.WrittenFor != nil:
		old = new(leftoversOf(*found.WrittenFor, recipe.Period.Name, environment.Locale))
	case found.UsesPeriod:
		// Words such as "last month" are meant, in a recipe that was written for no days in particular.
		old = new(leftoversOf(*found.WrittenFor, protocol.PeriodCustom, environment.Locale))
	case recipe.WrittenFor != nil && slices.ContainsFunc(recipe.Parameters, isDate):
		old = new(leftoversOf(*found.WrittenFor, "", environment.Locale))
	}
	quoted, tenant := phrasesOf(recipe.Quoted), phrasesOf([]string{s.tenantOf(recipe.Sources())})
	for _, f := range fieldsOf(recipe) {
		flags := flagger{field: f}
		if old != nil && !f.ownPeriod {
			flags.add(protocol.FlagPeriod, old.find(f), func(at []int) string { return old.suggest(f, at) })
		}
		if f.isProse() {
			flags.add(protocol.FlagKey, tenant.find(withoutBraces(f.text)), func([]int) string { return "{{key}}" })
			flags.add(protocol.FlagTyped, append(quoted.find(f.text), typedFigures(f.text)...), func([]int) string { return "" })
		}
		found.Flags = append(found.Flags, flags.raised...)
	}
	return found
}

// flagger raises one flag for each distinct text in a field.
type flagger struct {
	field
	raised []protocol.Flag
	// covered marks the bytes that a flag, raised or kept, already speaks for.
	covered []bool
}

func (f *flagger) add(kind protocol.FlagKind, places [][]int, suggest func(at []int) string) {
	if f.covered == nil {
		f.covered = make([]bool, len(f.text))
	}
	seen := map[string]bool{}
	for _, text := range f.keep {
		seen[text] = true
	}
	for _, at := range places {
		text, within := f.text[at[0]:at[1]], f.covered[at[0]]
		for i := at[0]; i < at[1]; i++ {
			f.covered[i] = true
		}
		if within || seen[text] || len(f.raised) == maxFieldFlags {
			continue
		}
		seen[text] = true
		flag := protocol.Flag{
			Kind: kind, Block: f.block, Field: f.name, Text: text, Suggestion: suggest(at),
			Before: strings.ToValidUTF8(f.text[max(0, at[0]-contextBytes):at[0]], ""),
			After:  strings.ToValidUTF8(f.text[at[1]:min(len(f.text), at[1]+contextBytes)], ""),
		}
		if flag.Suggestion != "" {
			suited := slices.DeleteFunc(slices.Clone(places), func(other []int) bool {
				return f.text[other[0]:other[1]] != text || suggest(other) != flag.Suggestion
			})
			flag.Suggested = f.replaced(suited, text, flag.Suggestion)
		}
		f.raised = append(f.raised, flag)
	}
}

// replaced leaves references alone, since one cannot hold another.
func (f *flagger) replaced(places [][]int, text, with string) string {
	var out strings.Builder
	copied, prose := 0, f.text
	if f.isProse() {
		prose = withoutBraces(f.text)
	}
	for _, at := range places {
		if prose[at[0]:at[1]] == text && at[0] >= copied {
			out.WriteString(f.text[copied:at[0]] + with)
			copied = at[1]
		}
	}
	return out.String() + f.text[copied:]
}

var (
	figurePattern = regexp.MustCompile(`\pN+(?:[.,:/-]\pN+)*`)
	// listMarker is the number of an item in a list, which is not a figure.
	listMarker = regexp.MustCompile(`(?m)^[ \t]*\d+[.)]\s`)
)

func typedFigures(prose string) [][]int {
	return figurePattern.FindAllStringIndex(listMarker.ReplaceAllStringFunc(withoutBraces(prose), blank), -1)
}

// withoutBraces blanks references and placeholders, and keeps every offset.
func withoutBraces(prose string) string {
	cited := replaceReferences(prose, func(r reference.Reference) string { return blank(r.Text) })
	return placeholderPattern.ReplaceAllStringFunc(cited, blank)
}

func blank(text string) string { return strings.Repeat(" ", len(text)) }
