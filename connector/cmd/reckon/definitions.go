package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"reckon/connector/internal/config"
	"reckon/connector/internal/definition"
	"reckon/connector/internal/reference"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

func definitionsCommand(g *globals) *cobra.Command {
	cmd := commandGroup(&cobra.Command{Use: "definitions", Short: "Keep the team's words, approved tables and metrics"})
	asJSON := cmd.PersistentFlags().Bool("json", false, "print JSON")
	cmd.AddCommand(listDefinitionsCommand(g, asJSON), addDefinitionCommand(g, asJSON), removeDefinitionCommand(g),
		importDefinitionsCommand(g, asJSON), exportDefinitionsCommand(g, asJSON))
	return cmd
}

func listDefinitionsCommand(g *globals, asJSON *bool) *cobra.Command {
	var environment string
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List everyone's definitions",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return g.withStore(cmd.Context(), func(_ *config.Config, records *store.Store) error {
				found, err := records.AllDefinitions(cmd.Context())
				found = slices.DeleteFunc(found, func(d protocol.Definition) bool { return d.Environment != cmp.Or(environment, d.Environment) })
				switch {
				case err != nil:
					return err
				case *asJSON:
					return printJSON(cmd.OutOrStdout(), found)
				case len(found) == 0:
					cmd.PrintErrln("There are no definitions. Add one with `reckon definitions add`, or /remember in the panel.")
					return nil
				}
				return printDefinitions(cmd.OutOrStdout(), found)
			})
		},
	}
	cmd.Flags().StringVar(&environment, "env", "", "list only this environment's `NAME`")
	return cmd
}

func printDefinitions(w io.Writer, definitions []protocol.Definition) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tENVIRONMENT\tOWNER\tSHARED\tTEXT")
	for _, d := range definitions {
		text := d.Text
		if d.Name != "" {
			text = strings.TrimSuffix(definition.Label(d)+": "+d.Text, ": ")
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%t\t%s\n", d.ID, d.Environment, cmp.Or(d.Owner, "-"), d.Shared, reference.Harmless(text, ""))
	}
	return table.Flush()
}

func addDefinitionCommand(g *globals, asJSON *bool) *cobra.Command {
	var environment, user string
	cmd := &cobra.Command{
		Use:     "add TEXT",
		Short:   "Add a word, for everyone unless --user names one person",
		Example: `  reckon definitions add --env shop "Active means an order in the last 90 days"`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return g.withStore(cmd.Context(), func(cfg *config.Config, records *store.Store) error {
				environment, err := definitionsEnvironment(cfg, environment)
				if err != nil {
					return err
				}
				owner := cmp.Or(user, localUser())
				if err := protocol.CheckName("A user's name", owner); err != nil {
					return err
				}
				added, err := definition.Service{Config: cfg, Store: records}.Add(cmd.Context(), localUser(),
					protocol.Definition{Environment: environment, Owner: owner, Shared: user == "", Text: strings.Join(args, " ")})
				if err != nil {
					return err
				}
				if *asJSON {
					return printJSON(cmd.OutOrStdout(), added)
				}
				_, err = fmt.Fprintln(cmd.OutOrStdout(), added.ID)
				return err
			})
		},
	}
	cmd.Flags().StringVar(&environment, "env", "", "the environment's `NAME`, if there are several")
	cmd.Flags().StringVar(&user, "user", "", "keep it for the user with this `NAME` alone")
	return cmd
}

func definitionsEnvironment(cfg *config.Config, chosen string) (string, error) {
	names := slices.Sorted(maps.Keys(cfg.Environments))
	if chosen == "" && len(names) == 1 {
		return names[0], nil
	}
	if !slices.Contains(names, chosen) {
		return "", fmt.Errorf("choose an environment with --env: %s", strings.Join(names, ", "))
	}
	return chosen, nil
}

func removeDefinitionCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "remove ID",
		Short: "Remove anyone's definition",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return g.withStore(cmd.Context(), func(_ *config.Config, records *store.Store) error {
				err := definition.Service{Store: records}.Delete(cmd.Context(), localUser(), args[0])
				if errors.Is(err, store.ErrNotFound) {
					return fmt.Errorf("there is no definition %q; `reckon definitions list` shows their ids", args[0])
				}
				return err
			})
		},
	}
}
