package main

import (
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
)

func usageCommand(g *globals) *cobra.Command {
	var since string
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "usage",
		Short:   "Count each user's questions, requests to the model, and tokens",
		Example: "  reckon usage --since 2025-03-01",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			from, err := parseMoment("--since", since, time.Now())
			if err != nil {
				return err
			}
			return g.withStore(cmd.Context(), func(_ *config.Config, records *store.Store) error {
				users, err := records.Usage(cmd.Context(), from)
				if err != nil {
					return err
				}
				if asJSON {
					return printJSON(cmd.OutOrStdout(), append([]store.UserUsage{}, users...))
				}
				table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
				fmt.Fprintln(table, "USER\tQUESTIONS\tREQUESTS\tTOKENS IN\tOF THOSE, CACHED\tTOKENS OUT")
				for _, used := range users {
					fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\n", used.User, used.Questions, used.Requests, used.Input, used.Cached, used.Output)
				}
				return table.Flush()
			})
		},
	}
	cmd.Flags().StringVar(&since, "since", "30d", "start at this `TIME`: a local date, an RFC 3339 time, or an age such as 24h or 7d")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
