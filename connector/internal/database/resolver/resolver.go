// Package resolver runs a customer's script that finds a tenant's connection string in a catalog database.
//
// goja cannot interrupt a regular expression, a native call or an allocation, so the
// script runs in a child process that can be killed. The child has no environment and
// no connection: it asks the parent for rows.
package resolver

import (
	"cmp"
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
	run := &run{Resolver: r, key: key}
	last, err := run.toEnd(ctx)
	text := ""
	if err == nil {
		text, err = run.conclude(last)
	}
	return text, r.blame(ctx, "resolver", err)
}

// List returns the keys of a script that lists every tenant. Its errors are as Resolve's.
func (r Resolver) List(ctx context.Context) ([]string, error) {
	run := &run{Resolver: r}
	last, err := run.toEnd(ctx)
	switch {
	case err != nil:
	case last.Thrown != nil:
		err = errors.New(run.explain(last.Thrown))
	case last.Returned.Type != "a list":
		err = errors.New(`must return an array of keys, each text or a whole number, as in rows.map((row) => row.slug)`)
	default:
		return last.Returned.List, nil
	}
	return nil, r.blame(ctx, "tenants script", err)
}

// blame takes an error that completes a sentence about the script.
func (r Resolver) blame(ctx context.Context, what string, err error) error {
	if err == nil {
		return nil
	}
	return cmp.Or(ctx.Err(), fmt.Errorf("the %s %s %w", what, filepath.Base(r.Path), err))
}

// toEnd returns the script's last word.
func (r *run) toEnd(ctx context.Context) (request, error) {
	source, err := readScript(r.Path)
	if err != nil {
		return request{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, r.Timeout,
		fmt.Errorf("was stopped after %s; look in it for an endless loop or a slow regular expression", r.Timeout))
	defer cancel()
	child, err := start(ctx)
	if err != nil {
		return request{}, fmt.Errorf("could not be started: %w", err)
	}
	defer child.stop()

	r.censor = newCensor(source, r.key)
	next, err := child.exchange(ctx, assignment{Source: source, Key: r.key})
	for err == nil && next.Query != nil {
		var rows answer
		if rows, err = r.answer(ctx, next.Query); err == nil {
			next, err = child.exchange(ctx, rows)
		}
	}
	return next, err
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
