package browser

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
)

// neededVariable matches what a browser needs of our environment, the rest of which may hold passwords and keys.
var neededVariable = regexp.MustCompile(`(?i)^(PATH|TZ|LANG|LC_\w+|LD_LIBRARY_PATH|FONTCONFIG_\w+|CHROME_DEVEL_SANDBOX|XDG_RUNTIME_DIR|` +
	`SYSTEMROOT|SYSTEMDRIVE|WINDIR|TEMP|TMP|USERPROFILE|(LOCAL)?APPDATA|PROGRAM(DATA|FILES[^=]*))=`)

// confine sets up a browser that nobody watches.
func confine(cmd *exec.Cmd, options Options, profile string) error {
	cmd.Args = append(cmd.Args,
		"--headless", "--hide-scrollbars", "--disable-gpu",
		// Nobody sees the address bar, whose pop-ups would take half of the start's time and a process of their own.
		"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",
		// The rules cover bare addresses too, and the first that matches wins.
		"--no-proxy-server", "--host-resolver-rules=MAP "+options.ConfinedTo+" "+options.ConfinedTo+", MAP * ~NOTFOUND",
		"--disable-background-timer-throttling", "--disable-renderer-backgrounding", "--disable-backgrounding-occluded-windows",
	)
	cmd.Dir = options.Folder
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return !neededVariable.MatchString(variable) })
	// TMPDIR is relative because a socket goes there, whose path may have only 107 bytes.
	cmd.Env = append(cmd.Env, "HOME="+options.Folder, "TMPDIR=.", "BREAKPAD_DUMP_LOCATION="+dumpFolder(options))
	tieToParent(cmd)

	// Chromium moves large blobs to disk, and no flag stops it. A file in the folder's place does.
	if err := os.MkdirAll(filepath.Join(profile, "Default"), 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(profile, "Default", "blob_storage"), nil, 0o600)
}

func dumpFolder(options Options) string { return filepath.Join(options.Folder, "crashes") }

// refuseDumps leaves the crash handler nowhere to write, since a dump has pieces of memory.
// The browser will not start without the handler, nor the handler without its folder.
func refuseDumps(options Options) error { return os.RemoveAll(dumpFolder(options)) }
