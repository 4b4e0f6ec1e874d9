package main

import (
	"github.com/spf13/cobra"

	"reckon/connector/internal/agent"
	"reckon/connector/internal/agent/hosted"
	"reckon/connector/internal/agent/providers"
	"reckon/connector/internal/config"
)

func agentCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "agent --config FILE",
		Short: "Run a hosted agent, so that connectors need no model key",
		Long: `Run a hosted agent. It holds the model key and answers the connectors named in
its configuration. It keeps no state, so any number of replicas may share an address.
SIGHUP makes it take a changed configuration, or keep the old if that is wrong.

  listen = "127.0.0.1:7412"    # elsewhere, add tls_cert and tls_key, or behind_proxy = true

  [agent]
  provider = "anthropic"
  api_key  = "${ANTHROPIC_API_KEY}"

  [connectors.london]
  token = "${LONDON_TOKEN}"
  rate  = 2000                 # requests a minute`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			hangups, log := hangups(), newLogger()
			cfg, model, err := loadHosted(g.configPath)
			if err != nil {
				return err
			}
			server, err := hosted.NewServer(cfg, model, log)
			if err != nil {
				return err
			}
			defer onEach(hangups, func() {
				cfg, model, err := loadHosted(g.configPath)
				if err == nil {
					err = server.Reload(cmd.Context(), cfg, model)
				}
				if err != nil {
					log.Error("kept the configuration in use", "error", err)
				} else {
					log.Info("reloaded")
				}
			})()
			return server.Serve(cmd.Context())
		},
	}
}

func loadHosted(path string) (*config.Hosted, agent.Agent, error) {
	cfg, err := config.LoadHosted(path)
	if err != nil {
		return nil, nil, err
	}
	client, err := cfg.HTTPClient()
	if err != nil {
		return nil, nil, err
	}
	model, err := providers.New(cfg.Agent, client)
	return cfg, model, err
}
