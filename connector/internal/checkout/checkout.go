// Package checkout reads the application's source from a git checkout. Git only names files. Every line comes
// through Checkout.read, which refuses links, secrets and whatever is not text.
package checkout

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"
)

const (
	maxFileBytes = 2_000_000
	// A file is minified if it is larger than minifiedBytes, and its mean line is longer than minifiedLine.
	minifiedBytes, minifiedLine = 5000, 500
)

// Refusal is why something is not read. It names no folder of the server, so an agent may be told.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }

// notThere is the same for a file that is missing, untracked or behind a link, so that it tells of none.
func notThere(name string) error {
	return refuse("The code has no file %q. Only files that git tracks are read, and no link or submodule. Find it with search_code.", name)
}

// Checkout is a folder of a git checkout: its top, or one below that.
type Checkout struct {
	root *os.Root
	top  string
}

// Open finds the checkout anew, since a deployment may have moved the link that folder is.
func Open(folder string) (*Checkout, error) {
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return nil, err
	}
	for top := folder; ; top = filepath.Dir(top) {
		switch _, err := os.Stat(filepath.Join(top, ".git")); {
		case err == nil:
			root, err := os.OpenRoot(folder)
			return &Checkout{root, top}, err
		case !errors.Is(err, fs.ErrNotExist):
			return nil, err
		case top == filepath.Dir(top):
			return nil, fmt.Errorf("%s is in no git checkout", folder)
		}
	}
}

// Close releases the folder.
func (c *Checkout) Close() error { return c.root.Close() }

// File is a text file, under the name that git has for it.
type File struct {
	Path  string
	Lines []string
}

// Read returns a tracked file.
func (c *Checkout) Read(ctx context.Context, written string) (File, error) {
	name, err := clean(written)
	if err != nil {
		return File{}, err
	} else if isSecret(name) {
		return File{}, refuse("%q is named like a key or an env file, so it is never read.", name)
	}
	for tracked, err := range c.tracked(ctx, name) {
		if err != nil {
			return File{}, err
		} else if tracked != name {
			return File{}, refuse("%q is a folder. List it with search_code.", name)
		}
		text, err := c.read(name)
		return File{name, linesOf(text)}, err
	}
	return File{}, notThere(name)
}

// clean spells a path as git does. The folder itself is ".".
func clean(written string) (string, error) {
	name := path.Clean(strings.TrimSpace(written))
	if !isPlain(name) {
		return "", refuse("%q is not a path in the code. Write it from the top folder, as in app/models/order.rb.", written)
	}
	return name, nil
}

func isPlain(name string) bool {
	return fs.ValidPath(name) && filepath.IsLocal(name) && !strings.Contains(name, `\`) && !strings.ContainsFunc(name, unicode.IsControl)
}

// open takes a name that git has given. The root keeps it inside the folder, but would follow a link to an untracked file there.
func (c *Checkout) open(name string) (*os.File, error) {
	if !isPlain(name) || isSecret(name) {
		return nil, notThere(name)
	}
	for part := name; part != "."; part = path.Dir(part) {
		info, err := c.root.Lstat(part)
		if errors.Is(err, fs.ErrPermission) {
			return nil, err
		} else if err != nil || part == name && !info.Mode().IsRegular() || part != name && info.Mode().Type() != fs.ModeDir {
			return nil, notThere(name)
		}
	}
	return c.root.Open(name)
}

func (c *Checkout) read(name string) (string, error) {
	file, err := c.open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	switch {
	case err != nil:
		return "", err
	case len(text) > maxFileBytes:
		return "", refuse("%q is larger than %d MB, so it is not read.", name, maxFileBytes/1_000_000)
	case bytes.IndexByte(text, 0) >= 0:
		return "", refuse("%q is binary or UTF-16, so it is not read.", name)
	case len(text) > max(minifiedBytes, minifiedLine*(bytes.Count(text, []byte("\n"))+1)):
		return "", refuse("%q is minified, so it is not read. Look for its source.", name)
	case keyHeading.Match(text):
		return "", refuse("%q holds a private key, so it is never read.", name)
	}
	return strings.TrimPrefix(strings.ToValidUTF8(string(text), "\uFFFD"), "\uFEFF"), nil
}

func linesOf(text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}
