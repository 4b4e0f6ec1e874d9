// Reckon answers questions about a private database with computed figures.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"os/user"
	"syscall"

	"github.com/spf13/cobra"

	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
	"reckon/connector/internal/version"
)

// errSilent fails a command that has already said why.
var errSilent = errors.New("failed")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process without waiting for the drain.
	context.AfterFunc(ctx, stop)
	if err := rootCommand().ExecuteContext(ctx); err != nil {
		if !errors.Is(err, errSilent) {
			fmt.Fprintln(os.Stderr, "reckon:", err)
		}
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	g := &globals{}
	root := &cobra.Command{
		Use:           "reckon",
		Short:         "Answer questions about a private database with computed figures",
		Version:       version.Version,
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRun: func(cmd *cobra.Command, _ []string) {
			cmd.SetContext(store.WithOrigin(cmd.Context(), store.Origin{Administrator: localUser()}))
		},
	}
	root.PersistentFlags().StringVar(&g.configPath, "config", "", "read the configuration from `FILE`")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(
		initCommand(g),
		openCommand(g),
		demoCommand(g),
		serveCommand(g),
		reloadCommand(g),
		serviceCommand(g),
		healthCommand(g),
		extensionCommand(),
		pairCommand(g),
		usersCommand(g),
		definitionsCommand(g),
		askCommand(g),
		evalCommand(g),
		reportCommand(g),
		mcpCommand(g),
		scheduleCommand(g),
		resolveCommand(g),
		auditCommand(g),
		usageCommand(g),
		backupCommand(g),
		restoreCommand(g),
		agentCommand(g),
	)
	return root
}

// commandGroup fails on a misspelt subcommand, where cobra would print the help and succeed.
func commandGroup(group *cobra.Command) *cobra.Command {
	group.Args = cobra.NoArgs
	group.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	return group
}

// globals are the flags that every command takes.
type globals struct{ configPath string }

func (g *globals) loadConfig() (*config.Config, error) { return config.Load(g.configPath) }

// withStore runs a command that needs only the config and the store.
func (g *globals) withStore(ctx context.Context, run func(*config.Config, *store.Store) error) error {
	cfg, err := g.loadConfig()
	if err != nil {
		return err
	}
	records, err := store.Open(ctx, cfg)
	if err != nil {
		return err
	}
	defer records.Close()
	return run(cfg, records)
}

func newLogger() *slog.Logger { return slog.New(slog.NewJSONHandler(os.Stderr, nil)) }

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// localUser names whoever is at this terminal, even through sudo.
func localUser() string {
	if name := os.Getenv("SUDO_USER"); name != "" {
		return name
	}
	if current, err := user.Current(); err == nil {
		return current.Username
	}
	return "local"
}
