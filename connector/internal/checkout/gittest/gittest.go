// Package gittest makes git checkouts for tests.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Repo is a checkout in a temporary folder.
type Repo struct {
	Dir string
	t   testing.TB
}

// New commits files, by their paths.
func New(t testing.TB, files map[string]string) Repo {
	r := Repo{t.TempDir(), t}
	r.Git("init")
	for name, text := range files {
		r.Write(name, text)
	}
	r.Commit()
	return r
}

// Write leaves a file untracked, if it is new.
func (r Repo) Write(name, text string) {
	path := filepath.Join(r.Dir, name)
	require.NoError(r.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(r.t, os.WriteFile(path, []byte(text), 0o644))
}

// Link puts a link in the place of whatever has its name.
func (r Repo) Link(name, target string) {
	require.NoError(r.t, os.RemoveAll(filepath.Join(r.Dir, name)))
	require.NoError(r.t, os.Symlink(target, filepath.Join(r.Dir, name)))
}

// Commit tracks all that is there.
func (r Repo) Commit() {
	r.Git("add", "--all")
	r.Git("commit", "--allow-empty", "--message", "Work")
}

// Command is git in the checkout, with none of the user's own settings.
func (r Repo) Command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "gc.auto=0"}, args...)...)
	cmd.Dir, cmd.Env = r.Dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C.UTF-8"}
	return cmd
}

// Git runs a command that must succeed.
func (r Repo) Git(args ...string) {
	out, err := r.Command(args...).CombinedOutput()
	require.NoError(r.t, err, "%s", out)
}
