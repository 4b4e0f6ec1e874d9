package browser

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
)

// maxWrapperBytes is more than the script that Ubuntu installs as chromium-browser.
const maxWrapperBytes = 16_000

// ErrNone says that no browser is named or installed.
var ErrNone = errors.New("no Chrome, Chromium or Edge was found; install one, or set RECKON_BROWSER to its path")

var snapCommand = regexp.MustCompile(`/snap/bin/([\w-]+)`)

// Find returns the browser that is named, or else the one in RECKON_BROWSER, or else the first one installed.
// A snap comes last, since it cannot run as a service.
func Find(named string) (string, error) {
	if named = cmp.Or(named, os.Getenv("RECKON_BROWSER")); named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", err
		}
		return filepath.Abs(path)
	}
	var snap string
	for _, name := range []string{
		"chromium", "google-chrome", "google-chrome-stable", "chromium-browser", "microsoft-edge", "microsoft-edge-stable",
		"/snap/bin/chromium",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		"/Applications/Chromium.app/Contents/MacOS/Chromium",
		"/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
		os.ExpandEnv(`${ProgramFiles}\Google\Chrome\Application\chrome.exe`),
		os.ExpandEnv(`${LocalAppData}\Google\Chrome\Application\chrome.exe`),
		os.ExpandEnv(`${ProgramFiles(x86)}\Microsoft\Edge\Application\msedge.exe`),
		os.ExpandEnv(`${ProgramFiles}\Microsoft\Edge\Application\msedge.exe`),
	} {
		if path, err := exec.LookPath(name); err == nil {
			if snapOf(path) == "" {
				return path, nil
			}
			snap = cmp.Or(snap, path)
		}
	}
	if snap == "" {
		return "", ErrNone
	}
	return snap, nil
}

// TempRoot is where to make temporary folders that a browser can reach. A snap
// has a /tmp of its own, and may not read the hidden folders of a home.
func TempRoot(program string) (string, error) {
	snap := snapOf(program)
	if snap == "" {
		return filepath.Abs(os.TempDir())
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	common := filepath.Join(home, "snap", snap, "common")
	return common, os.MkdirAll(common, 0o700)
}

// snapOf names the snap whose command is at path, or is linked or wrapped there. It is empty for any other program.
func snapOf(path string) string {
	link, _ := os.Readlink(path)
	if match := snapCommand.FindStringSubmatch(path + "\n" + link + "\n" + script(path)); match != nil {
		return match[1]
	}
	return ""
}

// script is the start of a program, if it is a script.
func script(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, maxWrapperBytes))
	if !bytes.HasPrefix(text, []byte("#!")) {
		return ""
	}
	return string(text)
}

// HasDisplay says whether a browser could show a window.
func HasDisplay() bool {
	return runtime.GOOS != "linux" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
