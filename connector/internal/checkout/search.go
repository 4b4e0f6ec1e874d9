package checkout

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
)

const (
	// maxFilesFound ends a search, so that a common word costs no more than a rare one.
	maxFilesFound = 40
	// filesTried is how many Survey opens.
	filesTried = 500
)

// Matches are the lines of one file that a search found.
type Matches struct {
	File
	// Numbers count from 1.
	Numbers []int
}

// Found is what a search gave. More says that it stopped before the last file that matches.
type Found struct {
	Files []Matches
	More  bool
}

// Search finds the lines that hold all of some words, in any case. A file that may not be read leaves no trace, not even in a count.
func (c *Checkout) Search(ctx context.Context, words []string, under string) (found Found, _ error) {
	under, err := clean(under)
	if err != nil {
		return found, err
	}
	lower := strings.Fields(strings.ToLower(strings.Join(words, " ")))
	holdsAll := func(text string) bool {
		return !slices.ContainsFunc(lower, func(word string) bool { return !strings.Contains(text, word) })
	}
	for name, err := range c.holding(ctx, words, under) {
		if err != nil {
			return found, err
		}
		text, err := c.read(name)
		if err != nil {
			continue // It is refused, or has gone. Health tells of files that may not be opened.
		}
		var numbers []int
		for at, line := range linesOf(strings.ToLower(text)) {
			if holdsAll(line) {
				numbers = append(numbers, at+1)
			}
		}
		if numbers == nil {
			continue
		}
		if found.More = len(found.Files) == maxFilesFound; found.More {
			break
		}
		found.Files = append(found.Files, Matches{File{name, linesOf(text)}, numbers})
	}
	if found.Files == nil && under != "." {
		// A mistyped folder must not pass for one with no match.
		_, err = c.List(ctx, under)
	}
	return found, err
}

// List names the files in a folder, and with a final slash the folders.
func (c *Checkout) List(ctx context.Context, written string) (names []string, _ error) {
	under, err := clean(written)
	if err != nil {
		return nil, err
	}
	prefix := strings.TrimPrefix(under+"/", "./")
	for name, err := range c.tracked(ctx, under) {
		if err != nil {
			return nil, err
		}
		if folder, _, isDeeper := strings.Cut(strings.TrimPrefix(name, prefix), "/"); isDeeper && name != under {
			name = prefix + folder + "/"
		}
		if names == nil || names[len(names)-1] != name {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil, refuse("The code has no folder or file %q. A path is no pattern: leave it out, or list the top folder.", under)
	}
	return names, nil
}

// Survey is how a checkout looks to this account.
type Survey struct {
	Files int
	// Denied is the error of a file that may not be opened, if one was met.
	Denied error
}

// Survey counts the tracked files, and tries some from all over the folder.
func (c *Checkout) Survey(ctx context.Context) (Survey, error) {
	var names []string
	for name, err := range c.tracked(ctx, ".") {
		if err != nil {
			return Survey{}, err
		}
		names = append(names, name)
	}
	survey := Survey{Files: len(names)}
	for some := range slices.Chunk(names, len(names)/filesTried+1) {
		if file, err := c.open(some[0]); err == nil {
			_ = file.Close()
		} else if errors.Is(err, fs.ErrPermission) {
			survey.Denied = err
		}
	}
	return survey, nil
}
