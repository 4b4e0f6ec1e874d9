package dsn

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	filePrefix  = regexp.MustCompile(`(?i)^(?:jdbc:)?(\w+):(?://)?`)
	fileOptions = regexp.MustCompile(`\?\w+=`)
)

// cutFilePrefix returns what follows SCHEME:, if the engine is a file's and the scheme is its own.
func (s Syntax) cutFilePrefix(text string) (path string, found bool) {
	match := filePrefix.FindStringSubmatch(text)
	if !s.File || match == nil || !slices.Contains(s.Schemes, strings.ToLower(match[1])) {
		return "", false
	}
	return text[len(match[0]):], true
}

// fileTarget takes no options, since a file is always opened read-only.
func (s Syntax) fileTarget(path string, options Options) (Target, error) {
	switch path = strings.TrimSuffix(path, "?mode=ro"); {
	case path == "" || strings.Contains(path, ":memory:"):
		return Target{}, fmt.Errorf("the connection string names no %s file; write %s", s.Product, s.example())
	case strings.ContainsRune(path, 0):
		return Target{}, fmt.Errorf("the %s file's name holds a NUL; type it again", s.Product)
	case fileOptions.MatchString(path):
		return Target{}, fmt.Errorf("a %s connection string takes no options; remove the ? and what follows it", s.Product)
	}
	// A URL has a slash before a Windows drive, as in sqlite:///C:/shop.db.
	if rest := strings.TrimPrefix(path, "/"); filepath.VolumeName(rest) != "" {
		path = rest
	}
	return Target{Engine: s.Name, Path: inDir(options.Dir, path), Zone: options.Zone}, nil
}
