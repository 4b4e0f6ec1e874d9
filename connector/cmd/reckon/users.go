package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"reckon/connector/internal/access"
	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
)

// users is what the subcommands of `reckon users` share.
type users struct {
	*globals
	asJSON  bool
	records *store.Store
	// cfg is nil if the configuration has a mistake.
	cfg *config.Config
}

func usersCommand(g *globals) *cobra.Command {
	u := &users{globals: g}
	cmd := commandGroup(&cobra.Command{Use: "users", Short: "List people, change or end their access, and hand on or erase their work"})
	cmd.PersistentFlags().BoolVar(&u.asJSON, "json", false, "print JSON")
	cmd.AddCommand(u.listCommand(), u.setCommand(), u.revokeCommand(), u.admitCommand(), u.transferCommand(), u.eraseCommand())
	return cmd
}

// run opens the store, even past a mistake in the configuration: a leaver cannot wait for that.
func (u *users) run(work func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) (err error) {
		cfg, mistake := u.loadConfig()
		if u.cfg = cfg; mistake != nil {
			if cfg, err = config.LoadStore(u.configPath); err != nil {
				return mistake
			}
			where := "in PostgreSQL"
			if cfg.Store == "" {
				where = filepath.Join(cfg.DataDir, store.FileName)
				if _, err := os.Stat(where); err != nil {
					return mistake
				}
			}
			cmd.PrintErrf("The configuration has a mistake:\n%v\nGoing on with the store %s. Check that it is the service's.\n", mistake, where)
		}
		if u.records, err = store.Open(cmd.Context(), cfg); err != nil {
			return err
		}
		defer u.records.Close()
		return work(cmd, args)
	}
}

// say prints a command's outcome, as JSON if that was asked for.
func (u *users) say(cmd *cobra.Command, value any, format string, args ...any) error {
	if u.asJSON {
		return printJSON(cmd.OutOrStdout(), value)
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), format+"\n", args...)
	return err
}

// known spells a user as the store does.
func (u *users) known(ctx context.Context, user string) (string, error) {
	name, known, err := u.records.Spelling(ctx, user)
	if err == nil && !known {
		err = errNoUser(user)
	}
	return name, err
}

func errNoUser(user string) error {
	return fmt.Errorf("there is no user %q; `reckon users list` shows who is paired or signed in", user)
}

func (u *users) revokeCommand() *cobra.Command {
	var browser string
	cmd := &cobra.Command{
		Use:   "revoke USER",
		Short: "Cut off every browser and unused code of a user, at once",
		Long: `Cut off every browser and unused code of a user, end what they are running, and refuse their sign-ins.
Their work is kept, and is theirs again if they pair anew or are admitted.`,
		Args: cobra.ExactArgs(1),
		RunE: u.run(func(cmd *cobra.Command, args []string) (err error) {
			revoked, one := store.Revoked{Browsers: 1}, cmd.Flags().Changed("browser")
			if one {
				err = u.records.RevokeBrowser(cmd.Context(), args[0], browser)
			} else {
				revoked, err = u.records.RevokeUser(cmd.Context(), args[0])
			}
			if errors.Is(err, store.ErrNotFound) {
				return fmt.Errorf("%q has no such browser or code; `reckon users list` shows who is paired", args[0])
			} else if err != nil {
				return err
			}
			if signIn := u.cfg != nil && u.cfg.SSO != nil; signIn && one {
				defer cmd.PrintErrln("They can still sign in. Without --browser, that is refused too.")
			} else if signIn {
				defer cmd.PrintErrln("Their sign-ins are refused until `reckon users admit`.")
			}
			return u.say(cmd, revoked, "Revoked %s. Browsers: %d. Unused codes: %d.", args[0], revoked.Browsers, revoked.Codes)
		}),
	}
	cmd.Flags().StringVar(&browser, "browser", "", "revoke only the browser with this `ID`")
	return cmd
}

func (u *users) admitCommand() *cobra.Command {
	var newAccount bool
	cmd := &cobra.Command{
		Use:   "admit USER",
		Short: "Let a revoked user sign in again",
		Args:  cobra.ExactArgs(1),
		RunE: u.run(func(cmd *cobra.Command, args []string) error {
			if err := u.records.Admit(cmd.Context(), args[0], newAccount); errors.Is(err, store.ErrNotFound) {
				return errNoUser(args[0])
			} else if err != nil {
				return err
			}
			sentence := "%s may sign in, if one of their groups allows it."
			if newAccount {
				sentence = "The next account that signs in as %s gets that name, and all its work."
			}
			return u.say(cmd, map[string]any{"user": args[0], "new_account": newAccount}, sentence, args[0])
		}),
	}
	cmd.Flags().BoolVar(&newAccount, "new-account", false, "give the name, and its work, to the next account that signs in with it")
	return cmd
}

func (u *users) setCommand() *cobra.Command {
	var grant access.Grant
	var allEnvironments, defaultKey bool
	cmd := &cobra.Command{
		Use:   "set USER",
		Short: "Change what all of a user's paired browsers may use, at once",
		Long:  "Change what all of a user's paired browsers, unused codes and schedules may use, at once. What no flag names stays as it is.",
		Example: `  reckon users set support-1 --env tenants --key 'eu-*'
  reckon users set support-1 --curator=false`,
		Args: cobra.ExactArgs(1),
		RunE: u.run(func(cmd *cobra.Command, args []string) error {
			grant.User = args[0]
			if err := u.checkGrant(grant); err != nil {
				return err
			}
			err := u.records.SetScope(cmd.Context(), grant.User, func(scope *store.Scope) {
				if len(grant.Environments) > 0 || allEnvironments {
					scope.Environments = grant.Environments
				}
				if len(grant.Keys) > 0 || defaultKey {
					scope.Keys = grant.Keys
				}
				if cmd.Flags().Changed("curator") {
					scope.Curator = grant.Curator
				}
				if cmd.Flags().Changed("reader") {
					scope.Reader = grant.Reader
				}
				scope.Curator = scope.Curator && !scope.Reader
			})
			if errors.Is(err, store.ErrNotFound) {
				return fmt.Errorf("%q has no paired browser or code; pair them first or, if they sign in, change their groups or [[sso.groups]]", grant.User)
			} else if err != nil {
				return err
			}
			return u.showSet(cmd, grant.User)
		}),
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&grant.Environments, "env", nil, "allow only this environment's `NAME`; repeat for more")
	flags.BoolVar(&allEnvironments, "all-envs", false, "allow every environment")
	flags.StringArrayVar(&grant.Keys, "key", nil, "allow only tenant keys that match `PATTERN`, where * is any text; repeat for more")
	flags.BoolVar(&defaultKey, "default-key", false, "allow only each catalog's resolve_key")
	flags.BoolVar(&grant.Curator, "curator", false, "let them share definitions, or with =false stop that")
	flags.BoolVar(&grant.Reader, "reader", false, "let them only open shared reports, or with =false lift that")
	cmd.MarkFlagsOneRequired("env", "all-envs", "key", "default-key", "curator", "reader")
	cmd.MarkFlagsMutuallyExclusive("env", "all-envs")
	cmd.MarkFlagsMutuallyExclusive("key", "default-key")
	return cmd
}

// checkGrant takes environments on trust while the configuration cannot be read. A misspelt one gives nothing.
func (u *users) checkGrant(grant access.Grant) error {
	if u.cfg == nil {
		grant.Environments = nil
		return access.CheckGrant(grant, nil)
	}
	return access.CheckGrant(grant, u.cfg.Environments)
}

func (u *users) showSet(cmd *cobra.Command, user string) error {
	listed, people, err := u.read(cmd.Context(), func(name string) bool { return store.SameUser(name, user) })
	if err != nil {
		return err
	}
	for _, person := range people {
		if len(person.Groups) > 0 {
			cmd.PrintErrf("%s also signs in, and then has what their groups give. That has not changed.\n", person.Name)
		}
	}
	if err := u.say(cmd, listed, "Changed %s.", user); err != nil || u.asJSON || len(listed) == 0 {
		return err
	}
	return printBrowsers(cmd.OutOrStdout(), listed)
}
