package browser

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func install(t *testing.T, path, text string) string {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o700))
	return path
}

func TestEdgeIsFoundWhereThereIsNoChrome(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	t.Setenv("RECKON_BROWSER", "")
	for _, name := range []string{"microsoft-edge-stable", "microsoft-edge", "google-chrome"} {
		want := install(t, filepath.Join(bin, name), "#!/bin/sh\n")
		found, err := Find("")
		require.NoError(t, err)
		require.Equal(t, want, found)
	}
}

func TestASnapIsChosenOnlyWhereThereIsNothingElse(t *testing.T) {
	// Ubuntu's chromium is the snap's command, and its chromium-browser is a script that runs that.
	bin, snaps := t.TempDir(), filepath.Join(t.TempDir(), "snap/bin")
	t.Setenv("PATH", bin+":"+snaps)
	t.Setenv("RECKON_BROWSER", "")
	install(t, filepath.Join(bin, "chromium-browser"), "#!/bin/sh\nexec /snap/bin/chromium \"$@\"\n")
	snap := filepath.Join(snaps, "chromium")
	for _, want := range []string{snap, filepath.Join(bin, "microsoft-edge"), filepath.Join(bin, "google-chrome")} {
		install(t, want, "\x7fELF")
		found, err := Find("")
		require.NoError(t, err)
		require.Equal(t, want, found)
	}
	found, err := Find(snap)
	require.NoError(t, err)
	require.Equal(t, snap, found, "one that is named is used")
}

func TestASnapIsGivenAFolderThatItCanRead(t *testing.T) {
	root, home, tmp := t.TempDir(), t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("TMPDIR", tmp)
	command := install(t, filepath.Join(root, "snap/bin/chromium"), "\x7fELF")
	link := filepath.Join(root, "link")
	require.NoError(t, os.Symlink(command, link))
	common := filepath.Join(home, "snap/chromium/common")
	for program, want := range map[string]string{
		command: common,
		link:    common,
		install(t, filepath.Join(root, "chromium-browser"), "#!/bin/sh\nexec /snap/bin/chromium \"$@\"\n"): common,
		install(t, filepath.Join(root, "chromium"), "#!/bin/sh\nexec /usr/lib/chromium/chromium \"$@\"\n"): tmp,
		filepath.Join(root, "missing"): tmp,
	} {
		folder, err := TempRoot(program)
		require.NoError(t, err)
		require.DirExists(t, folder)
		require.Equal(t, want, folder, program)
	}
}
