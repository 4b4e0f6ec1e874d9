package config

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"reckon/protocol"
)

// PrivateColumns are names of columns, where * is any text. They are nil if the key is not set.
type PrivateColumns []string

var (
	// PrivatePattern is the form of one. It has no dot, since a result's columns have no table.
	PrivatePattern = regexp.MustCompile(fmt.Sprintf(`^[^.]{1,%d}$`, protocol.MaxPrivateColumnLength))
	camelHump      = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	betweenWords   = regexp.MustCompile(`[^\pL\pM\pN*]+`)
	// numbering is that of phone2, and of the email_2 that a result's second email is renamed to.
	numbering = regexp.MustCompile(`_?\d+$`)
)

func readPrivateColumns(t *table, open []string) PrivateColumns {
	const key = "private_columns"
	if !t.has(key) {
		return nil
	}
	private := append(PrivateColumns{}, t.list(key, PrivatePattern, `a list of columns' names without their tables, where * is any text, such as ["email", "*_iban"]`)...)
	if len(private) > protocol.MaxPrivateColumns {
		t.reject(key, "can have at most %d entries. Use * to name several", protocol.MaxPrivateColumns)
	}
	covers := private.Matcher()
	for _, name := range open {
		if covers(ColumnOf(name)) {
			t.reject(key, "covers %s, which is in open_columns. Take it out of one of them", name)
		}
	}
	return private
}

// ColumnOf is the last part of an entry of open_columns.
func ColumnOf(entry string) string { return entry[strings.LastIndexByte(entry, '.')+1:] }

// Matcher says whether a name is private. It ignores case, a number at the end, and how
// words are joined: date_of_birth is also dateOfBirth and a file's "Date of birth".
func (p PrivateColumns) Matcher() func(name string) bool {
	whole, patterns := map[string]bool{}, []string{}
	for _, entry := range p {
		if strings.Contains(entry, "*") {
			patterns = append(patterns, snakeCase(entry))
		} else {
			whole[runTogether(snakeCase(entry))] = true
		}
	}
	covers := func(name string) bool {
		return name != "" && (whole[runTogether(name)] || slices.ContainsFunc(patterns, func(pattern string) bool {
			matched, _ := path.Match(pattern, name) // * is the only special character left in it
			return matched
		}))
	}
	return func(name string) bool {
		if len(p) == 0 {
			return false
		}
		name = snakeCase(name)
		return covers(name) || covers(numbering.ReplaceAllString(name, ""))
	}
}

func snakeCase(name string) string {
	return strings.Trim(strings.ToLower(betweenWords.ReplaceAllString(camelHump.ReplaceAllString(name, "${1}_$2"), "_")), "_")
}

func runTogether(name string) string { return strings.ReplaceAll(name, "_", "") }
