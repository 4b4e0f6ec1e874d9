package main

import (
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"reckon/connector/internal/access"
	"reckon/connector/internal/app"
	"reckon/connector/internal/reference"
	"reckon/protocol"
)

func scheduleCommand(g *globals) *cobra.Command {
	cmd := commandGroup(&cobra.Command{Use: "schedule", Aliases: []string{"schedules"}, Short: "Deliver reports by email or webhook, at set times"})
	asJSON := cmd.PersistentFlags().Bool("json", false, "print JSON")
	cmd.AddCommand(addScheduleCommand(g, asJSON), listSchedulesCommand(g, asJSON), removeScheduleCommand(g), runScheduleCommand(g, asJSON))
	return cmd
}

// withSchedules shows the warnings that the service would log, since they hold a mail server's own words.
func (g *globals) withSchedules(cmd *cobra.Command, run func(*app.App) error) error {
	cfg, err := g.loadConfig()
	if err != nil {
		return err
	}
	connector, err := app.Open(cmd.Context(), cfg, slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelWarn})))
	if err != nil {
		return err
	}
	defer connector.Close()
	return run(connector)
}

func addScheduleCommand(g *globals, asJSON *bool) *cobra.Command {
	var request protocol.NewSchedule
	var choices runChoices
	var user string
	cmd := &cobra.Command{
		Use:   "add REPORT",
		Short: "Schedule a saved report, which `reckon serve` then runs",
		Example: `  reckon schedule add REPORT --cron "0 8 * * MON" --period last_week --to finance@example.com
  reckon schedule add REPORT --cron "*/15 * * * *" --when "s2.late > 0" --webhook finance`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Report = args[0]
			return g.withSchedules(cmd, func(connector *app.App) error {
				who, err := scheduleOwner(cmd, connector.Auth, user)
				if err != nil {
					return err
				}
				recipe, err := savedRecipe(cmd.Context(), connector, who, request.Report)
				if err != nil {
					return err
				}
				if request.Choices, err = choices.request(recipe); err != nil {
					return err
				}
				added, err := connector.Schedules.Add(cmd.Context(), localUser(), who, request)
				if err != nil {
					return err
				}
				if *asJSON {
					return printJSON(cmd.OutOrStdout(), added)
				}
				printSchedule(cmd.ErrOrStderr(), added)
				_, err = fmt.Fprintln(cmd.OutOrStdout(), added.ID)
				return err
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Cron, "cron", "", "when it runs, in the environment's zone: an `EXPRESSION` of minute, hour, day, month and weekday")
	flags.StringVar(&request.When, "when", "", "deliver only if this `CONDITION` holds, such as \"s2.late > 0\"")
	flags.BoolVar(&request.Once, "once", false, "deliver an alert only when its condition starts to hold")
	flags.BoolVar(&request.Keep, "keep", false, "keep each run that is sent, to be opened later as it was")
	flags.StringArrayVar(&request.To, "to", nil, "send it to this email `ADDRESS`; may be repeated")
	flags.StringArrayVar(&request.Webhooks, "webhook", nil, "post it to the webhook with this `NAME` in the configuration; may be repeated")
	flags.StringVar(&user, "user", "", "make it the schedule of the user with this `NAME`, with their access")
	flags.StringVar(&choices.period, "period", "", "run it for the period with this `NAME`, such as last_week")
	flags.StringArrayVar(&choices.keys, "key", nil, "the tenant `KEY`; ENVIRONMENT=KEY for each further environment")
	flags.StringArrayVar(&choices.params, "param", nil, "a parameter's value, as `NAME=VALUE`; repeat for more")
	_ = cmd.MarkFlagRequired("cron")
	return cmd
}

func scheduleOwner(cmd *cobra.Command, auth *access.Service, user string) (access.Identity, error) {
	// This spells the name as the store does.
	named, err := auth.Operator(cmd.Context(), cmp.Or(user, localUser()))
	if err != nil || user == "" {
		return named, err
	}
	return auth.Standing(cmd.Context(), named.User)
}

func listSchedulesCommand(g *globals, asJSON *bool) *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List everyone's schedules, with their next times and latest runs",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return g.withSchedules(cmd, func(connector *app.App) error {
				all, err := connector.Schedules.All(cmd.Context())
				switch {
				case err != nil:
					return err
				case *asJSON:
					return printJSON(cmd.OutOrStdout(), all)
				case len(all) == 0:
					cmd.PrintErrln("There are no schedules. Add one with `reckon schedule add`, or on a report's page.")
				}
				for i, schedule := range all {
					if i > 0 {
						fmt.Fprintln(cmd.OutOrStdout())
					}
					printSchedule(cmd.OutOrStdout(), schedule)
				}
				return nil
			})
		},
	}
}

func removeScheduleCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "remove ID",
		Short: "Remove anyone's schedule",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return g.withSchedules(cmd, func(connector *app.App) error {
				return orUnknownSchedule(connector.Schedules.RemoveAny(cmd.Context(), localUser(), args[0]), args[0])
			})
		},
	}
}

func runScheduleCommand(g *globals, asJSON *bool) *cobra.Command {
	return &cobra.Command{
		Use:   "run ID",
		Short: "Run a schedule now and deliver it, as its owner; exit 1 if that fails",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return g.withSchedules(cmd, func(connector *app.App) error {
				run, err := connector.Schedules.RunNow(cmd.Context(), args[0])
				if err != nil {
					return orUnknownSchedule(err, args[0])
				}
				if *asJSON {
					err = printJSON(cmd.OutOrStdout(), run)
				} else {
					_, err = fmt.Fprintln(cmd.OutOrStdout(), reference.Harmless(strings.Join(outcomeLines(run), "\n"), "\n"))
				}
				if err == nil && run.Outcome == protocol.RunFailed {
					return errSilent
				}
				return err
			})
		},
	}
}

func orUnknownSchedule(err error, id string) error {
	if hasCode(err, protocol.ProblemNotFound) {
		return fmt.Errorf("there is no schedule %q; `reckon schedule list` shows their ids", id)
	}
	return err
}

func printSchedule(w io.Writer, schedule protocol.Schedule) {
	const shownRuns, layout = 3, "Mon 2006-01-02 15:04"
	zone, err := time.LoadLocation(schedule.Timetable.Timezone)
	if err != nil {
		zone = time.UTC
	}
	line := func(label, text string) {
		if text != "" {
			fmt.Fprintf(w, "  %-8s %s\n", label, reference.Harmless(text, ""))
		}
	}
	var next []string
	for _, due := range schedule.Timetable.Next {
		next = append(next, due.In(zone).Format(layout))
	}
	fmt.Fprintf(w, "%s  %s\n", schedule.ID, reference.Harmless(schedule.Title, ""))
	line("report", schedule.Report)
	line("owner", schedule.Owner)
	line("runs", fmt.Sprintf("%s (%s)", schedule.Timetable.Words, schedule.Timetable.Timezone))
	line("tenant", schedule.Choices.Key)
	if period := schedule.Choices.Period; period != nil {
		line("period", strings.TrimSpace(strings.Join([]string{string(period.Name), period.From, period.To}, " ")))
	}
	line("only if", schedule.Condition)
	if schedule.Once {
		line("", "when that starts to hold")
	}
	if schedule.Keep {
		line("keeps", "each run that is sent")
	}
	line("to", strings.Join(slices.Concat(schedule.To, schedule.Webhooks), ", "))
	line("note", schedule.Note)
	line("broken", schedule.Broken)
	line("next", strings.Join(next, ", "))
	line("stopped", schedule.Stopped)
	for _, run := range schedule.Runs[:min(len(schedule.Runs), shownRuns)] {
		lines := outcomeLines(run)
		line("ran", run.Due.In(zone).Format(layout)+": "+lines[0])
		for _, detail := range lines[1:] {
			line("", detail)
		}
	}
}

// outcomeLines are a run's outcome, and then whatever went wrong.
func outcomeLines(run protocol.ScheduleRun) []string {
	lines := []string{string(run.Outcome)}
	if run.Outcome == protocol.RunQuiet {
		lines[0] = "nothing to send, since the condition did not hold"
		if len(run.Deliveries) > 0 {
			lines[0] = "nothing to send, since the condition still holds"
		}
	}
	unconfirmed := func(delivery protocol.RunDelivery) bool { return delivery.Unconfirmed != "" }
	if run.Outcome == protocol.RunDelivered && slices.ContainsFunc(run.Deliveries, unconfirmed) {
		lines[0] = "sent, not confirmed"
	}
	if run.Late != nil {
		lines[0] += " (late)"
	}
	if reason := cmp.Or(run.Reason, run.NotKept); reason != "" {
		lines = append(lines, "  "+reason)
	}
	for _, delivery := range run.Deliveries {
		if words := cmp.Or(delivery.Error, delivery.Unconfirmed); words != "" {
			lines = append(lines, "  "+delivery.To+": "+words)
		}
	}
	return lines
}
