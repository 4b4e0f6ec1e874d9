package demo

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"reckon/connector/internal/access"
	"reckon/connector/internal/agent/providers"
	"reckon/connector/internal/app"
	"reckon/connector/internal/config"
	"reckon/connector/internal/demo/shop"
)

// WithQuestions lends a connector on a new shop that has its test questions.
// The model is that of the config at path. With no path it is the demo's own, or else that of the usual config.
func WithQuestions(ctx context.Context, path string, definitions bool, use func(*app.App, access.Identity) error) error {
	folder, err := os.MkdirTemp("", "reckon-eval-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	cfg, err := newShop(ctx, folder, config.DefaultListen)
	if err != nil {
		return err
	}
	if cfg.Agent = providers.FromEnvironment(); path != "" || cfg.Agent == nil {
		own, err := config.Load(path)
		if err != nil {
			return fmt.Errorf("%w\nFor a model, set ANTHROPIC_API_KEY or OPENAI_API_KEY, or name a config that has an [agent]", err)
		}
		cfg.Agent, cfg.Proxy, cfg.CAFile, cfg.Browser, cfg.Limits = own.Agent, own.Proxy, own.CAFile, own.Browser, own.Limits
	}
	connector, err := app.Open(ctx, cfg, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	defer connector.Close()
	file := shop.Questions
	if definitions {
		file = shop.Definitions + file
	}
	if err := define(ctx, connector, file); err != nil {
		return err
	}
	who, err := connector.Auth.Operator(ctx, visitor.User)
	if err != nil {
		return err
	}
	return use(connector, who)
}
