package service

import (
	"errors"
	"os"
	"os/user"

	"reckon/connector/internal/config"
)

// inherited makes a folder's permission hold for all that is in it.
const inherited = "(OI)(CI)"

// accountName is a virtual account: Windows makes it with the service, and it has no password.
func accountName() string { return `NT SERVICE\` + name }

// MakePrivate leaves a file or folder to this user, the administrators and the system.
// They are named by SID, because their names are translated.
func MakePrivate(path string) error {
	me, err := user.Current()
	if err != nil {
		return err
	}
	access := "F"
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		access = inherited + access
	}
	return execute("icacls", path, "/inheritance:r", "/grant:r", "*"+me.Uid+":"+access, "*S-1-5-32-544:"+access, "*S-1-5-18:"+access)
}

// handOver lets the service's account change its data, and read but not change its configuration.
func handOver(cfg *config.Config, executable string) error {
	grant := func(path, access string) error {
		if path == "" {
			return nil
		}
		return execute("icacls", path, "/grant", accountName()+":"+access)
	}
	return errors.Join(
		MakePrivate(cfg.DataDir), grant(cfg.DataDir, inherited+"M"),
		grant(cfg.Path, "R"), grant(cfg.EnvFile, "R"), grant(executable, "RX"),
	)
}

// ActAsOwner does nothing on Windows, where a new file takes its folder's permissions.
func ActAsOwner(string) (string, error) { return "", nil }
