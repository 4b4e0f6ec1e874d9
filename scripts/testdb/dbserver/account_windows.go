package dbserver

import "syscall"

func (*account) attributes() *syscall.SysProcAttr { return nil }
