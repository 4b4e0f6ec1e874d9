package trino

import (
	"errors"
	"fmt"
	"strings"

	"reckon/connector/internal/database/guard"
)

var dialect = &guard.Dialect{
	Scan:           scan,
	NamesNext:      func(s *guard.Scanner) bool { return s.Last().Is(".") },
	Starts:         "SELECT, WITH, VALUES, TABLE, SHOW, DESCRIBE or EXPLAIN",
	CheckStatement: checkStatement,
	Naming:         naming,
	NameQuote:      `"`,
	KeepsNumerals:  true,
	// These send their arguments to a hosted model.
	Functions: guard.Names(`ai_(analyze_sentiment|classify|extract|fix_grammar|gen|mask|translate)`),
}

func checkStatement(s guard.Candidate) (plan bool, err error) {
	if err := checkTableFunctions(s); err != nil {
		return false, err
	}
	switch {
	case s.Spell(0, "show", "stats"):
		return false, errors.New("SHOW STATS gives cells under other names than their columns'; select min, max or approx_distinct instead")
	case s.At(0).Is("show", "describe", "desc"):
		return false, nil
	case !s.At(0).Is("explain"):
		return false, s.CheckQuery(0)
	case s.At(1).Is("(") && s.At(2).Is("type", "format"):
		return true, s.CheckQuery(s.Closer(1) + 1)
	}
	return true, s.CheckQuery(s.Skip(1, "analyze", "verbose"))
}

// checkTableFunctions allows only Trino's own two. A connector's, such as system.query, hands text to its source,
// where no transaction of Trino's could keep it from writing. Any connector may add more, under any name.
func checkTableFunctions(s guard.Candidate) error {
	for i := 0; s.At(i).Kind != 0; i++ {
		isName := s.At(i+2).IsName() && !s.At(i+2).Is("select", "values", "with", "table")
		if !strings.EqualFold(s.At(i).Text, "table") || !s.At(i+1).Is("(") || !isName {
			continue
		}
		parts, end := s.Dotted(i + 2)
		if name := strings.Join(parts, "."); s.At(end).Is("(") && name != "sequence" && name != "exclude_columns" {
			return fmt.Errorf("the table function %.64s() may pass SQL to its source, where it could do more than read; "+
				"select from the catalog's tables", name)
		}
	}
	return nil
}

func scan(s *guard.Scanner) (done bool, err error) {
	switch rest := s.Rest(); {
	case strings.HasPrefix(rest, "--"):
		s.SkipLine("\n\r")
	case strings.HasPrefix(rest, "/*"):
		err = s.SkipBlock(false)
	case rest[0] == '\'':
		err = s.Quoted(guard.String, false)
	case rest[0] == '"':
		err = s.Quoted(guard.Name, false)
	case rest[0] == '`':
		err = errors.New("backticks are not quotes here; put the name in double quotes")
	case strings.HasPrefix(rest, "$$"):
		err = errors.New("$$ is not a quote here; put the text in single quotes")
	case strings.HasPrefix(rest, "::"):
		err = errors.New(":: is not a cast here; write CAST(value AS type)")
	case rest[0] == ':' && (s.Last().Kind == guard.String || s.Last().IsName() && s.Touching()): // json_object('key':value)
		s.Emit(guard.Symbol, 1, ":")
	default:
		return false, nil
	}
	return true, err
}
