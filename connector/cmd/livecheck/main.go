// Livecheck asks ten questions of the demo shop through a configured model, and marks the answers against SQL.
// It is `go tool task test:live`, and is not shipped.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"

	"reckon/connector/internal/agent/providers"
	"reckon/connector/internal/app"
	"reckon/connector/internal/config"
	"reckon/connector/internal/demo"
	"reckon/connector/internal/demo/shop"
)

func main() {
	path := flag.String("config", "", "take the agent from this `FILE`; the default is the demo's environment variables, and then the usual reckon.toml")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, *path, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "livecheck:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, configPath string, out io.Writer) error {
	source, err := agentSource(configPath)
	if err != nil {
		return fmt.Errorf("%w. Set ANTHROPIC_API_KEY or OPENAI_API_KEY, or add `-- --config FILE`", err)
	}
	folder, err := os.MkdirTemp("", "reckon-live-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	cfg, err := demo.Shop(ctx, folder, config.DefaultListen)
	if err != nil {
		return err
	}
	cfg.Agent, cfg.Proxy, cfg.CAFile = source.Agent, source.Proxy, source.CAFile
	connector, err := app.Open(ctx, cfg, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	defer connector.Close()
	if err := demo.Define(ctx, connector); err != nil {
		return err
	}
	db, err := shop.Open(filepath.Join(folder, "shop.db"))
	if err != nil {
		return err
	}
	defer db.Close()
	return examine(ctx, connector, db, out)
}

// agentSource is a configuration of which only the way to the model is used.
func agentSource(path string) (*config.Config, error) {
	if agent := providers.FromEnvironment(); path == "" && agent != nil {
		return &config.Config{Agent: agent}, nil
	}
	cfg, err := config.Load(path)
	if err == nil && cfg.Agent == nil {
		return nil, errors.New(cfg.Path + " has no [agent]")
	}
	return cfg, err
}
