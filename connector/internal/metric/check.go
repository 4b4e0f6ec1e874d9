package metric

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/guard"
	"reckon/protocol"
)

var plainName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

// Check says what is wrong with a table or metric by itself, with no database and no other definition.
func Check(definition protocol.Definition, engineName string) error {
	language := engines.Named(engineName)
	switch name := definition.Name; {
	case !plainName.MatchString(name) || len(name) > protocol.MaxDefinitionNameLength:
		return fmt.Errorf("%.60q cannot be a name; use up to %d small letters, digits and underscores, as in order_count",
			name, protocol.MaxDefinitionNameLength)
	case (definition.Table == nil) == (definition.Metric == nil):
		return errors.New("it must be either a table or a metric")
	case definition.Table != nil:
		return checkTable(*definition.Table, language)
	case name == periodColumn:
		return errors.New("period is the name of a measure's own column; choose another")
	}
	return checkMetric(*definition.Metric, language)
}

func checkTable(table protocol.ApprovedTable, language *engine.Descriptor) error {
	switch {
	case len(table.SQL) > protocol.MaxTableSQLBytes:
		return fmt.Errorf("its SQL has %d bytes, and can have %d; move a part of it into another approved table", len(table.SQL), protocol.MaxTableSQLBytes)
	case max(len(table.Key), len(table.Replaces)) > protocol.MaxMeasureGroups:
		return fmt.Errorf("its key and the tables that it replaces can each have at most %d names", protocol.MaxMeasureGroups)
	}
	if err := checkSQL(table.SQL, language); err != nil {
		return err
	}
	if shape, isQuery := language.Dialect.ShapeOf(table.SQL); !isQuery || shape.Explained {
		return errors.New("its SQL must be a SELECT")
	}
	return nil
}

func checkMetric(metric protocol.Metric, language *engine.Descriptor) error {
	switch {
	case metric.Format.Check() != nil:
		return metric.Format.Check()
	case slices.Contains([]protocol.Format{"date", "datetime", "month"}, metric.Format):
		return fmt.Errorf("a metric is a number, so its format cannot be %s", metric.Format)
	case len(metric.Per) > protocol.MaxMeasureGroups:
		return fmt.Errorf("per can have at most %d columns", protocol.MaxMeasureGroups)
	case metric.Ratio != nil && (len(metric.Ratio) != 2 || metric.Table != "" || metric.Value != ""):
		return errors.New("a ratio names two metrics, a numerator and a denominator, and has no table or value of its own")
	case slices.ContainsFunc(metric.Ratio, func(name string) bool { return !plainName.MatchString(name) }):
		return errors.New("a ratio takes the names of two metrics, in small letters, and no SQL")
	case metric.Ratio != nil:
		return nil
	case metric.Table == "" || strings.TrimSpace(metric.Value) == "":
		return errors.New("it needs a table and a value, such as sum(total), or else a ratio")
	case len(metric.Value) > protocol.MaxMetricSQLBytes:
		return fmt.Errorf("its value has %d bytes, and can have %d; move the work into a column of its table", len(metric.Value), protocol.MaxMetricSQLBytes)
	}
	if err := checkSQL("SELECT "+metric.Value, language); err != nil {
		return err
	}
	tokens, _ := language.Dialect.Tokens(metric.Value)
	depth := 0
	for i, token := range tokens {
		switch {
		case token.Is("(", "["):
			depth++
		case token.Is(")", "]"):
			depth--
		case token.Is("over"):
			return errors.New("its value cannot have OVER, which would depend on the other groups; use a ratio, or a column of its table")
		case depth == 0 && (token.Is(",", "as", "select", "from", "where", "union") || i == 0 && token.Is("distinct")):
			return errors.New("its value must be one aggregate, such as sum(total), with no name and no clause; put conditions in its table, or in a CASE")
		}
	}
	return nil
}

func checkSQL(sql string, language *engine.Descriptor) error {
	tokens, _ := language.Dialect.Tokens(sql)
	if at := slices.IndexFunc(tokens, func(token guard.Token) bool { return token.Kind == guard.Parameter }); at >= 0 {
		return fmt.Errorf("a definition cannot read %.60s; whoever uses it gives the period and the filters", tokens[at].Text)
	}
	if _, err := language.Dialect.Check(sql, nil); err != nil {
		return err
	}
	return checkPlaces(tokens, language)
}

// checkPlaces refuses what would round every figure, since no check reads a definition once it is approved.
func checkPlaces(tokens []guard.Token, language *engine.Descriptor) error {
	if !slices.ContainsFunc(tokens, func(token guard.Token) bool { return token.Is("/") }) {
		return nil
	}
	for i, token := range tokens {
		if language.Writing.LosesPlaces(token) && (tokens[max(i-1, 0)].Is("*", "/") || tokens[min(i+1, len(tokens)-1)].Is("*", "/")) {
			return fmt.Errorf("on %s a quotient has only the decimal places of its operands, so 199 / 100.0 is 2.0; "+
				"give %s as many places as the result needs, as in %s.0000", language.Product, token.Text, strings.Split(token.Text, ".")[0])
		}
	}
	return nil
}
