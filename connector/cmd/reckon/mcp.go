package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"reckon/connector/internal/access"
	"reckon/connector/internal/app"
	"reckon/connector/internal/config"
	"reckon/connector/internal/mcp"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

func mcpCommand(g *globals) *cobra.Command {
	var choice mcp.Choice
	var user string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Offer Reckon's tools to another agent, over MCP",
		Long: `Speak the Model Context Protocol on standard input and output. The client starts this command, and
needs no running connector. It gets the tools and the summaries that Reckon's own agent gets.`,
		Example: `  claude mcp add reckon -- reckon mcp
  reckon mcp --env tenants --key acme`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := g.loadConfig()
			if err != nil {
				return err
			}
			// The client is the agent, so a model's settings must not stand in its way.
			cfg.Agent = nil
			connector, err := app.Open(cmd.Context(), cfg, newLogger())
			if err != nil {
				return err
			}
			defer connector.Close()
			who, err := connector.Auth.Operator(cmd.Context(), user)
			if err != nil {
				return err
			}
			if err := connector.Headless.Available(); err != nil {
				cmd.PrintErrln("Offering only the tools that need no browser.", err)
			}
			return connector.MCP.ServeStdio(cmd.Context(), who, choice, os.Stdin, os.Stdout)
		},
		PreRunE: func(*cobra.Command, []string) error { return protocol.CheckName("A user's name", user) },
	}
	cmd.Flags().StringArrayVar(&choice.Environments, "env", nil, "offer only this environment's `NAME`; repeat for more (default all)")
	cmd.Flags().StringVar(&choice.Key, "key", "", "the tenant `KEY`, for a catalog")
	cmd.Flags().StringVar(&user, "user", localUser(), "the `NAME` in whose History the investigations appear")
	cmd.AddCommand(mcpTokenCommand(g))
	return cmd
}

func mcpTokenCommand(g *globals) *cobra.Command {
	var grant access.Grant
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "token",
		Short: "Print a token for /mcp on a running connector",
		Long: `Pair an MCP client, and print its bearer token. The token opens /mcp and no other route, so an agent
that finds it in its own settings can neither fetch rows nor allow itself more of the release budget.`,
		Example: `  reckon mcp token --user support-1 --env tenants --key 'eu-*'`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return g.withStore(cmd.Context(), func(cfg *config.Config, records *store.Store) error {
				paired, err := access.New(records, cfg).PairAgent(cmd.Context(), grant)
				if err != nil {
					return err
				}
				if asJSON {
					return printJSON(cmd.OutOrStdout(), paired)
				}
				fmt.Fprintln(cmd.OutOrStdout(), paired.Token)
				cmd.PrintErrf("Give the client the connector's address followed by /mcp, and the header \"Authorization: Bearer TOKEN\".\n"+
					"It works as %s, and is not shown again. `reckon users` lists and revokes it.\n", paired.User)
				return nil
			})
		},
	}
	cmd.Flags().StringVar(&grant.User, "user", localUser(), "the `NAME` in whose History the investigations appear")
	cmd.Flags().StringArrayVar(&grant.Environments, "env", nil, "allow only this environment's `NAME`; repeat for more (default all)")
	cmd.Flags().StringArrayVar(&grant.Keys, "key", nil, "allow tenant keys that match `PATTERN`, where * is any text; repeat for more (default resolve_key only)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
