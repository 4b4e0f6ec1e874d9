package metric

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"reckon/connector/internal/database/condition"
	"reckon/protocol"
)

// Bound gives a measure's conditions the values of the report's parameters, and drops each whose parameter is All.
// One that names no parameter stays as it is, and Measure refuses it.
func Bound(step protocol.Args) protocol.MeasureArgs {
	args := protocol.Measure.Read(step)
	args.Where = slices.DeleteFunc(slices.Clone(args.Where), func(f protocol.Filter) bool { return slices.Contains(step.Nulls, f.Param) })
	for i, filter := range args.Where {
		text, given := step.Params[filter.Param]
		if !given {
			continue
		}
		value, _ := json.Marshal(text)
		if slices.Contains(step.Numbers, filter.Param) && json.Valid([]byte(text)) {
			value = []byte(text)
		}
		if strings.HasSuffix(condition.Operator(filter), "IN") {
			value = fmt.Appendf(nil, "[%s]", value)
		}
		args.Where[i].Value, args.Where[i].Param = value, ""
	}
	return args
}

// Choices writes the query that gives a parameter's choices. For a table's column it asks for enough to tell that there are too many.
func (c Catalog) Choices(choices protocol.ParameterChoices) (string, error) {
	sql := choices.SQL
	if choices.Table != "" {
		table := c[strings.ToLower(choices.Table)]
		if table.Table == nil || table.Table.Header == nil {
			return "", fmt.Errorf("there is no approved table %.60q; the report's owner can choose another", choices.Table)
		}
		column, _, err := columnOf(table, choices.Column)
		if err != nil {
			return "", err
		}
		quoted := c.engine().Dialect.QuoteName
		sql = fmt.Sprintf("SELECT DISTINCT %[1]s FROM %[2]s WHERE %[1]s IS NOT NULL ORDER BY 1 LIMIT %[3]d",
			quoted(column), quoted(table.Name), 2*protocol.MaxChoices)
	}
	sql, _, err := c.Expand(sql)
	return sql, err
}
