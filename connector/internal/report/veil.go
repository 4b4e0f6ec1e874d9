package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"reckon/protocol"
)

var (
	veilMark = regexp.MustCompile(`⟦\d+⟧`)
	// saysNothing matches a literal that any source has: 0, 1 or punctuation.
	saysNothing = regexp.MustCompile(`^(?:[01]|[[:punct:]\s]*)$`)
	// ofCalendar matches what may bound a range of days, which the model must read in order to move it.
	ofCalendar = regexp.MustCompile(`(?i)^(?:(?:19|20)\d\d(?:-?[01]\d(?:-?[0-3]\d(?:[T ](?:00:00|23:59)[\d:.Z+-]*)?)?)?[-%]*|[0-3]?\d|` +
		`now|today|(?:[-+]?\d+ |start of )?(?:day|week|month|quarter|year)s?)$`)
)

// veil keeps a recipe's values from the model. Nothing says whether a literal came from the data, so each is taken to.
// It is sent as a numbered mark, and is put back wherever the reply has that mark.
type veil struct {
	// literals are hidden where they stand, by the key and text of their source. The value of a measure's condition always is.
	literals map[[2]string][]place
	// anywhere are hidden wherever they are spelt. A snippet's are often its columns' names, and are hidden only inProse.
	anywhere, inProse phrases
	// hidden are strings and JSON's numbers, in the order of their marks.
	hidden []any
	marks  map[any]string
	// inSource has those that stood in SQL or code, and so are escaped for it.
	inSource map[any]bool
}

// veilOf leaves a source's dates to be read only if showsDates says so.
func (s *Service) veilOf(recipe protocol.Recipe, showsDates func(source string) bool) *veil {
	v := &veil{literals: map[[2]string][]place{}, inProse: phrases{}, marks: map[any]string{}, inSource: map[any]bool{}}
	quoted := slices.Clone(recipe.Quoted)
	if showsDates("") {
		quoted = slices.DeleteFunc(quoted, ofCalendar.MatchString)
	}
	v.anywhere = phrasesOf(append(quoted, s.tenantOf(recipe.Sources())))
	hide := func(key, source string, found literals, elsewhere phrases) {
		places, withDates := found.comments, showsDates(source)
		for _, at := range found.values {
			if value := source[at.from:at.until]; !saysNothing.MatchString(value) && (!withDates || !ofCalendar.MatchString(value)) {
				places = append(places, at)
				elsewhere.add(value)
			}
		}
		v.literals[[2]string{key, source}] = append(v.literals[[2]string{key, source}], places...)
	}
	tokensOf := s.tokenizerOf(recipe)
	for _, step := range stepsOf(recipe.Blocks) {
		args := step.Args
		hide("sql", args.SQL, literalsInSQL(args.SQL, tokensOf(args.Environment, args.SQL)), v.anywhere)
		hide("code", args.Code, literalsInCode(args.Code), v.inProse)
		for _, filter := range args.Where {
			// One that is left out is no JSON, and has nothing to hide.
			_, _ = withLeaves(string(filter.Value), func(_ string, leaf any) any {
				v.anywhere.add(fmt.Sprint(leaf))
				return leaf
			})
		}
	}
	return v
}

func isSource(key string) bool { return key == "sql" || key == "code" }

// cover writes JSON with marks in the place of values.
func (v *veil) cover(shown any) (string, error) {
	encoded, err := json.Marshal(shown)
	if err != nil {
		return "", err
	}
	return withLeaves(string(encoded), func(key string, leaf any) any {
		text, isText := leaf.(string)
		if key == "value" {
			return v.mark(key, leaf)
		} else if !isText || slices.Contains([]string{"id", "tool", "from", "to"}, key) {
			return leaf
		}
		var out strings.Builder
		copied := 0
		for _, at := range v.placesIn(key, text) {
			if from := max(at.from, copied); from < at.until {
				out.WriteString(text[copied:from] + v.mark(key, text[from:at.until]))
				copied = at.until
			}
		}
		return out.String() + text[copied:]
	})
}

// placesIn gives what a text must hide, in order, and of two that start together the longer first.
func (v *veil) placesIn(key, text string) []place {
	places, spelt := slices.Clone(v.literals[[2]string{key, text}]), v.anywhere.find(text)
	if key == "title" || key == "text" || key == "label" {
		spelt = append(spelt, v.inProse.find(text)...)
	}
	for _, at := range spelt {
		places = append(places, place{at[0], at[1]})
	}
	slices.SortFunc(places, func(a, b place) int { return cmp.Or(a.from-b.from, b.until-a.until) })
	return places
}

func (v *veil) mark(key string, value any) string {
	if v.marks[value] == "" {
		v.hidden = append(v.hidden, value)
		v.marks[value] = fmt.Sprintf("⟦%d⟧", len(v.hidden))
	}
	v.inSource[value] = v.inSource[value] || isSource(key)
	return v.marks[value]
}

// uncover reads the JSON in a reply, which may have a fence and words around it.
func (v *veil) uncover(reply string, into any) (refusal error) {
	valueOf := func(key, mark string) any {
		number, _ := strconv.Atoi(strings.Trim(mark, "⟦⟧"))
		if number < 1 || number > len(v.hidden) {
			refusal = invalid("It has a value that the report does not.")
			return mark
		}
		value := v.hidden[number-1]
		if isSource(key) && !v.inSource[value] && strings.ContainsAny(fmt.Sprint(value), "'\"`\\") {
			refusal = invalid("It writes a value with a quotation mark into SQL or code.")
		}
		return value
	}
	plain, err := withLeaves(reply[max(0, strings.Index(reply, "{")):], func(key string, leaf any) any {
		text, _ := leaf.(string)
		if mark := veilMark.FindString(text); mark == "" {
			return leaf
		} else if mark == text && key == "value" {
			return valueOf(key, mark)
		}
		return veilMark.ReplaceAllStringFunc(text, func(mark string) string { return fmt.Sprint(valueOf(key, mark)) })
	})
	if err != nil {
		return invalid("It is not a report, and says: “%.300s”", reply)
	}
	if err := json.Unmarshal([]byte(plain), into); err != nil {
		return invalid("It is not a report: %v.", err)
	}
	return refusal
}

// withLeaves rewrites each string and number in the JSON value that starts a text, given the key that it is under.
func withLeaves(source string, change func(key string, leaf any) any) (string, error) {
	var walk func(key string, value any) any
	walk = func(key string, value any) any {
		switch value := value.(type) {
		case string, json.Number:
			return change(key, value)
		case []any:
			for i, item := range value {
				value[i] = walk(key, item)
			}
		case map[string]any:
			for _, name := range slices.Sorted(maps.Keys(value)) {
				value[name] = walk(name, value[name])
			}
		}
		return value
	}
	var whole any
	decoder := json.NewDecoder(strings.NewReader(source))
	decoder.UseNumber()
	if err := decoder.Decode(&whole); err != nil {
		return "", err
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(walk("", whole))
	return out.String(), err
}
