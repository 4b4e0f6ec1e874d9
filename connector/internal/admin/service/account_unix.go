//go:build unix

package service

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"syscall"

	"reckon/connector/internal/config"
)

// ownFile matches what the connector leaves in data_dir, even when it is killed.
var ownFile = regexp.MustCompile(`^(reckon\.db.*|reckon\.(err|out)\.log|upgrade\.lock|control-.+\.json|\.reckon-backup-.+)$`)

func accountName() string {
	// macOS has no command that makes a system account.
	if runtime.GOOS == "darwin" {
		return "daemon"
	}
	return name
}

// MakePrivate keeps a file from the machine's other users. Its group, which may be the service's, is left alone.
func MakePrivate(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return os.Chmod(path, info.Mode().Perm()&^0o007)
}

// handOver lets the service's account own its data, and read but not change its configuration.
func handOver(cfg *config.Config, executable string) error {
	account, err := ensureAccount(cfg.DataDir)
	if err != nil {
		return err
	}
	id := credential(account)
	trial := exec.Command(executable, "--version")
	trial.SysProcAttr = &syscall.SysProcAttr{Credential: id}
	if err := trial.Run(); err != nil {
		return fmt.Errorf("the account %s may not run %s. Copy it to /usr/local/bin and install from there", account.Username, executable)
	}
	if err := giveData(cfg.DataDir, id); err != nil {
		return err
	}
	for _, path := range []string{cfg.Path, cfg.EnvFile} {
		if path == "" {
			continue
		}
		if err := errors.Join(os.Chown(path, 0, int(id.Gid)), os.Chmod(path, 0o640)); err != nil {
			return err
		}
	}
	return nil
}

func ensureAccount(home string) (*user.User, error) {
	if account, err := user.Lookup(accountName()); err == nil {
		return account, nil
	}
	err := execute("useradd", "--system", "--user-group", "--no-create-home", "--home-dir", home, "--shell", "/usr/sbin/nologin", name)
	if err != nil {
		return nil, err
	}
	return user.Lookup(name)
}

// giveData refuses a shared folder, which a careless data_dir such as /var/lib would otherwise give away.
func giveData(dir string, id *syscall.Credential) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	paths := []string{dir + "/."}
	for _, entry := range entries {
		if entry.Name() == "lost+found" {
			continue
		}
		if !ownFile.MatchString(entry.Name()) {
			return fmt.Errorf("data_dir %s also holds %s. Give Reckon a folder of its own", dir, entry.Name())
		}
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	for _, path := range paths {
		if err := os.Lchown(path, int(id.Uid), int(id.Gid)); err != nil {
			return err
		}
	}
	return nil
}

// ActAsOwner makes root, for good, the account that owns dir, and returns its name. The
// process then meets the same permissions as the service, and leaves no file that only
// root may open. For anyone else, or a folder of root's own, it does nothing.
func ActAsOwner(dir string) (string, error) {
	var folder syscall.Stat_t
	if foreign := syscall.Stat(dir, &folder) == nil && folder.Uid != 0; !foreign || os.Geteuid() != 0 {
		return "", nil
	}
	owner := strconv.Itoa(int(folder.Uid))
	id := &syscall.Credential{Uid: folder.Uid, Gid: folder.Gid}
	if account, err := user.LookupId(owner); err == nil {
		owner, id = account.Username, credential(account)
	}
	var groups []int
	for _, group := range id.Groups {
		groups = append(groups, int(group))
	}
	return owner, errors.Join(syscall.Setgroups(groups), syscall.Setgid(int(id.Gid)), syscall.Setuid(int(id.Uid)))
}

func credential(account *user.User) *syscall.Credential {
	number := func(id string) uint32 {
		n, _ := strconv.ParseUint(id, 10, 32) // Ids are decimal on every Unix.
		return uint32(n)
	}
	id := &syscall.Credential{Uid: number(account.Uid), Gid: number(account.Gid)}
	groups, _ := account.GroupIds() // Without the list, the primary group still applies.
	for _, group := range groups {
		id.Groups = append(id.Groups, number(group))
	}
	return id
}
