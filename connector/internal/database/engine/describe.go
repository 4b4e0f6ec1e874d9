package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"reckon/connector/internal/database"
)

const (
	maxSuggestions = 5
	// maxNameBytes is well above any server's limit on a qualified name.
	maxNameBytes = 1000
)

func describeTables(s Backend, names []string) (*database.Described, error) {
	entries, err := s.Tables()
	if err != nil {
		return nil, err
	}
	described := &database.Described{Rows: map[string]int64{}}
	for _, name := range names {
		entry, err := findTable(s, entries, name)
		if missing, ok := errors.AsType[*database.Error](err); ok && missing.Fault == database.FaultNoTable {
			described.Missing = append(described.Missing, missing.Message)
			continue
		} else if err != nil {
			return nil, err
		}
		table, err := describe(s, *entry)
		if err != nil {
			return nil, err
		}
		described.Tables = append(described.Tables, table)
		// A definition is of use without one.
		if rows, _ := s.Estimate(*entry); rows > 0 {
			described.Rows[table.Name] = rows
		}
	}
	if len(described.Tables) == 0 {
		return nil, fault(database.FaultNoTable, "", strings.Join(described.Missing, " "))
	}
	return described, nil
}

func describe(s Backend, entry ListedTable) (database.Table, error) {
	table, err := s.Describe(entry)
	if err != nil {
		return database.Table{}, err
	}
	table.TableName = entry.TableName
	return *table, nil
}

func findTable(s Backend, entries []ListedTable, name string) (*ListedTable, error) {
	if len(name) > maxNameBytes {
		return nil, fault(database.FaultNoTable, "", "That is too long for a table's name. Use find_tables to look it up.")
	}
	found := lookUp(entries, name)
	if neighbours, ok := s.(Neighbours); ok && len(found) == 0 && strings.Contains(name, ".") {
		elsewhere, err := neighbours.TablesElsewhere(unquote(name))
		if err != nil {
			return nil, err
		}
		found = lookUp(elsewhere, name)
	}
	switch {
	case len(found) == 0:
		return nil, noTable(name, entries)
	case len(found) > 1:
		return nil, fault(database.FaultNoTable, "", fmt.Sprintf("%d tables are called %s. Name one in full, such as %s.", len(found), name, names(found)))
	}
	return &found[0], nil
}

// lookUp tries the name as listed, then as stored, then in any case.
func lookUp(entries []ListedTable, name string) []ListedTable {
	bare := unquote(name)
	for _, matches := range []func(ListedTable) bool{
		func(e ListedTable) bool { return e.Name == name },
		func(e ListedTable) bool {
			return e.qualified() == bare || e.Visible && (e.Table == bare || e.Table == name)
		},
		func(e ListedTable) bool {
			return strings.EqualFold(e.qualified(), bare) || e.Visible && strings.EqualFold(e.Table, bare)
		},
		// A schema's name may follow a catalog's.
		func(e ListedTable) bool {
			_, inCatalog, _ := strings.Cut(e.Schema, ".")
			return inCatalog != "" && strings.EqualFold(inCatalog+"."+e.Table, bare)
		},
		func(e ListedTable) bool { return e.Table == bare },
		func(e ListedTable) bool { return strings.EqualFold(e.Table, bare) },
	} {
		if found := filter(entries, matches); len(found) > 0 {
			return found
		}
	}
	return nil
}

func noTable(name string, entries []ListedTable) error {
	bare := strings.ToLower(unquote(name))
	bare = bare[strings.LastIndexByte(bare, '.')+1:]
	message := fmt.Sprintf("There is no table or view called %s that this account may read.", name)
	// The nearest names first, and none further off than a couple of slips.
	for slips := range 3 {
		near := filter(entries, func(e ListedTable) bool {
			return !e.Folded && max(len(e.Table)-len(bare), len(bare)-len(e.Table)) <= slips &&
				levenshtein.ComputeDistance(strings.ToLower(e.Table), bare) <= slips
		})
		if len(near) > 0 {
			return fault(database.FaultNoTable, "", fmt.Sprintf("%s Did you mean %s?", message, names(near)))
		}
	}
	return fault(database.FaultNoTable, "", message+" Use find_tables to look it up.")
}

func filter(entries []ListedTable, keep func(ListedTable) bool) (kept []ListedTable) {
	for _, entry := range entries {
		if keep(entry) {
			kept = append(kept, entry)
		}
	}
	return kept
}

func names(entries []ListedTable) string {
	var list []string
	for _, entry := range entries {
		list = append(list, entry.Name)
	}
	slices.Sort(list)
	return strings.Join(list[:min(len(list), maxSuggestions)], " or ")
}
