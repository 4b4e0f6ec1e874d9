package tenants

import (
	"regexp"
	"slices"
	"strings"
)

// hidden takes the place of a tenant's name.
const hidden = "[tenant]"

var (
	// A JSON escape is matched so that its letters join no word.
	wordOrEscape = regexp.MustCompile(`\\u[0-9a-fA-F]{4}|\\[bfnrt]|[\pL\pM\pN]+`)
	onlyDigits   = regexp.MustCompile(`^[\d ]+$`)
	// nameInMessage is one part of a name as a server quotes it: acme, in 'acme.orders'.
	nameInMessage = regexp.MustCompile("[^\\s.,:;'\"`()@]+")
)

// Names finds keys in text or JSON, whatever their case and however their words are joined: eu-acme is in tenant_EU_acme.
// A key that is a number could be any figure, so it is found only as a whole string of JSON.
type Names struct {
	// starts has each key's first word, its first two, and so on. It is true for a whole key.
	starts map[string]bool
}

// NamesOf finds these keys.
func NamesOf(keys ...string) Names {
	n := Names{map[string]bool{}}
	for _, key := range keys {
		words := wordOrEscape.FindAllString(strings.ToLower(key), -1)
		for i := range words {
			start := strings.Join(words[:i+1], " ")
			n.starts[start] = n.starts[start] || i == len(words)-1
		}
	}
	return n
}

// In says whether any is in the text.
func (n Names) In(text string) bool { return n.Hide(text) != text }

// Hide takes them out of the text.
func (n Names) Hide(text string) string {
	if len(n.starts) == 0 {
		return text
	}
	words := slices.DeleteFunc(wordOrEscape.FindAllStringIndex(text, -1), func(at []int) bool { return text[at[0]] == '\\' })
	var out strings.Builder
	copied := 0
	for i, first := range words {
		end, phrase := 0, ""
		for _, last := range words[i:] {
			phrase = strings.TrimSpace(phrase + " " + strings.ToLower(text[last[0]:last[1]]))
			isWhole, isStart := n.starts[phrase]
			if !isStart || first[0] < copied {
				break
			}
			if isWhole && (!onlyDigits.MatchString(phrase) || strings.HasSuffix(text[:first[0]], `"`) && strings.HasPrefix(text[last[1]:], `"`)) {
				end = last[1]
			}
		}
		if end > 0 {
			out.WriteString(text[copied:first[0]] + hidden)
			copied = end
		}
	}
	return out.String() + text[copied:]
}

// hide takes out of a server's message each name that holds the tenant's key, or is that of its database, schema or account.
func (p *part) hide(message string) string {
	wordsOf := func(name string) []string { return wordOrEscape.FindAllString(strings.ToLower(name), -1) }
	key := strings.Join(wordsOf(p.key), "")
	schema, _, _ := strings.Cut(p.target.SearchPath, ",")
	own := []string{p.target.Database, p.target.User, strings.Trim(schema, `" `)}
	return nameInMessage.ReplaceAllStringFunc(NamesOf(p.key).Hide(message), func(name string) string {
		// Too many words would hold a key of one or two letters.
		words := wordsOf(name)
		holdsKey := len(key) > 2 && strings.Contains(strings.Join(words, ""), key) || slices.Contains(words, key)
		if holdsKey || strings.Contains(name, hidden) || slices.Contains(own, name) {
			return hidden
		}
		return name
	})
}
