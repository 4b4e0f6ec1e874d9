package mysql

import (
	_ "embed" // for the words
	"regexp"
	"slices"
	"strings"
)

// reservedText lists, in order, the words that MySQL 9 or MariaDB 10.11 does not take as a bare name.
//
//go:embed reserved.txt
var reservedText string

var (
	reserved  = strings.Fields(reservedText)
	plainName = regexp.MustCompile(`^[A-Za-z]\w*$`)
	// A label in enum('a','it''s') has its quotes doubled and its backslashes escaped.
	enumLabel = regexp.MustCompile(`'((?:[^']|'')*)'`)
	unescape  = strings.NewReplacer(`''`, `'`, `\\`, `\`, `\n`, "\n", `\r`, "\r", `\0`, "\x00")
)

func quote(name string) string {
	if _, isReserved := slices.BinarySearch(reserved, strings.ToLower(name)); plainName.MatchString(name) && !isReserved {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

// tableName leaves out the schema when it is the connection's own.
func tableName(schema, table string, visible bool) string {
	if visible {
		return quote(table)
	}
	return quote(schema) + "." + quote(table)
}

// splitEnum takes the labels out of an ENUM or SET column's type.
func splitEnum(columnType string) (name string, labels []string) {
	name, list, _ := strings.Cut(columnType, "(")
	if name != "enum" && name != "set" {
		return columnType, nil
	}
	for _, match := range enumLabel.FindAllStringSubmatch(list, -1) {
		labels = append(labels, unescape.Replace(match[1]))
	}
	return name, labels
}
