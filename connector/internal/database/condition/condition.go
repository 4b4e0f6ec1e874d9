// Package condition writes a filter as SQL in which every value is bound.
package condition

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"reckon/connector/internal/database/guard"
	"reckon/protocol"
)

// operators maps each accepted spelling to SQL.
var operators = map[string]string{
	"=": "=", "==": "=", "eq": "=", "!=": "<>", "<>": "<>", "ne": "<>", "neq": "<>",
	"<": "<", "lt": "<", "<=": "<=", "lte": "<=", ">": ">", "gt": ">", ">=": ">=", "gte": ">=",
	"like": "LIKE", "not like": "NOT LIKE", "ilike": "ILIKE", "in": "IN", "not in": "NOT IN",
	"is null": "IS NULL", "is not null": "IS NOT NULL",
}

// Operator is a filter's as SQL spells it, or empty for an unknown one.
func Operator(filter protocol.Filter) string {
	return operators[strings.ToLower(cmp.Or(filter.Op, "="))]
}

// Write gives a condition for each filter, and the values of their :names. Its errors repeat no value, since one may be secret.
func Write(filters []protocol.Filter, columnSQL func(name string) string) (conditions []string, params map[string]any, _ error) {
	b := builder{}
	for i, filter := range filters {
		written, err := b.condition(columnSQL(filter.Column), filter)
		if err != nil {
			return nil, nil, fmt.Errorf("where[%d] %w", i, err)
		}
		conditions = append(conditions, written)
	}
	return conditions, b, nil
}

// builder holds the values that have been bound.
type builder map[string]any

func (b builder) condition(column string, filter protocol.Filter) (string, error) {
	// A value that is left out must not pass for null.
	operator, isNull := Operator(filter), string(filter.Value) == "null"
	switch {
	case filter.Column == "":
		return "", errors.New("needs a column")
	case operator == "":
		return "", errors.New("has an unknown op; use =, !=, <, <=, >, >=, like, not like, ilike, in, not in, is null or is not null")
	case operator == "IS NULL", operator == "=" && isNull:
		return column + " IS NULL", nil
	case operator == "IS NOT NULL", operator == "<>" && isNull:
		return column + " IS NOT NULL", nil
	case operator == "IN", operator == "NOT IN":
		return b.list(column, operator, filter.Value)
	}
	value, err := b.bind(filter.Value)
	if operator == "ILIKE" {
		return "LOWER(" + column + ") LIKE LOWER(" + value + ")", err
	}
	return column + " " + operator + " " + value, err
}

func (b builder) list(column, operator string, array json.RawMessage) (string, error) {
	var values []json.RawMessage
	if json.Unmarshal(array, &values) != nil || values == nil {
		return "", errors.New("needs an array as its value")
	}
	if len(values) == 0 {
		return strconv.FormatBool(operator == "NOT IN"), nil
	}
	placeholders := make([]string, len(values))
	for i, value := range values {
		var err error
		if placeholders[i], err = b.bind(value); err != nil {
			return "", err
		}
	}
	return column + " " + operator + " (" + strings.Join(placeholders, ", ") + ")", nil
}

func (b builder) bind(text json.RawMessage) (string, error) {
	var value any
	_ = json.Unmarshal(text, &value) // One that is left out stays nil, and is refused below.
	switch value.(type) {
	case string, bool:
	case float64:
		value = guard.Numeral(text)
	default:
		return "", errors.New("needs a string, number or boolean as its value")
	}
	name := "v" + strconv.Itoa(len(b))
	b[name] = value
	return ":" + name, nil
}
