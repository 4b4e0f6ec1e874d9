package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"reckon/connector/internal/access"
	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

func pairCommand(g *globals) *cobra.Command {
	var grant access.Grant
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "pair",
		Short: "Print a one-time code that pairs a browser",
		Example: `  reckon pair
  reckon pair --user support-1 --env tenants --key 'eu-*'
  reckon pair --user director --reader`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return g.withStore(cmd.Context(), func(cfg *config.Config, records *store.Store) error {
				auth := access.New(records, cfg)
				var err error
				if grant.User, _, err = records.Spelling(cmd.Context(), grant.User); err != nil {
					return err
				}
				difference, err := auth.Compare(cmd.Context(), grant)
				if err != nil {
					return err
				}
				code, err := auth.NewCode(cmd.Context(), grant)
				if err != nil {
					return err
				}
				warnings := describeDifference(grant, difference)
				for _, warning := range slices.Backward(warnings) {
					defer cmd.PrintErrln(warning)
				}
				if asJSON {
					result := map[string]any{"code": code, "user": grant.User, "expires_at": time.Now().Add(access.CodeLifetime).UTC().Truncate(time.Second)}
					if len(warnings) > 0 {
						result["warnings"] = warnings
					}
					return printJSON(cmd.OutOrStdout(), result)
				}
				fmt.Fprintln(cmd.OutOrStdout(), code)
				where := "in Reckon's side panel"
				if grant.Reader {
					where = "at " + cmp.Or(cfg.PublicURL, "the connector's page ") + protocol.ReadersPath
				}
				cmd.PrintErrf("Enter it %s within %.0f minutes. It pairs one browser, as %s.\n", where, access.CodeLifetime.Minutes(), grant.User)
				return nil
			})
		},
	}
	cmd.Flags().StringVar(&grant.User, "user", localUser(), "the `NAME` that owns the browser's investigations")
	cmd.Flags().StringArrayVar(&grant.Environments, "env", nil, "allow only this environment's `NAME`; repeat for more (default all)")
	cmd.Flags().StringArrayVar(&grant.Keys, "key", nil, "allow tenant keys that match `PATTERN`, where * is any text; repeat for more (default resolve_key only)")
	cmd.Flags().BoolVar(&grant.Curator, "curator", false, "let the browser share definitions with everyone who may use an environment")
	cmd.Flags().BoolVar(&grant.Reader, "reader", false, "let the browser open shared reports at /r, and nothing else")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// describeDifference tells an administrator who meant to change a user's access that a code changes only one browser's.
func describeDifference(grant access.Grant, difference access.Difference) (warnings []string) {
	var wider []string
	for _, browser := range difference.Browsers {
		wider = append(wider, fmt.Sprintf("browser %s (environments %s, keys %s)", browser.ID, joinOr(browser.Environments, "all"), joinOr(browser.Keys, "default")))
	}
	if difference.Codes > 0 {
		wider = append(wider, english.Plural(difference.Codes, "unused code", ""))
	}
	if len(wider) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s still has more access than this code gives, through %s. To narrow all of it, run: %s",
			grant.User, english.WordSeries(wider, "and"), setCommandFor(grant)))
	}
	if len(difference.Groups) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s has more access when they sign in, through their groups: %s.", grant.User, strings.Join(difference.Groups, ", ")))
	}
	if difference.Widens {
		warnings = append(warnings, fmt.Sprintf("This code gives more access than any browser of %s has now. If that is not meant, `reckon users set` narrows it.", grant.User))
	}
	return warnings
}

func setCommandFor(grant access.Grant) string {
	words := []string{"reckon users set", shellWord(grant.User)}
	flags := func(flag string, values []string, none string) {
		for _, value := range values {
			words = append(words, flag, shellWord(value))
		}
		if len(values) == 0 {
			words = append(words, none)
		}
	}
	flags("--env", grant.Environments, "--all-envs")
	flags("--key", grant.Keys, "--default-key")
	if grant.Reader {
		words = append(words, "--reader")
	}
	return strings.Join(append(words, fmt.Sprintf("--curator=%t", grant.Curator)), " ")
}

var plainWord = regexp.MustCompile(`^[\w@.-]+$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
