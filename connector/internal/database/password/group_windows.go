package password

import "os/exec"

// endWithChildren leaves the default, which ends only the program itself.
func endWithChildren(*exec.Cmd) {}
