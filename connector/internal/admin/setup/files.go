package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"reckon/connector/internal/admin/service"
	"reckon/connector/internal/config"
)

// CheckVacant refuses a path at which saving would replace a file.
func CheckVacant(path string) error {
	for _, file := range []string{path, envPath(path)} {
		if _, err := os.Stat(file); err == nil {
			return fmt.Errorf("%s already exists. Edit it, name another with --config, or add --force to replace it and keep a copy", file)
		}
	}
	return nil
}

// Load reads the draft as the service will, from a temporary copy, so that it can be tested before it is saved.
func (d *Draft) Load() (*config.Config, error) {
	dir, err := os.MkdirTemp("", "reckon-init-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	trial := filepath.Join(dir, filepath.Base(d.path))
	if err := d.saveAt(trial); err != nil {
		return nil, err
	}
	cfg, err := config.Load(trial)
	if mistake, ok := errors.AsType[*config.Mistake](err); ok {
		return nil, errors.New(mistake.Message) // Its line is in a file that nobody has seen.
	} else if err != nil {
		return nil, err
	}
	for name, env := range cfg.Environments {
		env.Dir = filepath.Dir(d.path)
		cfg.Environments[name] = env
	}
	return cfg, nil
}

// Save writes both files, and returns the copies that it made of any that they replace.
func (d *Draft) Save() (copies []string, err error) {
	for _, file := range []string{d.path, envPath(d.path)} {
		old, err := os.ReadFile(file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		backup := file + time.Now().Format(".20060102T150405.000.bak")
		if err == nil {
			err = writePrivate(backup, string(old))
		}
		if err != nil {
			return nil, err
		}
		copies = append(copies, backup)
	}
	return copies, d.saveAt(d.path)
}

func (d *Draft) saveAt(path string) error {
	dir := filepath.Dir(path)
	if _, err := os.Stat(dir); err != nil {
		// Whatever the umask, the service's account must get through the folder.
		if err := errors.Join(os.MkdirAll(dir, 0o755), os.Chmod(dir, 0o755)); err != nil {
			return fmt.Errorf("cannot create %s. Run this with sudo, or name another place with --config", dir)
		}
	}
	if err := writePrivate(envPath(path), d.secrets.String()); err != nil {
		return err
	}
	return writePrivate(path, d.config.String())
}

// writePrivate writes in place, so that an installed service can still read the file.
func writePrivate(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err = service.MakePrivate(path); err == nil {
		_, err = file.WriteString(text)
	}
	return errors.Join(err, file.Close())
}
