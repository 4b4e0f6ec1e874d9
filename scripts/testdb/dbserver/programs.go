package dbserver

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
)

// find looks on PATH, which covers an active conda environment, and then
// where Debian and Homebrew keep servers. apt and brew name the package.
func find(program, apt, brew string) (string, error) {
	if path, err := exec.LookPath(program); err == nil {
		return path, nil
	}
	for _, dir := range []string{
		"/usr/sbin", "/usr/lib/postgresql/*/bin",
		"/opt/homebrew/opt/" + brew + "*/bin", "/usr/local/opt/" + brew + "*/bin",
	} {
		if matches, _ := filepath.Glob(filepath.Join(dir, program)); len(matches) > 0 {
			return slices.Max(matches), nil
		}
	}
	install := "sudo apt-get install " + apt
	if runtime.GOOS == "darwin" {
		install = "brew install " + brew
	}
	return "", fmt.Errorf("%s is not installed; run: %s", program, install)
}
