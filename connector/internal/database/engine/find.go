package engine

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"reckon/connector/internal/database"
)

const (
	// MaxListed bounds a listing of tables.
	MaxListed        = 100
	maxListedComment = 200
	maxSearchWords   = 20
)

// ListedTable is a table or view in an engine's catalog.
type ListedTable struct {
	database.TableName
	// Schema and Table are as stored, with no quotes.
	Schema string `db:"schema_name"`
	Table  string `db:"table_name"`
	// Visible means that the name needs no schema.
	Visible bool
	// Folded is a part of another table, such as a partition. It is listed only when asked for by name.
	Folded bool
}

// Neighbours is a Backend on a server where the account may read other databases too.
// Those may be other tenants', so they are consulted only when this one has no match.
type Neighbours interface {
	// TablesElsewhere returns the tables whose schema.name holds the text, in any case.
	TablesElsewhere(text string) ([]ListedTable, error)
}

func findTables(s Backend, search string) (*database.Tables, error) {
	entries, err := s.Tables()
	if err != nil {
		return nil, err
	}
	matches := rank(entries, search)
	if neighbours, ok := s.(Neighbours); ok && len(matches) == 0 && unquote(search) != "" {
		if entries, err = neighbours.TablesElsewhere(unquote(search)); err != nil {
			return nil, err
		}
		matches = rank(entries, search)
	}
	listing := &database.Tables{Tables: []database.TableName{}, More: max(len(matches)-MaxListed, 0)}
	for _, match := range matches[:len(matches)-listing.More] {
		match.Comment = shorten(match.Comment, maxListedComment)
		listing.Tables = append(listing.Tables, match.TableName)
	}
	return listing, nil
}

type match struct {
	ListedTable
	score int
}

// rank keeps the entries that hold any word of the search, best first. An empty search keeps all.
func rank(entries []ListedTable, search string) []match {
	words := strings.FieldsFunc(strings.ToLower(unquote(search)), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(",%*", r)
	})
	words = words[:min(len(words), maxSearchWords)]
	var matches []match
	for _, entry := range entries {
		if score := entry.score(words); score > 0 || len(words) == 0 && !entry.Folded {
			matches = append(matches, match{entry, score})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(b.score-a.score, visibleFirst(a.ListedTable, b.ListedTable), cmp.Compare(a.Schema, b.Schema), cmp.Compare(a.Table, b.Table))
	})
	return matches
}

func (e ListedTable) score(words []string) (score int) {
	table, qualified := strings.ToLower(e.Table), strings.ToLower(e.qualified())
	listed, comment := strings.ToLower(unquote(e.Name)), strings.ToLower(e.Comment)
	for _, word := range words {
		switch {
		case word == table || word == qualified:
			score += 3
		case e.Folded:
		case strings.Contains(listed, word), strings.Contains(word, ".") && strings.Contains(qualified, word):
			score += 2
		case strings.Contains(comment, word):
			score++
		}
	}
	return score
}

func (e ListedTable) qualified() string { return e.Schema + "." + e.Table }

func visibleFirst(a, b ListedTable) int {
	switch {
	case a.Visible == b.Visible:
		return 0
	case a.Visible:
		return -1
	}
	return 1
}

// unquote drops every dialect's quotes from a name.
func unquote(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("\"`[]", r) {
			return -1
		}
		return r
	}, strings.TrimSpace(name))
}
