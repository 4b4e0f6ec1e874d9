package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"reckon/connector/internal/access"
	"reckon/connector/internal/app"
	"reckon/connector/internal/demo"
	"reckon/connector/internal/eval"
	"reckon/connector/internal/reference"
	"reckon/protocol"
)

type evalFlags struct {
	environment, only                   string
	asJSON, sealed, demo, noDefinitions bool
}

func evalCommand(g *globals) *cobra.Command {
	var flags evalFlags
	cmd := &cobra.Command{
		Use:   "eval",
		Short: "Ask the team's test questions through the model, and mark its answers",
		Long: `Ask each test question as ` + "`reckon ask --browser`" + ` would, and compare the answer with the result of the question's own query.
The marks go to standard output, and the steps to standard error. It fails unless every answer is right.`,
		Example: `  reckon eval --env shop
  reckon eval --only freight --json
  reckon eval --demo --no-definitions`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := untilHangUp(cmd)
			defer stop()
			cmd.SetContext(ctx)
			examine := func(connector *app.App, who access.Identity) error { return flags.examine(cmd, connector, who) }
			switch {
			case flags.demo:
				return forTerminal(ctx, demo.WithQuestions(ctx, g.configPath, !flags.noDefinitions, examine))
			case flags.noDefinitions:
				return errors.New("--no-definitions needs --demo")
			}
			return g.asOperator(ctx, localUser(), examine)
		},
	}
	cmd.Flags().StringVar(&flags.environment, "env", "", "the environment's `NAME`, if there are several")
	cmd.Flags().StringVar(&flags.only, "only", "", "ask only the questions that have this `TEXT`")
	cmd.Flags().BoolVar(&flags.sealed, "sealed", false, "give the model no cell, whatever the environment allows")
	cmd.Flags().BoolVar(&flags.demo, "demo", false, "ask the sample shop's questions, and read none of your databases")
	cmd.Flags().BoolVar(&flags.noDefinitions, "no-definitions", false, "leave out the sample shop's approved tables and metrics")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	return cmd
}

const evalLine = "%-7s  %8s  %9s  %10s  %7s  %-10s  %s\n"

func (f evalFlags) examine(cmd *cobra.Command, connector *app.App, who access.Identity) error {
	ctx, out := cmd.Context(), cmd.OutOrStdout()
	environment, err := definitionsEnvironment(connector.Config, f.environment)
	if err != nil {
		return err
	}
	all, err := connector.Store.TestQuestions(ctx, environment)
	questions := slices.DeleteFunc(slices.Clone(all), func(q protocol.TestQuestion) bool {
		return !strings.Contains(strings.ToLower(q.Question), strings.ToLower(f.only))
	})
	switch {
	case err != nil:
		return err
	case len(all) == 0:
		return fmt.Errorf("%s has no test questions; add some in the panel's Definitions, or with `reckon definitions import`", environment)
	case len(questions) == 0:
		return fmt.Errorf("no test question has %q; `reckon definitions export` shows them", f.only)
	case connector.Agent == nil:
		return errors.New("no model is configured; add an [agent] section to the config")
	}
	examiner := eval.Examiner{Investigations: connector.Investigations, Browser: connector.Headless, Who: who, Progress: cmd.ErrOrStderr()}
	if f.sealed {
		examiner.Privacy = protocol.PrivacySealed
	}
	score, table := eval.Score{Model: connector.Agent.Name()}, out
	if f.asJSON {
		table = cmd.ErrOrStderr()
	}
	fmt.Fprintf(table, "Asking %s\n\n"+evalLine, score.Model, "", "requests", "tokens in", "tokens out", "seconds", "marked", "question")
	for _, q := range questions {
		outcome, err := examiner.Examine(ctx, q)
		if err != nil {
			return err
		}
		score.Add(outcome)
		printOutcome(table, outcome)
	}
	tally := fmt.Sprintf("%d right, %d wrong, %d unclear, %d failed", score.Right, score.Wrong, score.Unclear, score.Failed)
	printOutcome(table, eval.Outcome{Verdict: "in all", Question: tally, Cost: score.Cost})
	if f.asJSON {
		err = printJSON(out, score)
	}
	if missed := len(questions) - score.Right; err == nil && missed > 0 {
		return fmt.Errorf("%d of %d answers were not right", missed, len(questions))
	}
	return err
}

func printOutcome(w io.Writer, o eval.Outcome) {
	marks := strings.Replace(cmp.Or(strings.Join(o.Marks, ", "), "-"), "uncomputed", "own number", 1)
	fmt.Fprintf(w, evalLine, o.Verdict, humanize.Comma(o.Requests), humanize.Comma(o.Tokens.Input), humanize.Comma(o.Tokens.Output),
		fmt.Sprintf("%.1f", o.Seconds), marks, reference.Harmless(o.Question, ""))
	if o.Reason == "" {
		return
	}
	for line := range strings.Lines(fmt.Sprintf("%s\n%.600s", o.Reason, o.Answer)) {
		if line = strings.TrimSpace(line); line != "" {
			fmt.Fprintln(w, "        ", reference.Harmless(line, ""))
		}
	}
}
