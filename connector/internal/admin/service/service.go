// Package service installs the connector under systemd, launchd or the Windows service manager.
package service

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"runtime"

	system "github.com/kardianos/service"

	"reckon/connector/internal/config"
)

const name = "reckon"

// Status is what the service manager knows of the service.
type Status string

// A service that has failed is Stopped.
const (
	Running      Status = "running"
	Stopped      Status = "stopped"
	NotInstalled Status = "not installed"
)

// ForMachine says whether this user's commands concern the machine's service, or one of their own.
func ForMachine() bool { return runtime.GOOS == "windows" || os.Geteuid() == 0 }

// Logs says where to read the service's log.
func Logs() string {
	me, _ := user.Current()
	switch {
	case runtime.GOOS == "windows":
		return "Event Viewer, under Application, source reckon"
	case runtime.GOOS == "darwin":
		return "reckon.err.log in data_dir"
	case ForMachine(), me != nil && me.Username == accountName():
		return "`journalctl -u reckon`"
	}
	return "`journalctl --user -u reckon`"
}

func manager(definition *system.Config) (system.Service, error) {
	// The library would fall back to an init script, with none of the unit's confinement.
	if runtime.GOOS == "linux" && system.Platform() != "linux-systemd" {
		return nil, errors.New("systemd is not running on this machine. Have your own supervisor run `reckon serve`; " +
			"`reckon service install --print` shows the unit")
	}
	return system.New(nil, definition)
}

func identity() *system.Config {
	return &system.Config{Name: name, Option: system.KeyValue{"UserService": !ForMachine()}}
}

func define(cfg *config.Config, executable string) *system.Config {
	definition := identity()
	definition.DisplayName = "Reckon connector"
	definition.Description = "Runs read-only queries for the Reckon extension."
	definition.Executable = executable
	definition.Arguments = []string{"serve", "--config", cfg.Path}
	if runtime.GOOS == "windows" {
		definition.Arguments = []string{"service", "run", "--config", cfg.Path}
	}
	if ForMachine() {
		definition.UserName = accountName()
	}
	// Each platform reads the options that are its own.
	definition.Option["SystemdScript"] = Unit(cfg, executable, ForMachine())
	definition.Option["RunAtLoad"] = true
	definition.Option["LogDirectory"] = cfg.DataDir
	definition.Option["OnFailure"] = "restart"
	definition.Option["OnFailureDelayDuration"] = "5s"
	return definition
}

// Install registers and starts the service. If that fails, it leaves none behind.
func Install(cfg *config.Config, executable string) error {
	service, err := manager(define(cfg, executable))
	if err != nil {
		return err
	}
	if status(service) != NotInstalled {
		return errors.New("the service is already installed. To replace it, run `reckon service uninstall` first; no data is lost")
	}
	if err := os.MkdirAll(cfg.DataDir, 0o700); err != nil {
		return err
	}
	// A Windows service's account exists only once the service does.
	if err = service.Install(); err == nil && ForMachine() {
		err = handOver(cfg, executable)
	}
	if err == nil {
		err = service.Start()
	}
	if err != nil {
		_ = service.Uninstall() // The first error is the one to report.
		return fmt.Errorf("could not install the service: %w", err)
	}
	return nil
}

// Uninstall stops and removes the service. Its account, configuration and data stay.
func Uninstall() error {
	return control("remove", func(service system.Service) error {
		stopErr := stop(service)
		if runtime.GOOS == "linux" {
			// systemd remembers a failed unit after its file has gone, and it would still seem to be installed.
			_ = systemctl("reset-failed") // This fails for a unit that systemd has already forgotten.
		}
		return errors.Join(stopErr, service.Uninstall())
	})
}

// Start starts the service, unless it is running.
func Start() error {
	return control("start", func(service system.Service) error {
		if status(service) == Running {
			return nil
		}
		return service.Start()
	})
}

// Stop has the service drain and exit, unless it has.
func Stop() error { return control("stop", stop) }

func stop(service system.Service) error {
	// Between two crashes a service is not running, and must still be told to stay down.
	running := status(service) == Running
	if err := service.Stop(); running {
		return err
	}
	return nil
}

// Query asks the service manager.
func Query() (Status, error) {
	service, err := manager(identity())
	if err != nil {
		return "", err
	}
	return status(service), nil
}

func status(service system.Service) Status {
	switch state, err := service.Status(); {
	case errors.Is(err, system.ErrNotInstalled):
		return NotInstalled
	case state == system.StatusRunning && !awaitsRestart():
		return Running
	}
	return Stopped
}

// awaitsRestart is for a unit between two crashes, which the library calls running.
func awaitsRestart() bool { return runtime.GOOS == "linux" && systemctl("is-active") != nil }

func systemctl(verb string) error {
	scope := "--user"
	if ForMachine() {
		scope = "--system"
	}
	return execute("systemctl", verb, scope, name)
}

func control(verb string, action func(system.Service) error) error {
	service, err := manager(identity())
	if err != nil {
		return err
	}
	if status(service) == NotInstalled {
		return errors.New("this user has no service installed. Run `reckon service install`, or use sudo for the machine's service")
	}
	if err := action(service); err != nil {
		return fmt.Errorf("could not %s the service: %w. Its log is in %s", verb, err, Logs())
	}
	return nil
}
