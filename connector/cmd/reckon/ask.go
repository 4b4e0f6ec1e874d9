package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"reckon/connector/internal/access"
	"reckon/connector/internal/app"
	"reckon/connector/internal/headless"
	"reckon/connector/internal/investigation"
	"reckon/connector/internal/reference"
	"reckon/connector/internal/store"
	"reckon/connector/internal/terminal"
	"reckon/protocol"
)

// question is what `reckon ask` was given.
type question struct {
	protocol.NewInvestigation
	text            string
	browser, asJSON bool
	outputs         outputFiles
}

func askCommand(g *globals) *cobra.Command {
	var q question
	var sealed bool
	cmd := &cobra.Command{
		Use:   `ask "question"`,
		Short: "Answer one question, with no panel",
		Long: `Answer one question, with no panel and no running connector. There is no sandbox, so the agent
computes in SQL, unless --browser gives it one in a headless Chromium.
The answer goes to standard output, and the steps to standard error.`,
		Example: `  reckon ask "How many orders settled late last month?"
  reckon ask --env tenants --key acme "/sql SELECT count(*) FROM orders"
  reckon ask --browser --out delays.html "Chart the median delay by month"`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			q.text = strings.Join(args, " ")
			if sealed {
				q.Privacy = protocol.PrivacySealed
			}
			if len(q.outputs) > 0 && !q.browser {
				return errors.New("--out needs --browser")
			}
			if err := q.outputs.check(); err != nil {
				return err
			}
			ctx, stop := untilHangUp(cmd)
			defer stop()
			cmd.SetContext(ctx)
			return g.asOperator(ctx, localUser(), func(connector *app.App, who access.Identity) error { return q.ask(cmd, connector, who) })
		},
	}
	cmd.Flags().StringVar(&q.Environment, "env", "", "the environment's `NAME`, if there are several")
	cmd.Flags().StringVar(&q.Key, "key", "", "the tenant `KEY`, for a catalog")
	cmd.Flags().BoolVar(&sealed, "sealed", false, "give the model no cell, whatever the environment allows")
	cmd.Flags().BoolVar(&q.browser, "browser", false, "give the agent datasets, snippets and charts, in a headless Chromium")
	cmd.Flags().BoolVar(&q.asJSON, "json", false, "print the answer, its steps and their receipts as JSON")
	q.outputs.addFlag(cmd)
	return cmd
}

func (q question) ask(cmd *cobra.Command, connector *app.App, who access.Identity) error {
	ctx, service := cmd.Context(), connector.Investigations
	created, err := service.Create(ctx, who, q.NewInvestigation)
	if err != nil {
		return err
	}
	view, heard := terminal.NewTurn(cmd.ErrOrStderr()), false
	view.HasBrowser = q.browser
	emit := func(event protocol.Event) {
		heard = true
		view.Show(event)
	}
	var shown *headless.Result
	if q.browser {
		shown, err = connector.Headless.Ask(ctx, who, created.ID, q.text, emit)
	} else {
		driver := protocol.Driver{ID: store.NewID()}
		caller := investigation.Caller{Identity: who, Investigation: created.ID, Emit: emit}
		err = service.Send(ctx, caller, protocol.Message{Driver: driver, ID: store.NewID(), Text: q.text})
	}
	switch {
	case err != nil && !heard: // a refused message leaves nothing in the history
		return errors.Join(err, service.Delete(context.WithoutCancel(ctx), who, created.ID))
	case err != nil:
		return err
	case shown != nil:
		defer shown.Close()
	}
	answer, err := view.Answer()
	if err != nil {
		return err
	}
	if shown != nil {
		// The browser has the tables and charts that the answer places.
		if shown.Text != "" {
			answer.Text, answer.Marks, answer.Failed = reference.Harmless(shown.Text, "\n\t"), shown.Marks, len(shown.Faults) > 0
		}
		if err := q.outputs.write(cmd, shown); err != nil {
			return err
		}
	}
	if q.asJSON {
		err = printJSON(cmd.OutOrStdout(), answer)
	} else {
		fmt.Fprintln(cmd.OutOrStdout(), answer.Text)
		cmd.PrintErrln(answer.Totals())
	}
	if err == nil && answer.Failed {
		return errors.New("the answer lacks a figure; ask again")
	}
	return err
}
