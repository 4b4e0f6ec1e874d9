package store

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"strings"
)

// jsonColumn reads and writes a value as JSON text.
type jsonColumn[T any] struct{ V T }

func asJSON[T any](value T) jsonColumn[T] { return jsonColumn[T]{value} }

func (c jsonColumn[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(c.V)
	return string(text), err
}

func (c *jsonColumn[T]) Scan(column any) error {
	text, ok := column.(string)
	if !ok {
		return fmt.Errorf("a JSON column holds %T", column)
	}
	return json.Unmarshal([]byte(text), &c.V)
}

func unwrap[T any](columns []jsonColumn[T]) []T {
	values := make([]T, len(columns))
	for i, column := range columns {
		values[i] = column.V
	}
	return values
}

// searchable folds case in Go, because SQLite folds only ASCII. PostgreSQL's text cannot hold NUL.
func searchable(text string) string {
	return strings.ToLower(strings.ReplaceAll(text, "\x00", " "))
}
