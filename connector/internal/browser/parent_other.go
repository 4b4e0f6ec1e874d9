//go:build !linux

package browser

import "os/exec"

// tieToParent has nothing to add: the browser exits when its pipe closes.
func tieToParent(*exec.Cmd) {}

func endHelpers(*exec.Cmd) {}
