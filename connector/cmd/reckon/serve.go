package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"

	"github.com/spf13/cobra"

	"reckon/connector/internal/app"
	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
)

func serveCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Run the connector",
		Long:  "Run the connector in the foreground. It logs JSON to standard error, reloads on SIGHUP, and lets requests finish when it is told to stop.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := g.loadConfig()
			if err != nil {
				return err
			}
			return serve(cmd.Context(), cfg, newLogger())
		},
	}
}

func serve(ctx context.Context, cfg *config.Config, log *slog.Logger) error {
	hangups := hangups()
	// The port comes first, so that a second copy stops before it migrates the first one's store.
	listener, err := net.Listen("tcp", cfg.Listen)
	if err != nil {
		return fmt.Errorf("%w; stop whatever has that address, or change `listen` in %s", err, cfg.Path)
	}
	defer listener.Close()
	if err := store.Upgrade(ctx, cfg); err != nil {
		return err
	}
	connector, err := app.Open(ctx, cfg, log)
	if err != nil {
		return err
	}
	defer connector.Close()
	defer onEach(hangups, func() { _ = connector.Reload(ctx, "SIGHUP") })() // It logs its outcome.
	return connector.Serve(ctx, listener)
}
