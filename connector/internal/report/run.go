package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/database/guard"
	"reckon/protocol"
)

// fillIn applies a run's choices to a recipe, and returns the value of each :name.
func fillIn(recipe protocol.Recipe, request protocol.NewRun, today time.Time) (protocol.Recipe, map[string]string, error) {
	recipe.Key = cmp.Or(request.Key, recipe.Key)
	values := map[string]string{}
	if recipe.Period != nil {
		period := *cmp.Or(request.Period, recipe.Period)
		days, err := place(period, today)
		if err != nil {
			return recipe, nil, err
		}
		recipe.Period, values = days.named(period.Name), days.bindings()
	} else if request.Period != nil {
		return recipe, nil, invalid("This report has no period. Open it again to see its parameters.")
	}

	recipe.Parameters = slices.Clone(recipe.Parameters)
	for name, value := range request.Values {
		at := slices.IndexFunc(recipe.Parameters, func(p protocol.Parameter) bool { return p.Name == name })
		if at < 0 {
			return recipe, nil, invalid("This report has no parameter %.50q. Open it again to see its parameters.", name)
		}
		recipe.Parameters[at].Value = value
	}
	for _, parameter := range recipe.Parameters {
		if err := checkValue(parameter); err != nil {
			return recipe, nil, err
		}
		values[parameter.Name] = parameter.Value
	}
	return recipe, values, nil
}

func stepsToRun(recipe protocol.Recipe, values map[string]string, engine string) []protocol.Step {
	var steps []protocol.Step
	for _, step := range stepsOf(recipe.Blocks) {
		args := step.Args
		args.Params = map[string]string{}
		for name, value := range values {
			if strings.Contains(args.SQL, ":"+name) {
				args.Params[name] = value
			}
		}
		if engine == "sqlite" {
			args.SQL = castNumbers(args.SQL, recipe.Parameters)
		}
		steps = append(steps, protocol.Step{Tool: step.Tool, Title: step.Title, Args: args})
	}
	return steps
}

// castNumbers is for SQLite. Values are bound as text, and there any text is
// greater than any number, so sum(total) > :least would never hold.
func castNumbers(sql string, parameters []protocol.Parameter) string {
	// A query that has no tokens is refused, with the reason, when it runs.
	tokens, _ := guard.Tokens("sqlite", sql)
	var out strings.Builder
	copied := 0
	for _, token := range tokens {
		if token.Kind == guard.Parameter && slices.ContainsFunc(parameters, func(p protocol.Parameter) bool {
			return p.Name == token.Value && p.Type == protocol.ParameterNumber
		}) {
			out.WriteString(sql[copied:token.Start] + "CAST(" + token.Text + " AS NUMERIC)")
			copied = token.End
		}
	}
	return out.String() + sql[copied:]
}
