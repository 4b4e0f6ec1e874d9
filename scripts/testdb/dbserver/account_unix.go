//go:build unix

package dbserver

import "syscall"

// attributes also give the process a group of its own, so that Ctrl-C leaves the shutdown to its owner.
func (a *account) attributes() *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setpgid: true}
	if a != nil {
		attributes.Credential = &syscall.Credential{Uid: uint32(a.uid), Gid: uint32(a.gid)}
	}
	return attributes
}
