package resolver

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/condition"
	"reckon/protocol"
)

// querySpec is the argument of connection.query.
type querySpec struct {
	Table   string
	Columns []string
	Where   []protocol.Filter
	Limit   *uint32
}

// buildQuery quotes every name and binds every value. Its errors repeat nothing from the script, whose values may be secret.
func buildQuery(language database.Language, text json.RawMessage) (_ database.Query, table string, _ error) {
	var spec querySpec
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&spec) != nil || spec.Table == "" {
		return database.Query{}, "", errors.New("pass {table, columns, where, limit}: a name, an array of names, " +
			"an array of {column, op, value} and a whole number, of which only table is required")
	}
	quoted := func(names []string, separator string) string {
		parts := make([]string, len(names))
		for i, name := range names {
			parts[i] = language.QuoteName(name)
		}
		return strings.Join(parts, separator)
	}
	columns := "*"
	if len(spec.Columns) > 1 || len(spec.Columns) == 1 && spec.Columns[0] != "*" {
		columns = quoted(spec.Columns, ", ")
	}
	sql := "SELECT " + columns + " FROM " + quoted(strings.Split(spec.Table, "."), ".")
	conditions, params, err := condition.Write(spec.Where, language.QuoteName)
	if err != nil {
		return database.Query{}, "", err
	}
	if len(conditions) > 0 {
		sql += " WHERE " + strings.Join(conditions, " AND ")
	}
	if spec.Limit != nil {
		sql += fmt.Sprintf(" LIMIT %d", *spec.Limit)
	}
	return database.Query{SQL: sql, Params: params}, spec.Table, nil
}
