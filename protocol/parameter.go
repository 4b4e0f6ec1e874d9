package protocol

import (
	"bytes"
	"cmp"
	"encoding/json"
)

// MaxChoices bounds the values of one drop-down.
const MaxChoices = 1000

// Parameter is a value that SQL reads as :name, a measure's condition as its param, a snippet
// as params.name and text as {{params.name}}. It is bound, never spliced into SQL.
type Parameter struct {
	Name string        `json:"name"`
	Type ParameterType `json:"type"`
	// Value is the one that a run starts with.
	Value string `json:"value"`
	// Label is what its field is called, if not by its name.
	Label string `json:"label,omitempty"`
	// Optional lets the value be empty, which means All: null in SQL and snippets, and no condition in a measure.
	Optional bool `json:"optional,omitempty"`
	// Choices make it a drop-down. Any other value is refused.
	Choices *ParameterChoices `json:"choices,omitempty"`
}

// Title is what people call it.
func (p Parameter) Title() string { return cmp.Or(p.Label, spoken(p.Name)) }

// IsAll says that it is optional, and has no value.
func (p Parameter) IsAll() bool { return p.Optional && p.Value == "" }

// ParameterType says what a parameter's value must look like.
type ParameterType string

// A date is written as 2025-03-01.
const (
	ParameterText   ParameterType = "text"
	ParameterNumber ParameterType = "number"
	ParameterDate   ParameterType = "date"
)

// ParameterChoices have Values, or SQL, or a Table and a Column. They may be written as the list alone, or as the SQL alone.
type ParameterChoices struct {
	Values []string `json:"values,omitempty"`
	// SQL is a query of one column. It is run for each reader, and its values are never stored.
	SQL string `json:"sql,omitempty"`
	// Table is an approved table, and the choices are the values of its Column, in order.
	Table  string `json:"table,omitempty"`
	Column string `json:"column,omitempty"`
	// Environment is where they are read, if not in the report's first.
	Environment string `json:"environment,omitempty"`
}

// RunFilter is a parameter as one run has it: all that it takes to draw its field.
type RunFilter struct {
	Name  string        `json:"name"`
	Label string        `json:"label"`
	Type  ParameterType `json:"type"`
	// Value is empty for All, if it is Optional.
	Value    string `json:"value"`
	Optional bool   `json:"optional,omitempty"`
	// Choices are absent if any value may be typed. They may come from rows, so they are never stored or sent to a model.
	Choices []string `json:"choices,omitzero"`
}

// RunFilters answers POST /v1/reports/{id}/filters, which takes a NewRun and starts none. Its values need not be among the choices.
type RunFilters struct {
	Filters []RunFilter `json:"filters"`
}

// scalar is text, or a number with every digit.
type scalar string

func (s *scalar) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, (*string)(s)) == nil {
		return nil
	}
	return json.Unmarshal(text, (*json.Number)(s))
}

// UnmarshalJSON takes a value that is written as a number too.
func (p *Parameter) UnmarshalJSON(text []byte) error {
	type fields Parameter
	written := struct {
		*fields
		Value   json.RawMessage `json:"value"`
		Choices json.RawMessage `json:"choices"`
	}{fields: (*fields)(p)}
	switch {
	case json.Unmarshal(text, &written) != nil:
		return Problemf(ProblemInvalid, `The parameter %.80s must be written as {"name": "least", "type": "number", "value": 500}.`, text)
	case written.Value != nil && json.Unmarshal(written.Value, (*scalar)(&p.Value)) != nil:
		return Problemf(ProblemInvalid, "The value of the parameter %.50q must be text or a number.", p.Name)
	case written.Choices != nil && json.Unmarshal(written.Choices, &p.Choices) != nil:
		return Problemf(ProblemInvalid, `Write the choices of the parameter %.50q as ["North", "South"], `+
			`as {"sql": "SELECT name FROM regions"}, or as {"table": "sales", "column": "region"}.`, p.Name)
	}
	return nil
}

// UnmarshalJSON takes each way of writing them.
func (c *ParameterChoices) UnmarshalJSON(text []byte) (err error) {
	type fields ParameterChoices
	written := struct {
		*fields
		Values []scalar `json:"values"`
	}{fields: (*fields)(c)}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	switch text[0] {
	case '[':
		err = decoder.Decode(&written.Values)
	case '"':
		err = decoder.Decode(&c.SQL)
	default:
		err = decoder.Decode(&written)
	}
	for _, value := range written.Values {
		c.Values = append(c.Values, string(value))
	}
	return err
}
