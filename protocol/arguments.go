package protocol

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Decode reads a call's arguments as a model writes them: null for one that is
// left out, and perhaps one item for a list. Check comes next.
func (t Tool) Decode(text string) (title string, args Args, _ error) {
	d := t.Declaration()
	if d.Name == "" || d.UserOnly {
		return "", args, errNoTool(t)
	}
	var given map[string]json.RawMessage
	if err := json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(text), "{}")), &given); err != nil {
		return "", args, fmt.Errorf("the arguments are not a JSON object (%w); call %s again", err, t)
	}
	names, targets := []string{"title"}, map[string]reflect.Value{"title": reflect.ValueOf(&title).Elem()}
	for _, argument := range d.schema {
		names = append(names, argument.name)
		targets[argument.name] = reflect.ValueOf(&args).Elem().FieldByName(argument.field.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		value, target := given[name], targets[name]
		if !target.IsValid() {
			return title, args, fmt.Errorf("%s has no argument %.80q; it takes %s", t, name, strings.Join(names, ", "))
		}
		if target.Kind() == reflect.Slice && value[0] == '"' {
			value = fmt.Appendf(nil, "[%s]", value)
		}
		decoder := json.NewDecoder(strings.NewReader(string(value)))
		decoder.DisallowUnknownFields()
		if decoder.Decode(target.Addr().Interface()) != nil {
			return title, args, fmt.Errorf("the argument %s has the wrong type; see the definition of %s", name, t)
		}
	}
	return title, args, nil
}

// Check says what is wrong with a step's arguments, whoever wrote them.
func (t Tool) Check(args Args) error {
	d := t.Declaration()
	if d.Name == "" {
		return errNoTool(t)
	}
	for _, argument := range d.schema {
		if err := argument.check(strings.ToLower(d.Noun), reflect.ValueOf(args).FieldByName(argument.field.Name)); err != nil {
			return err
		}
	}
	return d.typed(args).Check()
}

// Title is for a step that was given none.
func (t Tool) Title(args Args) string {
	if d := t.Declaration(); d.Name != "" {
		return d.typed(args).Title()
	}
	return "Call an unknown tool"
}

func errNoTool(name Tool) error {
	var names []Tool
	for _, d := range declarations {
		// Most environments have no code, and their agents must not hear of any.
		if !d.UserOnly && !d.ReadsCode {
			names = append(names, d.Name)
		}
	}
	return fmt.Errorf("there is no tool %.80q; the tools are %v", name, names)
}

func (a argument) check(noun string, field reflect.Value) error {
	var value any
	_ = json.Unmarshal(must(json.Marshal(field.Interface())), &value)
	text, _ := value.(string)
	switch blank := field.IsZero() || a.isSource && strings.TrimSpace(text) == ""; {
	case blank && a.required:
		return fmt.Errorf("a %s needs its %s", noun, a.name)
	case field.IsZero():
		return nil
	case !a.fits(value):
		return fmt.Errorf("a %s's %s can have at most %d bytes, and a list at most %d items; shorten it, or split the work into several steps",
			noun, a.name, a.maxBytes(), maxListItems)
	}
	err := a.schema.Validate(value)
	if choices := a.schema.Schema().Enum; err != nil && choices != nil {
		return fmt.Errorf("%.80q is not a %s of %s; choose from %s", text, a.name, noun, strings.ReplaceAll(strings.Trim(fmt.Sprint(choices), "[]"), " ", ", "))
	} else if err != nil {
		return fmt.Errorf("a %s's %s is wrong: %w", noun, a.name, err)
	}
	return nil
}

func (a argument) maxBytes() int {
	if a.isSource {
		return MaxSourceBytes
	}
	return maxNameBytes
}

func (a argument) fits(value any) bool {
	tooLarge := func(item any) bool { return !a.fits(item) }
	switch value := value.(type) {
	case string:
		return len(value) <= a.maxBytes()
	case []any:
		return len(value) <= maxListItems && !slices.ContainsFunc(value, tooLarge)
	case map[string]any:
		return !slices.ContainsFunc(slices.Collect(maps.Values(value)), tooLarge)
	}
	return true
}

// typed picks the tool's own arguments out of the Args in which steps carry every tool's.
func (d *Declaration) typed(args Args) Arguments {
	own := reflect.New(d.Arguments).Elem()
	for field, value := range own.Fields() {
		value.Set(reflect.ValueOf(args).FieldByName(field.Name))
	}
	return own.Interface().(Arguments)
}

// ArgsOf puts a tool's arguments in the form in which steps carry them.
func ArgsOf(own Arguments) (args Args) {
	for field, value := range reflect.ValueOf(own).Fields() {
		reflect.ValueOf(&args).Elem().FieldByName(field.Name).Set(value)
	}
	return args
}
