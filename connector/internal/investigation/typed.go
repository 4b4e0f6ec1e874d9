package investigation

import (
	"regexp"
	"strings"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

const chartUsage = "Write /chart DATASET TYPE X Y, as in /chart orders line month total. Add more Y columns after commas, " +
	`"by COLUMN" for series, and put names with spaces in double quotes.`

var (
	typedCommand = regexp.MustCompile(`(?s)^/([A-Za-z]+)(?:\s+(.*))?$`)
	namedQuery   = regexp.MustCompile(`(?s)^([^\s=()'"]+)\s*=\s*(.*)$`)
	// A title is a comment that ends the first line. Quotes before it must be
	// paired, or it might be part of a string.
	sqlTitle   = regexp.MustCompile(`^(?:[^'"\n]|'[^'\n]*'|"[^"\n]*")*?(?:^|\s)-- +([^\n]+)`)
	jsTitle    = regexp.MustCompile(`^// *([^\n]+)`)
	chartToken = regexp.MustCompile(`(?s)"((?:[^"]|"")*)"|#(.*)|[^\s,]+`)
)

func isTyped(text string) bool { return typedCommand.MatchString(text) }

// parseTyped reads /sql, /js or /chart. The source is kept exactly as typed, comments included.
func parseTyped(text string) (store.Step, error) {
	match := typedCommand.FindStringSubmatch(text)
	command, source := strings.ToLower(match[1]), match[2]
	var step store.Step
	switch command {
	case "sql":
		args := protocol.Args{SQL: source}
		if named := namedQuery.FindStringSubmatch(source); named != nil {
			args = protocol.Args{Dataset: named[1], SQL: named[2]}
		}
		step = newStep(protocol.ToolQuery, firstGroup(sqlTitle, args.SQL), args)
	case "js":
		step = newStep(protocol.ToolRunJS, firstGroup(jsTitle, source), protocol.Args{Code: source})
	case "chart":
		title, args, ok := parseChart(source)
		if !ok {
			return step, protocol.Problemf(protocol.ProblemInvalid, "%s", chartUsage)
		}
		step = newStep(protocol.ToolRenderChart, title, args)
	default:
		return step, protocol.Problemf(protocol.ProblemInvalid, "There is no /%.40s. The typed steps are /sql, /js and /chart.", command)
	}
	if step.Invalid != "" {
		return step, protocol.Problemf(protocol.ProblemInvalid, "This /%s cannot run: %s.", command, step.Invalid)
	}
	return step, nil
}

func parseChart(source string) (title string, args protocol.Args, ok bool) {
	var words []string
	by := -1
	for _, token := range chartToken.FindAllStringSubmatch(source, -1) {
		switch whole := token[0]; {
		case whole[0] == '#':
			title = token[2]
		case whole[0] == '"':
			words = append(words, strings.ReplaceAll(token[1], `""`, `"`))
		case strings.EqualFold(whole, "by") && len(words) >= 3 && by < 0:
			by = len(words)
		default:
			words = append(words, whole)
		}
	}
	if by >= 0 {
		if len(words) != by+1 {
			return "", args, false
		}
		words, args.Series = words[:by], words[by]
	}
	if len(words) < 3 {
		return "", args, false
	}
	args.Dataset, args.Type, args.X, args.Y = words[0], protocol.ChartType(strings.ToLower(words[1])), words[2], words[3:]
	return title, args, true
}

func firstGroup(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
