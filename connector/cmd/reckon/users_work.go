package main

import (
	"bufio"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

func (u *users) transferCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "transfer FROM TO",
		Short: "Give one user's investigations, reports, definitions and schedules to another",
		Long: `Give one user's investigations, reports, definitions and schedules to another, who can open those
that their own access covers. It revokes nobody. Two names that differ only in capitals become one user.`,
		Args: cobra.ExactArgs(2),
		RunE: u.run(func(cmd *cobra.Command, args []string) error {
			from, fromErr := u.known(cmd.Context(), args[0])
			to, toErr := u.known(cmd.Context(), args[1])
			if err := errors.Join(fromErr, toErr); err != nil {
				return err
			}
			work, err := u.records.Transfer(cmd.Context(), from, to)
			switch {
			case errors.Is(err, store.ErrSameUser):
				return fmt.Errorf("%w; name a colleague to take the work", err)
			case errors.Is(err, store.ErrTooManyDefinitions):
				return fmt.Errorf("%s would have more than %d definitions in one environment, so nothing was moved; remove some with `reckon definitions`", to, protocol.MaxDefinitions)
			case err != nil:
				return err
			case store.SameUser(from, to):
				return u.say(cmd, work, "%s and %s are now one user, %[2]s. %s", from, to, describeWork(work))
			}
			defer cmd.PrintErrf("Nobody's access has changed. %s sees only what their own covers.\n", to)
			return u.say(cmd, work, "Gave the work of %s to %s. %s", from, to, describeWork(work))
		}),
	}
}

func (u *users) eraseCommand() *cobra.Command {
	var sure bool
	cmd := &cobra.Command{
		Use:   "erase USER",
		Short: "Revoke a user, and delete all their work",
		Long: `Revoke a user, and delete all their work, including what they shared. To keep it, transfer it first.
The audit log keeps its entries until [retention] removes them.`,
		Args: cobra.ExactArgs(1),
		RunE: u.run(func(cmd *cobra.Command, args []string) error {
			user, err := u.known(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if keyboard, ok := cmd.InOrStdin().(*os.File); ok && !sure && term.IsTerminal(int(keyboard.Fd())) {
				if err := u.confirmErasure(cmd, user); err != nil {
					return err
				}
			}
			twins, err := u.records.Twins(cmd.Context())
			if err != nil {
				return err
			}
			work, err := u.records.Erase(cmd.Context(), user)
			if err != nil {
				return err
			}
			defer cmd.PrintErrln("The audit log keeps its entries, and earlier backups keep everything.")
			for _, names := range twins {
				if store.SameUser(names[0], user) {
					defer cmd.PrintErrf("Of the spellings %q, only %q was revoked and erased.\n", []string(names), user)
				}
			}
			return u.say(cmd, work, "Erased %s. %s", user, describeWork(work))
		}),
	}
	cmd.Flags().BoolVar(&sure, "yes", false, "do not ask first")
	return cmd
}

func (u *users) confirmErasure(cmd *cobra.Command, user string) error {
	work, err := u.records.WorkOf(cmd.Context(), user)
	if err != nil {
		return err
	}
	cmd.PrintErrf("This deletes all the work of %s for good, shared or not. %s\nErase it? [y/N] ", user, describeWork(work))
	answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
	if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		return errors.New("nothing was erased; `reckon users transfer` hands work on")
	}
	return nil
}

func describeWork(work store.Work) string {
	var counts []string
	for _, kind := range slices.Sorted(maps.Keys(work)) {
		counts = append(counts, fmt.Sprintf("%s%s: %d.", strings.ToUpper(kind[:1]), strings.ReplaceAll(kind[1:], "_", " "), work[kind]))
	}
	return strings.Join(counts, " ")
}
