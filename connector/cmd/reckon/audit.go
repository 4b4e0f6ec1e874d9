package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
)

func auditCommand(g *globals) *cobra.Command {
	var filter store.AuditFilter
	var since, until string
	var asJSON, released bool
	var events []string
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Read the audit log, oldest first",
		Example: `  reckon audit --since 24h --user support-1
  reckon audit --investigation ID --released
  reckon audit --since 2025-03-01 --until 2025-04-01 --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if err := checkEvents(events); err != nil {
				return err
			}
			if filter.Since, err = parseMoment("--since", since, time.Now()); err != nil {
				return err
			}
			if filter.Until, err = parseMoment("--until", until, time.Now()); err != nil {
				return err
			}
			out := bufio.NewWriter(cmd.OutOrStdout())
			// An export that a full disk cut short must not pass for whole.
			defer func() { err = cmp.Or(err, out.Flush()) }()
			return g.withStore(cmd.Context(), func(_ *config.Config, records *store.Store) error {
				return records.ReadAudit(cmd.Context(), filter, func(record store.AuditRecord) error {
					if len(events) > 0 && !slices.Contains(events, string(record.Event)) {
						return nil
					}
					if asJSON {
						return printJSON(out, record)
					}
					return printAuditRecord(out, record, released)
				})
			})
		},
	}
	cmd.Flags().StringVar(&since, "since", "", "start at this `TIME`: a local date, an RFC 3339 time, or an age such as 24h or 7d")
	cmd.Flags().StringVar(&until, "until", "", "stop before this `TIME`")
	cmd.Flags().StringVar(&filter.User, "user", "", "only this user's `NAME`")
	cmd.Flags().StringVar(&filter.Investigation, "investigation", "", "only the investigation with this `ID`")
	cmd.Flags().StringSliceVar(&events, "event", nil, "only the events with these `NAMES`, such as refused or question,answer")
	cmd.Flags().BoolVar(&released, "released", false, "show each text that went to an agent")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object a line, with every field")
	return cmd
}

// checkEvents keeps a misspelt name from passing for an event that never happened. It drops the spaces around each.
func checkEvents(events []string) error {
	var known []string
	for _, event := range store.AuditEvents {
		known = append(known, string(event))
	}
	slices.Sort(known)
	for i := range events {
		if events[i] = strings.TrimSpace(events[i]); !slices.Contains(known, events[i]) {
			return fmt.Errorf("--event %.80q is not an event; choose from %s", events[i], strings.Join(known, ", "))
		}
	}
	return nil
}

func parseMoment(flag, text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, time.DateOnly} {
		if moment, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return moment, nil
		}
	}
	if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	if count, ok := strings.CutSuffix(text, "d"); ok {
		if days, err := strconv.ParseUint(count, 10, 16); err == nil {
			return now.AddDate(0, 0, -int(days)), nil
		}
	}
	return time.Time{}, fmt.Errorf("%s %q is not a time; write 2025-03-01, 2025-03-01T09:00:00Z, 24h or 7d", flag, text)
}

// printAuditRecord quotes any text that is not one plain word, so that none can forge a line or steer the terminal.
func printAuditRecord(w io.Writer, record store.AuditRecord, released bool) error {
	line := fmt.Sprintf("%s  %-21s", record.At.Local().Format(time.DateTime), record.Event)
	field := func(name string, value any) {
		text := fmt.Sprint(value)
		if quoted := strconv.Quote(text); quoted != `"`+text+`"` || strings.ContainsAny(text, " =") {
			text = quoted
		}
		if value != "" && value != 0 {
			line += " " + name + "=" + text
		}
	}
	field("user", record.User)
	field("investigation", record.Investigation)
	field("env", record.Environment)
	field("key", record.Key)
	for _, other := range record.Environments {
		field("env", other.Environment)
		field("key", other.Key)
	}
	field("step", record.Step)
	field("tool", string(record.Tool))
	field("outcome", string(record.Outcome))
	field("subject", record.Subject)
	field("format", record.Format)
	if record.Rows != nil {
		field("rows", *record.Rows)
	}
	field("privacy", string(record.Privacy))
	if record.Held {
		field("receipt_bytes", record.ReleasedBytes)
	} else {
		field("released_bytes", record.ReleasedBytes)
	}
	field("text", record.Text)
	field("to", record.To)
	var sent []string
	for _, part := range record.Sent {
		sent = append(sent, cmp.Or(part.Step, string(part.Kind)))
	}
	field("sent", strings.Join(sent, ","))
	field("tokens_in", int(record.Tokens.Input))
	field("tokens_out", int(record.Tokens.Output))
	field("route", record.Route)
	field("code", string(record.Code))
	field("reason", record.Reason)
	field("dropped", record.Dropped)
	for _, name := range slices.Sorted(maps.Keys(record.Details)) {
		field(name, record.Details[name])
	}
	field("sql", record.SQL)
	if len(record.Params) > 0 {
		field("params", record.Params)
	}
	field("length", record.CodeLength)
	field("opening", record.CodeOpening)
	field("budget", int(record.Budget))
	if record.Scope != nil {
		field("environments", strings.Join(record.Scope.Environments, ","))
		field("keys", strings.Join(record.Scope.Keys, ","))
		if record.Scope.Curator {
			field("curator", true)
		}
		if record.Scope.Reader {
			field("reader", true)
		}
	}
	if record.Revoked != nil {
		field("browsers", record.Revoked.Browsers)
		field("codes", record.Revoked.Codes)
	}
	field("browser", record.Browser)
	field("address", record.Address)
	field("forwarded_for", record.ForwardedFor)
	field("administrator", record.Administrator)
	if released && !record.Held {
		field("released", record.Released)
		for i, part := range record.Sent {
			line += "\n    " + sent[i] + ": " + strconv.Quote(part.Text)
		}
	}
	_, err := fmt.Fprintln(w, line)
	return err
}
