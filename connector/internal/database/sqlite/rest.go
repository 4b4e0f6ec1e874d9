package sqlite

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"reckon/connector/internal/database"
)

// To read a file in WAL mode, SQLite needs two more beside it. They go when its last user closes it, and a
// confined service cannot make them. But the file is then whole, and can be read as it is while nobody writes.

// atRest describes a file that has no log or journal to apply, and is nil for any other.
func atRest(path string) os.FileInfo {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil
	}
	// Taken first, so that a writer who comes and goes after it is noticed.
	file, err := os.Stat(path)
	if err != nil {
		return nil
	}
	for _, suffix := range []string{"-wal", "-journal"} {
		if log, err := os.Stat(path + suffix); !errors.Is(err, fs.ErrNotExist) && (err != nil || log.Size() > 0) {
			return nil
		}
	}
	return file
}

// immutable is the address at which SQLite reads a file with no lock and no log.
func immutable(path string) string {
	path, _ = filepath.Abs(path) // it has just been found
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "immutable=1"}
	return address.String()
}

// undisturbed passes on a read's outcome, unless the file changed under it.
func (s *backend) undisturbed(outcome error) error {
	if s.atRest == nil {
		return outcome
	}
	if now, err := os.Stat(s.target.Path); err == nil && now.ModTime().Equal(s.atRest.ModTime()) && now.Size() == s.atRest.Size() {
		return outcome
	}
	return &database.Error{Fault: database.FaultBusy, Message: "Another program wrote to the SQLite file while it was being read, so the result was dropped. Try again."}
}
