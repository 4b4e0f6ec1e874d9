//go:build unix

package password

import (
	"os/exec"
	"syscall"
)

// endWithChildren is needed because az and gcloud are scripts that start Python.
func endWithChildren(program *exec.Cmd) {
	program.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	program.Cancel = func() error { return syscall.Kill(-program.Process.Pid, syscall.SIGKILL) }
}
