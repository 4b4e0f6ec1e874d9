package protocol

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A step that was given no title gets one from the names in its source. That is a glance and no
// parse, which is enough for a label. It takes no literal from a query, since a report would keep an old date.

const (
	maxNamesInTitle = 3
	maxQuotedCode   = 40
	sqlName         = "(?:[\\pL_][\\pL\\d_$]*|\"[^\"]+\"|`[^`]+`)"
	jsName          = `[\pL_$][\pL\d_$]*`
)

var (
	sqlLiteral  = regexp.MustCompile(`(?s)'[^']*'|--[^\n]*|/\*.*?\*/|::?\w+`)
	sqlSelected = regexp.MustCompile(`(?is)\bselect\b(?:\s+distinct\b)?(.*?)(?:\b(?:from|union)\b|$)`)
	// An alias of one letter says less than what it stands for.
	sqlColumn = regexp.MustCompile(`(` + sqlName + `)[\s()]*(?:(?i:\sas)?\s+\pL)?[\s;]*$`)
	sqlTable  = regexp.MustCompile(`(?i)\b(?:from|join)\s+(?:` + sqlName + `\.)*(` + sqlName + `)`)

	jsLiteral  = regexp.MustCompile("(?s)'[^'\\n]*'|\"[^\"\\n]*\"|`[^`]*`|//[^\\n]*|/\\*.*?\\*/")
	jsObject   = regexp.MustCompile(`(?s)(?:^|[;\n])\s*\(\s*\{(.*)\}\s*\)[\s;]*$`)
	jsKey      = regexp.MustCompile(`(?:^|,)\s*(` + jsName + `)`)
	jsDeclared = regexp.MustCompile(`\b(?:const|let|var|function)\s+(` + jsName + `)`)
	jsSubject  = regexp.MustCompile(`\bexact\.\w+\(\s*(` + jsName + `)|(?:^|[^.\pL\d_$])(` + jsName + `)\.(?:length|map|filter|reduce|flatMap|slice|find)\b`)
)

func sqlSummary(sql string) string {
	sql = sqlLiteral.ReplaceAllString(glimpse(sql), " ")
	outer := toDepth(sql, 0)
	var columns []string
	for item := range strings.SplitSeq(firstGroup(sqlSelected, outer), ",") {
		if name := firstGroup(sqlColumn, item); name != "" && !strings.EqualFold(name, "end") {
			columns = append(columns, name)
		}
	}
	what, from := series(columns), cmp.Or(series(groups(sqlTable, outer)), series(groups(sqlTable, sql)))
	if from == "" {
		return "Select " + cmp.Or(what, "a value")
	}
	first, size := utf8.DecodeRuneInString(cmp.Or(what, "rows"))
	return string(unicode.ToUpper(first)) + cmp.Or(what, "rows")[size:] + " from " + from
}

func codeSummary(code string) string {
	bare := jsLiteral.ReplaceAllString(glimpse(code), " ")
	keys := groups(jsKey, firstGroup(jsObject, toDepth(bare, 2)))
	if names := cmp.Or(series(keys), series(groups(jsDeclared, toDepth(bare, 0)))); names != "" {
		return "Calculate " + names
	}
	if subjects := series(groups(jsSubject, bare)); subjects != "" {
		return "Calculate from " + subjects
	}
	if code = strings.TrimSpace(code); code != "" && len(code) <= maxQuotedCode {
		return "Calculate " + code
	}
	return "Calculate a value"
}

// glimpse leaves unread a source so long that it is about to be refused.
func glimpse(source string) string {
	if len(source) > MaxSourceBytes {
		return ""
	}
	return source
}

// toDepth empties the brackets that are nested deeper than this.
func toDepth(source string, most int) string {
	depth := 0
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(")]}", r) {
			depth--
		}
		hidden := depth > most
		if strings.ContainsRune("([{", r) {
			depth++
		}
		if hidden {
			return -1
		}
		return r
	}, source)
}

func groups(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, cmp.Or(match[1:]...))
	}
	return found
}

// series words a list of names, as in "shipper, order count and 2 more".
func series(names []string) string {
	var words []string
	seen := map[string]bool{}
	for _, name := range names {
		if word := strings.TrimSpace(strings.ReplaceAll(strings.Trim(name, "\"`"), "_", " ")); word != "" && !seen[word] {
			words, seen[word] = append(words, word), true
		}
	}
	if len(words) > maxNamesInTitle {
		words = append(slices.Clone(words[:maxNamesInTitle-1]), fmt.Sprintf("%d more", len(words)-maxNamesInTitle+1))
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}
