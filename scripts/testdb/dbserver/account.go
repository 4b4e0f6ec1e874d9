package dbserver

import (
	"os"
	"os/user"
	"strconv"
)

// account is who a server runs as. Nil is the current user.
type account struct{ uid, gid int }

// dropRoot hands the server to "nobody", since PostgreSQL and PgBouncer refuse to run as root.
func (s *Server) dropRoot() error {
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	s.owner = &account{}
	if s.owner.uid, err = strconv.Atoi(nobody.Uid); err != nil {
		return err
	}
	if s.owner.gid, err = strconv.Atoi(nobody.Gid); err != nil {
		return err
	}
	return s.owner.own(s.dir)
}

func (a *account) own(path string) error {
	if a == nil {
		return nil
	}
	return os.Chown(path, a.uid, a.gid)
}
