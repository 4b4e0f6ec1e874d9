package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database/environment"
	"reckon/connector/internal/definition"
	"reckon/connector/internal/reference"
	"reckon/connector/internal/store"
)

func importDefinitionsCommand(g *globals, asJSON *bool) *cobra.Command {
	var request definition.Import
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Try the tables, metrics and words of a TOML file, and approve all or none",
		Example: `  reckon definitions import shop.toml --env shop
  reckon definitions import tenants.toml --env tenants --key acme --prune`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			return g.withStore(cmd.Context(), func(cfg *config.Config, records *store.Store) error {
				request.Path, request.Operator = args[0], localUser()
				if request.Environment, err = definitionsEnvironment(cfg, request.Environment); err != nil {
					return err
				}
				databases := environment.New(cfg)
				defer databases.Close()
				done, err := definition.Service{Config: cfg, Store: records, Databases: databases}.Import(cmd.Context(), file, request)
				switch {
				case err != nil:
					return fmt.Errorf("nothing was imported:\n%w", err)
				case *asJSON:
					return printJSON(cmd.OutOrStdout(), done)
				}
				return printImported(cmd.OutOrStdout(), done)
			})
		},
	}
	cmd.Flags().StringVar(&request.Environment, "env", "", "the environment's `NAME`, if there are several")
	cmd.Flags().StringVar(&request.Key, "key", "", "in a catalog, try them on the tenant with this `KEY`, and not the default one")
	cmd.Flags().BoolVar(&request.Prune, "prune", false, "remove the shared definitions that the file does not have")
	return cmd
}

func printImported(w io.Writer, done definition.Imported) error {
	list := func(verb string, names []string) {
		for _, name := range names {
			fmt.Fprintf(w, "%-8s %s\n", verb, reference.Harmless(name, ""))
		}
	}
	list("added", done.Added)
	list("changed", done.Changed)
	list("removed", done.Removed)
	_, err := fmt.Fprintf(w, "Added: %d. Changed: %d. Removed: %d. Unchanged: %d.\n",
		len(done.Added), len(done.Changed), len(done.Removed), done.Unchanged)
	return err
}

func exportDefinitionsCommand(g *globals, asJSON *bool) *cobra.Command {
	var chosen string
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Print the approved tables and metrics, the shared words and the test questions, as TOML",
		Example: `  reckon definitions export --env shop > shop.toml`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return g.withStore(cmd.Context(), func(cfg *config.Config, records *store.Store) error {
				name, err := definitionsEnvironment(cfg, chosen)
				if err != nil {
					return err
				}
				shared, err := records.Shared(cmd.Context(), name)
				switch {
				case err != nil:
					return err
				case *asJSON:
					return printJSON(cmd.OutOrStdout(), shared)
				}
				tests, err := records.TestQuestions(cmd.Context(), name)
				if err != nil {
					return err
				}
				off, err := records.Exemptions(cmd.Context(), name)
				if err != nil {
					return err
				}
				return config.WriteDefinitions(cmd.OutOrStdout(), shared, tests, off)
			})
		},
	}
	cmd.Flags().StringVar(&chosen, "env", "", "the environment's `NAME`, if there are several")
	return cmd
}
