package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"reckon/connector/internal/config"
	"reckon/connector/internal/control"
)

func reloadCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "reload",
		Short: "Have the running connector take a changed configuration",
		Long: `Have the running connector read its configuration, secrets, certificate and notes again. No turn is lost.

It keeps what it has if any of them is wrong, or if a database or model that answers now would not.
SIGHUP does the same, and is how a hosted agent is reloaded. A change of listen or data_dir needs a restart.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := g.loadConfig()
			if err != nil {
				if _, notHosted := config.LoadHosted(g.configPath); notHosted == nil {
					return errors.New("that is a hosted agent's configuration. Send its process SIGHUP, and read the outcome in its log")
				}
				return fmt.Errorf("nothing was changed: %w", err)
			}
			connector, err := control.Find(cfg)
			if err == nil {
				err = connector.Reload(cmd.Context(), localUser())
			}
			switch {
			case errors.Is(err, os.ErrPermission):
				return fmt.Errorf("%w. Run this as the service's account, or with sudo", err)
			case errors.Is(err, control.ErrUnreachable):
				return fmt.Errorf("no connector is running on %s with this data_dir. Start it, or restart it if you changed either", cfg.Listen)
			case err != nil:
				return fmt.Errorf("nothing was changed: %w", err)
			}
			fmt.Fprintln(cmd.OutOrStdout(), "Reloaded.")
			return nil
		},
	}
}

// hangups keeps SIGHUP from ending the process from now on.
func hangups() chan os.Signal {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGHUP)
	return signals
}

// onEach acts on one signal at a time, until stop returns.
func onEach(signals chan os.Signal, act func()) (stop func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		for range signals {
			act()
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
		<-done
	}
}
