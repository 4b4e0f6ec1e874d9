package protocol

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

const (
	maxNameBytes = 1000
	maxListItems = 50
)

// Enum is an argument's type that has only these values.
type Enum interface{ Values() []any }

func enumOf[T ~string](values ...T) (all []any) {
	for _, value := range values {
		all = append(all, string(value))
	}
	return all
}

// argumentSchema is a tool's arguments in the order of their struct.
type argumentSchema []argument

type argument struct {
	name     string
	field    reflect.StructField
	required bool
	isSource bool
	schema   *jsonschema.Resolved
}

// schemaOf panics at start-up, and so in any test, if a declaration is wrong.
func schemaOf(arguments reflect.Type) (all argumentSchema) {
	whole := must(jsonschema.ForType(arguments, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[json.RawMessage](): scalarsOrList(),
	}}))
	for field := range arguments.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		property := withoutNull(whole.Properties[name])
		if enum, ok := reflect.Zero(field.Type).Interface().(Enum); ok {
			property.Enum = enum.Values()
		}
		all = append(all, argument{name, field, slices.Contains(whole.Required, name), field.Tag.Get("source") != "", must(property.Resolve(nil))})
	}
	return all
}

// scalarsOrList is what a raw argument may be. It is kept as it was written, so that a number loses no digit.
func scalarsOrList() *jsonschema.Schema {
	scalars := func() []*jsonschema.Schema {
		return []*jsonschema.Schema{{Type: "string"}, {Type: "number"}, {Type: "boolean"}}
	}
	list := &jsonschema.Schema{Type: "array", Items: &jsonschema.Schema{AnyOf: scalars()}}
	return &jsonschema.Schema{AnyOf: append(scalars(), list, &jsonschema.Schema{Type: "null"})}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// withoutNull leaves no union of types, which several servers reject.
func withoutNull(schema *jsonschema.Schema) *jsonschema.Schema {
	if schema == nil {
		return nil
	}
	if len(schema.Types) > 0 {
		schema.Type, schema.Types = schema.Types[len(schema.Types)-1], nil
	}
	for inner := range maps.Values(schema.Properties) {
		withoutNull(inner)
	}
	withoutNull(schema.Items)
	return schema
}

// Schema is what the agent is told of the tool's arguments in a setting.
func (d *Declaration) Schema(setting Setting) *jsonschema.Schema {
	whole := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{
		"title": {Type: "string", Description: "What this step does, in a few plain words for the user."},
	}}
	var omitted []string
	if d.Omit != nil {
		omitted = d.Omit(setting)
	}
	for _, argument := range d.schema {
		if slices.Contains(omitted, argument.name) {
			continue
		}
		property := *argument.schema.Schema()
		if several, ok := reflect.Zero(argument.field.Type).Interface().(interface{ offeredAs() []*jsonschema.Schema }); ok {
			property = jsonschema.Schema{Description: property.Description, AnyOf: several.offeredAs()}
		}
		if without := argument.field.Tag.Get("without"); without != "" {
			property.Items = property.Items.CloneSchemas()
			for name := range strings.SplitSeq(without, ",") {
				delete(property.Items.Properties, name)
			}
		}
		whole.Properties[argument.name] = &property
		if argument.required {
			whole.Required = append(whole.Required, argument.name)
		}
	}
	return whole
}
