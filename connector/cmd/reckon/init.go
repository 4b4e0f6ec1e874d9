package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"reckon/connector/internal/access"
	"reckon/connector/internal/admin/health"
	"reckon/connector/internal/admin/service"
	"reckon/connector/internal/admin/setup"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/environment"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

type initOptions struct {
	setup.Answers
	user                      string
	force, asJSON, accountSQL bool
}

// initResult is what `reckon init --json` prints.
type initResult struct {
	Config     string           `json:"config"`
	Copies     []string         `json:"copies,omitempty"`
	Address    string           `json:"address"`
	Code       string           `json:"code"`
	AccountSQL string           `json:"account_sql,omitempty"`
	Checks     []protocol.Check `json:"checks"`
}

func initCommand(g *globals) *cobra.Command {
	var o initOptions
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Test a database and a model, and write the configuration",
		Long: `Ask for a connection string, a model, the business's time zone and currency, and what the model may read.
Then test the database and the model, write the configuration and print a pairing code. Nothing is written
unless the tests pass. With --connection it asks only about a database that it cannot verify, but other users
of this machine can see a command's flags: a script can pipe the answers in instead, one a line.
Those that it leaves out keep their defaults.`,
		Example: `  reckon init
  reckon init --connection sqlite:shop.db --provider openai --base-url http://127.0.0.1:11434/v1 --model qwen3
  printf '%s\n' "$DATABASE_URL" none Europe/London GBP sealed | reckon init --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if o.accountSQL {
				return printAccountSQL(cmd, g)
			}
			return runInit(cmd, g, o)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&o.Connection, "connection", "", "the database's connection `STRING`")
	flags.StringVar(&o.SSLMode, "sslmode", "", "the database's TLS `MODE`, such as require or disable (default verify-full off this machine)")
	flags.StringVar(&o.DatabaseCAFile, "database-ca-file", "", "verify the database with the authority in `FILE`")
	flags.StringVar(&o.Environment, "env", "prod", "the environment's `NAME`")
	flags.StringVar(&o.Privacy, "privacy", "", "how much the model may read: rows, summaries or sealed (default summaries)")
	flags.StringVar(&o.Timezone, "timezone", "", "the business's `ZONE`, such as Europe/London (default UTC)")
	flags.StringVar(&o.Currency, "currency", "", "the `CODE` of its amounts' currency, such as USD, or none")
	flags.StringVar(&o.Provider, "provider", "", "anthropic, openai (or any server like it) or none")
	flags.StringVar(&o.Model, "model", "", "the model's `ID`")
	flags.StringVar(&o.BaseURL, "base-url", "", "the model server's `URL`, if it is not the provider's own")
	flags.StringVar(&o.APIKey, "api-key", "", "the model's `KEY` (for the provider's own API, default ANTHROPIC_API_KEY or OPENAI_API_KEY)")
	flags.StringVar(&o.API, "api", "", "responses or chat, for openai (default responses at OpenAI's own address, and chat elsewhere)")
	flags.StringArrayVar(&o.Headers, "header", nil, "send `'NAME: VALUE'` with each request to the model; repeat for more")
	flags.StringVar(&o.Proxy, "proxy", "", "reach the model through this `URL`")
	flags.StringVar(&o.CAFile, "ca-file", "", "also trust the authority in `FILE` when calling the model")
	flags.StringVar(&o.Listen, "listen", config.DefaultListen, "the `ADDRESS` to serve; any but loopback needs TLS")
	flags.StringVar(&o.TLSCert, "tls-cert", "", "the connector's certificate `FILE`")
	flags.StringVar(&o.TLSKey, "tls-key", "", "the certificate's key `FILE`")
	flags.StringVar(&o.user, "user", localUser(), "the `NAME` that the pairing code is for")
	flags.BoolVar(&o.force, "force", false, "replace an existing configuration, and keep a copy of it")
	flags.BoolVar(&o.asJSON, "json", false, "print JSON")
	flags.BoolVar(&o.accountSQL, "account-sql", false, "only print the SQL for a SELECT-only account in each configured database")
	return cmd
}

func runInit(cmd *cobra.Command, g *globals, o initOptions) error {
	path, err := initPath(g.configPath)
	if err == nil && !o.force {
		err = setup.CheckVacant(path)
	}
	if err == nil {
		err = protocol.CheckName("A user's name", o.user)
	}
	if err == nil && o.Connection == "" {
		err = setup.Interview(cmd.Context(), cmd.InOrStdin(), cmd.ErrOrStderr(), &o.Answers)
	}
	if err != nil {
		return err
	}
	return tryAndSave(cmd, g, o, path)
}

func tryAndSave(cmd *cobra.Command, g *globals, o initOptions, path string) error {
	draft, err := setup.NewDraft(path, o.Answers)
	if err != nil {
		return err
	}
	trial, err := draft.Load()
	if err != nil {
		return err
	}
	slow := time.AfterFunc(5*time.Second, func() { cmd.PrintErrln("Still testing. A local model may take up to three minutes to load…") })
	report := health.Connections(cmd.Context(), trial)
	slow.Stop()
	if cause := draft.Unverified(report.Checks); cause != "" {
		if err := setup.ChooseTLS(cmd.Context(), cmd.InOrStdin(), cmd.ErrOrStderr(), cause, &o.Answers); err != nil {
			return err
		}
		return tryAndSave(cmd, g, o, path)
	}
	if (!o.asJSON || !report.Healthy) && showHealth(cmd.OutOrStdout(), report, o.asJSON) != nil {
		return errors.New("nothing was written. Correct what failed, and run `reckon init` again")
	}

	result := initResult{Config: path, AccountSQL: setup.AccountSQL(draft.Target), Checks: report.Checks}
	if result.Copies, err = draft.Save(); err != nil {
		return err
	}
	if result.Address, result.Code, err = firstPairing(cmd, path, o.user); err != nil {
		return fmt.Errorf("wrote %s, but could not make a pairing code: %w. Once that is put right, run `reckon pair`", path, err)
	}
	if o.asJSON {
		return printJSON(cmd.OutOrStdout(), result)
	}
	printInitResult(cmd, result, trial.Environments[o.Environment], g.configPath != "")
	return nil
}

func initPath(named string) (string, error) {
	switch {
	case named != "":
		return filepath.Abs(named)
	case service.ForMachine():
		return config.SystemPath(), nil
	}
	return config.UserPath()
}

func firstPairing(cmd *cobra.Command, path, user string) (address, code string, err error) {
	saved := &globals{configPath: path}
	err = saved.withStore(cmd.Context(), func(cfg *config.Config, records *store.Store) error {
		// On Windows a new folder takes its parent's permissions, and everyone may read ProgramData.
		if err := service.MakePrivate(cfg.DataDir); err != nil {
			return err
		}
		address = setup.Address(cfg)
		code, err = access.New(records, cfg).NewCode(cmd.Context(), access.Grant{User: user})
		return err
	})
	return address, code, err
}

func printInitResult(cmd *cobra.Command, result initResult, env config.Environment, named bool) {
	out, flags := cmd.OutOrStdout(), ""
	if named {
		flags = fmt.Sprintf(` --config "%s"`, result.Config)
	}
	fmt.Fprintf(out, "\nWrote %s, with its secrets in the env file beside it.\n", result.Config)
	fmt.Fprintf(out, "Time zone %s, currency %s, privacy %s. Edit the file to change them.\n", env.Timezone, cmp.Or(env.Currency, "none"), env.Privacy)
	for _, path := range result.Copies {
		fmt.Fprintf(out, "Kept the old file as %s.\n", path)
	}
	if result.AccountSQL != "" {
		fmt.Fprintf(out, "\nReckon should log in with a SELECT-only account. If you have none, this makes one:\n\n%s", result.AccountSQL)
	}
	install, heading := "reckon service install"+flags, "Next:"
	if os.Getenv("SUDO_USER") != "" {
		install = "sudo " + install
	} else if strings.HasPrefix(result.Address, "http://") {
		heading = "Next, to ask a first question in a browser that is already paired:\n\n  reckon open" + flags + "\n\nOr, to keep it running for your everyday browser:"
	}
	fmt.Fprintf(out, `
%s
  1. Start the connector: %s
  2. If Chrome lacks the extension: reckon extension reckon-extension
  3. Pair its side panel within %.0f minutes (reckon pair makes another code):
       Connector address  %s
       Pairing code       %s
`, heading, install, access.CodeLifetime.Minutes(), result.Address, result.Code)
}

func printAccountSQL(cmd *cobra.Command, g *globals) error {
	cfg, err := g.loadConfig()
	if err != nil {
		return err
	}
	registry := environment.New(cfg)
	for _, name := range slices.Sorted(maps.Keys(cfg.Environments)) {
		target, err := registry.OwnTarget(name)
		if err != nil {
			return err
		}
		none := fmt.Sprintf("-- %s has no accounts.\n", engines.Named(target.Engine).Product)
		fmt.Fprintf(cmd.OutOrStdout(), "-- %s\n%s\n", name, cmp.Or(setup.AccountSQL(target), none))
	}
	return nil
}
