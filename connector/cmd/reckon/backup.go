package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"reckon/connector/internal/admin/service"
	"reckon/connector/internal/store"
)

func backupCommand(g *globals) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the store to a new file, while the service runs",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := g.loadConfig()
			if err != nil {
				return err
			}
			contents, err := store.Backup(cmd.Context(), cfg, args[0])
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(cmd.OutOrStdout(), contents)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s. %s\n", args[0], describeContents(contents))
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func restoreCommand(g *globals) *cobra.Command {
	var asJSON, withPairings bool
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Fill an empty store from a backup",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			restored, err := g.restore(cmd, args[0], withPairings)
			if err == nil {
				defer warnOfPeople(cmd, g, restored.People)
			}
			switch out := cmd.OutOrStdout(); {
			case errors.Is(err, store.ErrNotEmpty):
				return fmt.Errorf("%w, so nothing was restored; stop the service, and move %s* out of data_dir or point store at an empty database", err, store.FileName)
			case err != nil:
				return err
			case asJSON:
				return printJSON(out, restored)
			case len(restored.Browsers) == 0:
				fmt.Fprintln(out, "Restored.", describeContents(restored.Contents))
				return nil
			case withPairings:
				fmt.Fprintf(out, "Restored. %s\nThese browsers are paired again, even if they were revoked after the backup. Check each:\n", describeContents(restored.Contents))
			default:
				fmt.Fprintf(out, "Restored. %s\nThese browsers are not paired, since some may have been revoked after the backup. Each must sign in again, or have a code from `reckon pair`:\n", describeContents(restored.Contents))
			}
			return printBrowsers(cmd.OutOrStdout(), listBrowsers(restored.Browsers))
		},
	}
	cmd.Flags().BoolVar(&withPairings, "with-pairings", false, "also bring back the browsers that were paired then, and list them")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (g *globals) restore(cmd *cobra.Command, path string, withPairings bool) (store.Restored, error) {
	cfg, err := g.loadConfig()
	if err != nil {
		return store.Restored{}, err
	}
	backup, err := os.Open(path)
	if err != nil {
		return store.Restored{}, err
	}
	defer backup.Close()
	// The service must be able to open a store that this makes.
	by := localUser()
	if _, err := service.ActAsOwner(cfg.DataDir); err != nil {
		return store.Restored{}, err
	}
	records, err := store.Open(cmd.Context(), cfg)
	if err != nil {
		return store.Restored{}, err
	}
	defer records.Close()
	return records.Restore(cmd.Context(), backup, by, withPairings)
}

// warnOfPeople names those who need no pairing to get back in.
func warnOfPeople(cmd *cobra.Command, g *globals, people []store.Person) {
	if cfg, err := g.loadConfig(); err == nil && cfg.SSO != nil {
		cmd.PrintErrln("Whoever was revoked or erased after the backup can sign in again, if the provider lets them. Revoke them again.")
	}
	if len(people) > 0 {
		cmd.PrintErrln("These people may sign in or have schedules run, even if they were revoked after the backup. Check each:")
		_ = printPeople(cmd.ErrOrStderr(), people)
	}
}

func describeContents(c store.Contents) string {
	return fmt.Sprintf("Investigations: %d. Reports: %d. Definitions: %d. Audit entries: %d.", c.Investigations, c.Reports, c.Definitions, c.AuditEntries)
}
