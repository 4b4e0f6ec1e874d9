package dsn

import (
	"errors"
	"regexp"
	"strings"
)

var sqlitePrefix = regexp.MustCompile(`(?i)^(?:jdbc:)?sqlite3?:(?://)?`)

// parseSQLite takes all that follows the prefix as a path: the file is always opened read-only, so it needs no options.
func parseSQLite(text, dir string) (Target, error) {
	path := strings.TrimSuffix(text[len(sqlitePrefix.FindString(text)):], "?mode=ro")
	switch {
	case path == "" || strings.Contains(path, ":memory:"):
		return Target{}, errors.New("the connection string names no SQLite file; write sqlite:FILE")
	case strings.ContainsRune(path, 0):
		return Target{}, errors.New("the SQLite file's name holds a NUL; type it again")
	case sqliteOptions.MatchString(path):
		return Target{}, errors.New("a SQLite connection string takes no options; remove the ? and what follows it")
	}
	return Target{Engine: SQLite, Path: inDir(dir, path)}, nil
}

var sqliteOptions = regexp.MustCompile(`\?\w+=`)
