package protocol

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// CheckName accepts one line of at most MaxTitleLength characters, such as a
// title, a user or a tenant key. Its Problem starts with what.
func CheckName(what, name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return Problemf(ProblemInvalid, "%s cannot be empty.", what)
	case utf8.RuneCountInString(name) > MaxTitleLength:
		return Problemf(ProblemInvalid, "%s can have at most %d characters. Shorten it.", what, MaxTitleLength)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return Problemf(ProblemInvalid, "%s must be one line of plain text. Type it again.", what)
	}
	return nil
}
