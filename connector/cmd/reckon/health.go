package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"reckon/connector/internal/admin/health"
	"reckon/connector/internal/admin/service"
	"reckon/connector/internal/config"
	"reckon/protocol"
)

func healthCommand(g *globals) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "health",
		Short: "Check the service, its databases and its model",
		Long: `Check the configuration, the running service, its store, each database and the model, within ten seconds.

A check whose prerequisite failed is skipped, so each FAIL is a root cause, with its remedy beneath.
The exit status is 1 if any check failed, and otherwise 0; a warning is not a failure.`,
		Example: `  sudo reckon health
  reckon health --json | jq '.checks[] | select(.status == "fail")'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return showHealth(cmd.OutOrStdout(), g.checkHealth(cmd.Context()), asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// checkHealth gives up root for the service's account, since root would pass checks that the service fails.
func (g *globals) checkHealth(ctx context.Context) protocol.Health {
	cfg, err := g.loadConfig()
	if err != nil {
		return health.Unconfigured(err)
	}
	account, err := service.ActAsOwner(cfg.DataDir)
	if account != "" && err == nil {
		_, err = config.Load(cfg.Path)
	}
	if err != nil {
		return health.Unconfigured(fmt.Errorf("as %s, who owns data_dir: %w", account, err))
	}
	return health.Run(ctx, health.Subject{Config: cfg})
}

func showHealth(w io.Writer, report protocol.Health, asJSON bool) error {
	if !asJSON {
		health.Print(w, report, showsColour(w))
	} else if err := printJSON(w, report); err != nil {
		return err
	}
	if !report.Healthy {
		return errSilent
	}
	return nil
}

// showsColour leaves Windows out, because its older console prints the codes as text.
func showsColour(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && runtime.GOOS != "windows"
}
