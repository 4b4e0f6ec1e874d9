package browser

import (
	"os/exec"
	"syscall"
)

// tieToParent has the kernel end the browser with us, even one too stuck to see its pipe close.
// A group of its own spares it a Ctrl-C, so that we can stop its work in good order.
func tieToParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}

// endHelpers ends the rest of that group. A helper that was still starting would make the browser's folder again, after it is removed.
func endHelpers(cmd *exec.Cmd) {
	if cmd.Process != nil && cmd.SysProcAttr != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
}
