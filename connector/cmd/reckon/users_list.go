package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"reckon/connector/internal/access"
	"reckon/connector/internal/store"
)

// listedBrowser is a browser, with what the config and its user's record say of it.
type listedBrowser struct {
	store.Browser
	Groups    []string  `json:"groups,omitempty"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}

func (u *users) listCommand() *cobra.Command {
	var ofPeople bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List paired and signed-in browsers, by user",
		Args:  cobra.NoArgs,
		RunE: u.run(func(cmd *cobra.Command, _ []string) error {
			browsers, people, err := u.read(cmd.Context(), func(string) bool { return true })
			if err != nil {
				return err
			}
			twins, err := u.records.Twins(cmd.Context())
			for _, names := range twins {
				defer cmd.PrintErrf("%v.\n", names)
			}
			switch out := cmd.OutOrStdout(); {
			case err != nil:
				return err
			case ofPeople && u.asJSON:
				return printJSON(out, people)
			case ofPeople:
				return printPeople(out, people)
			case u.asJSON:
				return printJSON(out, browsers)
			case len(browsers) == 0:
				cmd.PrintErrln("No browser is paired. Run `reckon pair` for a code.")
				return nil
			default:
				return printBrowsers(out, browsers)
			}
		}),
	}
	cmd.Flags().BoolVar(&ofPeople, "people", false, "list instead who has signed in, is revoked, or has added schedules from the command line")
	return cmd
}

func (u *users) read(ctx context.Context, wanted func(user string) bool) ([]listedBrowser, []store.Person, error) {
	people, err := u.records.People(ctx)
	if err != nil {
		return nil, nil, err
	}
	people = slices.DeleteFunc(people, func(person store.Person) bool {
		return !wanted(person.Name) || person.Subject == "" && person.Operator == nil && !person.Barred && !person.Open
	})
	groups := map[string][]string{}
	for _, person := range people {
		groups[person.Name] = person.Groups
	}
	browsers, err := u.records.Browsers(ctx)
	listed := listBrowsers(slices.DeleteFunc(browsers, func(browser store.Browser) bool { return !wanted(browser.User) }))
	for i, browser := range listed {
		if browser.SignedIn {
			listed[i].Groups = groups[browser.User]
		}
		if u.cfg != nil {
			listed[i].ExpiresAt = access.Expiry(u.cfg, browser.Browser)
		}
	}
	return listed, people, err
}

func listBrowsers(browsers []store.Browser) []listedBrowser {
	listed := make([]listedBrowser, len(browsers))
	for i, browser := range browsers {
		listed[i].Browser = browser
	}
	return listed
}

func printBrowsers(w io.Writer, browsers []listedBrowser) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "USER\tBROWSER\tLABEL\tENVIRONMENTS\tKEYS\tLAST SEEN\tEXPIRES\tGROUPS")
	for _, browser := range browsers {
		environments, keys := joinOr(browser.Environments, "all"), joinOr(browser.Keys, "default")
		if browser.SignedIn {
			environments, keys = "by-group", "by-group"
		} else if browser.Reader {
			environments += " (reader)"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n", browser.User, browser.ID, cmp.Or(browser.Label, "-"),
			environments, keys, localTime(browser.LastSeenAt), localTime(browser.ExpiresAt), joinOr(browser.Groups, "-"))
	}
	return table.Flush()
}

func printPeople(w io.Writer, people []store.Person) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "USER\tSIGN-IN\tLAST SIGNED IN\tGROUPS\tFROM THE COMMAND LINE")
	for _, person := range people {
		signIn, operator := "allowed", "-"
		if person.Barred {
			signIn = "revoked"
		} else if person.Open {
			signIn = "next account"
		}
		if scope := person.Operator; scope != nil {
			operator = fmt.Sprintf("environments %s, keys %s", joinOr(scope.Environments, "all"), joinOr(scope.Keys, "default"))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", person.Name, signIn, localTime(person.SignedInAt), joinOr(person.Groups, "-"), operator)
	}
	return table.Flush()
}

func joinOr(names []string, none string) string { return cmp.Or(strings.Join(names, ","), none) }

func localTime(at time.Time) string {
	if at.IsZero() {
		return "-"
	}
	return at.Local().Format(time.DateTime)
}
