package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"reckon/connector/internal/access"
	"reckon/connector/internal/app"
	"reckon/connector/internal/headless"
	"reckon/connector/internal/reference"
	"reckon/protocol"
)

// reportID matches what can be an id. A file with such a name is written ./name.
var reportID = regexp.MustCompile(`^[a-z0-9]+$`)

// runChoices are the flags that decide a run's figures.
type runChoices struct {
	environment, period, from, to, totals string
	keys, params, files                   []string
}

func runReportCommand(flags *reportFlags) *cobra.Command {
	var choices runChoices
	var outputs outputFiles
	cmd := &cobra.Command{
		Use:   "run ID|FILE",
		Short: "Run a report in the connector's own browser, and print it",
		Long: `Runs a saved report, or a recipe's file, in a headless Chromium. It needs no running connector.
The report goes to standard output. The exit status is 1 if a step failed, or a figure could not be filled.`,
		Example: `  reckon report run ID --period last_month --out sales.pdf --out sales.xlsx
  reckon report run sales.reckon.json --from 2025-03-01 --to 2025-03-31 --param least=500 --json
  reckon report run bank.reckon.json --file "Bank statement.csv" --totals drop`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := outputs.check(); err != nil {
				return err
			}
			ctx, stop := untilHangUp(cmd)
			defer stop()
			cmd.SetContext(ctx)
			return flags.asOperator(ctx, flags.user, func(connector *app.App, who access.Identity) error {
				result, err := runReport(cmd, connector, who, args[0], choices)
				if err != nil {
					return err
				}
				defer result.Close()
				if err := outputs.write(cmd, result); err != nil {
					return err
				}
				return printRun(cmd, result, flags.asJSON)
			})
		},
	}
	cmd.Flags().StringVar(&choices.period, "period", "", "run it for the period with this `NAME`, such as last_month")
	cmd.Flags().StringVar(&choices.from, "from", "", "the period's first `DAY`, as 2025-03-01")
	cmd.Flags().StringVar(&choices.to, "to", "", "the period's last `DAY`")
	cmd.Flags().StringArrayVar(&choices.keys, "key", nil, "the tenant `KEY`; ENVIRONMENT=KEY for each further environment")
	cmd.Flags().StringArrayVar(&choices.params, "param", nil, "a parameter's value, as `NAME=VALUE`; repeat for more")
	cmd.Flags().StringArrayVar(&choices.files, "file", nil, "the `PATH` of the file that it reads; DATASET=PATH for each, if it reads several")
	cmd.Flags().StringVar(&choices.totals, "totals", "", "`drop` or keep a file's rows that look like totals or balances")
	cmd.Flags().StringVar(&choices.environment, "env", "", "run a recipe's file on the environment with this `NAME`")
	outputs.addFlag(cmd)
	return cmd
}

func runReport(cmd *cobra.Command, connector *app.App, who access.Identity, name string, choices runChoices) (*headless.Result, error) {
	saved := reportID.MatchString(name)
	var recipe protocol.Recipe
	var err error
	switch {
	case !saved:
		recipe, err = readRecipe(cmd, name, choices.environment)
	case choices.environment != "":
		err = errors.New("--env is for a recipe's file; a saved report runs on its own environments")
	default:
		recipe, err = savedRecipe(cmd.Context(), connector, who, name)
	}
	if err != nil {
		return nil, err
	}
	request, err := choices.request(recipe)
	if err != nil {
		return nil, err
	}
	files, err := choices.readFiles(cmd, recipe)
	if err != nil {
		return nil, err
	}
	return connector.Headless.RunReport(cmd.Context(), who, func(ctx context.Context) (protocol.ReportRun, error) {
		if saved {
			return connector.Reports.Run(ctx, who, name, request)
		}
		return connector.Reports.RunRecipe(ctx, who, recipe, request)
	}, files)
}

func (c runChoices) request(recipe protocol.Recipe) (protocol.NewRun, error) {
	request := protocol.NewRun{Values: map[string]string{}, Keys: map[string]string{}}
	if from, to, isRange := strings.Cut(c.period, ".."); isRange && c.from+c.to == "" {
		c.period, c.from, c.to = "", from, to
	}
	dated := c.from != "" || c.to != ""
	switch name := strings.ToLower(strings.NewReplacer("-", "_", " ", "_").Replace(c.period)); {
	case dated && name != "" && name != string(protocol.PeriodCustom):
		return request, errors.New("give either --period, or --from and --to")
	case dated && (c.from == "" || c.to == ""):
		return request, errors.New("give both --from and --to: the period's first and last day")
	case dated:
		request.Period = &protocol.Period{Name: protocol.PeriodCustom, From: c.from, To: c.to}
	case name != "":
		request.Period = &protocol.Period{Name: protocol.PeriodName(name)}
	}
	for _, param := range c.params {
		name, value, found := strings.Cut(param, "=")
		if _, twice := request.Values[name]; !found || twice {
			return request, fmt.Errorf("write each --param once, as NAME=VALUE; %.80q is not so", param)
		}
		request.Values[name] = value
	}
	for _, key := range c.keys {
		environment, value := cutName(key, recipe.Sources().Names(), recipe.Environment)
		if _, twice := request.Keys[environment]; twice {
			return request, fmt.Errorf("%s has two --key flags; a run is for one tenant", environment)
		}
		request.Keys[environment] = value
	}
	request.Key = request.Keys[recipe.Environment]
	delete(request.Keys, recipe.Environment)
	return request, nil
}

func (c runChoices) readFiles(cmd *cobra.Command, recipe protocol.Recipe) (headless.Files, error) {
	totals := headless.Totals(c.totals)
	if totals != "" && totals != headless.DropTotals && totals != headless.KeepTotals {
		return nil, errors.New("--totals must be drop or keep")
	}
	var datasets []string
	for _, args := range headless.FileSteps(recipe) {
		datasets = append(datasets, args.Dataset)
	}
	files := headless.Files{}
	for _, flag := range c.files {
		if len(datasets) == 0 {
			return nil, errors.New("this report reads no file; leave out --file")
		}
		dataset, path := cutName(flag, datasets, datasets[0])
		if _, twice := files[dataset]; twice || path == flag && len(datasets) > 1 {
			return nil, fmt.Errorf("give one --file DATASET=PATH for each of: %s", strings.Join(datasets, ", "))
		}
		content, err := readUpTo(cmd, path, headless.MaxFileBytes)
		if err != nil {
			return nil, err
		}
		files[dataset] = headless.Input{File: headless.File{Name: filepath.Base(path), Content: content}, Totals: totals}
	}
	return files, headless.CheckFiles(recipe, files)
}

// cutName reads NAME=VALUE for one of names. Anything else is a value, which may hold a = of its own.
func cutName(text string, names []string, otherwise string) (name, value string) {
	if name, value, found := strings.Cut(text, "="); found && slices.Contains(names, name) {
		return name, value
	}
	return otherwise, text
}

func printRun(cmd *cobra.Command, result *headless.Result, asJSON bool) (err error) {
	if asJSON {
		err = printJSON(cmd.OutOrStdout(), result)
	} else {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), reference.Harmless(result.Text, "\n\t"))
	}
	if err != nil || len(result.Faults) == 0 {
		return err
	}
	var failed int
	for _, fault := range result.Faults {
		what := fault.Reference
		if at := slices.IndexFunc(result.Steps, func(step headless.Step) bool { return step.ID == fault.Step }); what == "" && at >= 0 {
			what, failed = fault.Step+"  "+result.Steps[at].Title, failed+1
		}
		cmd.PrintErrln(reference.Harmless(what+": "+fault.Reason, ""))
	}
	if failed == 0 {
		return errors.New("the report has figures that could not be filled")
	}
	return fmt.Errorf("%d of %d steps did not succeed", failed, len(result.Steps))
}
