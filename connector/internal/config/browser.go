package config

import "strings"

// Browser is the connector's own headless Chromium.
type Browser struct {
	// Path is a program's path, or a name to look for in PATH. Empty finds whichever is installed.
	Path string
	// MaxRuns is the most runs at once.
	MaxRuns int
}

// DefaultMaxRuns applies where the file sets none, and MostRuns is the most that it may set.
const (
	DefaultMaxRuns = 4
	MostRuns       = 64
)

// readBrowser does not look for the program, since all else works without it.
func readBrowser(t *table) Browser {
	path := t.text("path")
	if strings.ContainsAny(path, `/\`) {
		path = t.location("path")
	}
	return Browser{Path: path, MaxRuns: t.count("max_runs", DefaultMaxRuns, MostRuns)}
}
