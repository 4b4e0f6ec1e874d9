// Package resolver runs a customer's script that finds a tenant's connection string in a catalog database.
//
// goja cannot interrupt a regular expression, a native call or an allocation, so the
// script runs in a child process that can be killed. The child has no environment and
// no connection: it asks the parent for rows.
package resolver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
	"unicode/utf8"

	"reckon/connector/internal/database"
)

// The limits of one run.
const (
	// Timeout includes the script's queries.
	Timeout        = 5 * time.Second
	MaxMemoryBytes = 128_000_000
	MaxScriptBytes = 256_000
	MaxQueries     = 100
	// MaxMessageBytes bounds a query, its rows, and what the script returns or throws.
	MaxMessageBytes = 1_000_000
)

// Resolver is a script and the catalog that it may read.
type Resolver struct {
	// Path is read at each run, so an edit needs no restart.
	Path    string
	Catalog database.Database
	Timeout time.Duration
	// OnRead, if set, is given each table that the script asks for, as name or schema.name.
	OnRead func(table string)
}

// Resolve returns the script's connection string for a key. Its errors are safe to
// show, and wrap a *database.Error when the catalog could not be reached.
func (r Resolver) Resolve(ctx context.Context, key string) (string, error) {
	text, err := r.resolve(ctx, key)
	switch {
	case err == nil:
		return text, nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	}
	return "", fmt.Errorf("the resolver %s %w", filepath.Base(r.Path), err)
}

// resolve's errors complete a sentence about the script.
func (r Resolver) resolve(ctx context.Context, key string) (string, error) {
	source, err := readScript(r.Path)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, r.Timeout,
		fmt.Errorf("was stopped after %s; look in it for an endless loop or a slow regular expression", r.Timeout))
	defer cancel()
	child, err := start(ctx)
	if err != nil {
		return "", fmt.Errorf("could not be started: %w", err)
	}
	defer child.stop()

	run := run{Resolver: r, key: key, censor: newCensor(source, key)}
	next, err := child.exchange(ctx, assignment{Source: source, Key: key})
	for err == nil && next.Query != nil {
		var rows answer
		if rows, err = run.answer(ctx, next.Query); err == nil {
			next, err = child.exchange(ctx, rows)
		}
	}
	if err != nil {
		return "", err
	}
	return run.conclude(next)
}

func readScript(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("cannot be opened (%w); check the environment's resolver setting and the file's permissions", errors.Unwrap(err))
	}
	defer file.Close()
	source, err := io.ReadAll(io.LimitReader(file, MaxScriptBytes+1))
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	case len(source) > MaxScriptBytes:
		return "", fmt.Errorf("is larger than %d bytes; keep the tenants in the catalog, not in the script", MaxScriptBytes)
	case !utf8.Valid(source):
		return "", errors.New("is not UTF-8; save it with that encoding")
	}
	return string(source), nil
}
