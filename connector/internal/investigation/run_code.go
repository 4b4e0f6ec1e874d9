package investigation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/checkout"
	"reckon/connector/internal/gate"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

func init() {
	runsOnCode(protocol.SearchCode, searchCode)
	runsOnCode(protocol.ReadCode, readCode)
}

func searchCode(ctx context.Context, code *checkout.Checkout, g gate.Gate, args protocol.SearchCodeArgs) (gate.Release, error) {
	words := strings.Fields(args.Search)
	if len(words) == 0 {
		names, err := code.List(ctx, args.Path)
		return g.Folder(names), err
	}
	found, err := code.Search(ctx, words, args.Path)
	return g.Matches(found), err
}

func readCode(ctx context.Context, code *checkout.Checkout, g gate.Gate, args protocol.ReadCodeArgs) (gate.Release, error) {
	file, err := code.Read(ctx, args.Path)
	return g.Lines(file, args.From, args.To), err
}

func runsOnCode[A protocol.Arguments](
	tool protocol.Declared[A], read func(context.Context, *checkout.Checkout, gate.Gate, A) (gate.Release, error),
) {
	runs(tool, func(ctx context.Context, r *stepRun, args A) (release gate.Release, _ error) {
		// A model can call a tool that it was not offered.
		switch open := r.codeOf(r.state); {
		case len(open) == 0:
			return r.gate.Invalid("This investigation may not read the application's code."), nil
		case !slices.Contains(open, r.source.Environment):
			return r.gate.Invalid(fmt.Sprintf("%s has no code. Give the environment %s.", r.source.Environment, english.WordSeries(open, "or"))), nil
		}
		limited, cancel := context.WithTimeout(ctx, r.Config.Limits.Query)
		defer cancel()
		code, err := checkout.Open(r.Config.Environments[r.source.Environment].Code)
		if err == nil {
			defer code.Close()
			release, err = read(limited, code, r.gate, args)
		}
		switch refusal, isRefused := errors.AsType[checkout.Refusal](err); {
		case err == nil:
			return release, nil
		case isRefused:
			return r.gate.Invalid(refusal.Error()), nil
		case ctx.Err() != nil:
			return r.gate.Interrupted(), nil
		case limited.Err() != nil:
			return r.gate.Invalid("Reading the code ran past the time limit. Give a path, to search less."), nil
		}
		// It names the server's folders.
		r.Log.Warn("cannot read the code", "environment", r.source.Environment, "error", err)
		return r.gate.Invalid("The connector could not read the code. Whoever runs it can find the cause with `reckon health`."), nil
	})
}

// withCode picks the environments that have code, if that may be read at this level of privacy.
func (s *Service) withCode(privacy protocol.Privacy, environments []string) (names []string) {
	for _, name := range environments {
		if s.Config.Environments[name].Code != "" && privacy != protocol.PrivacySealed {
			names = append(names, name)
		}
	}
	return names
}

// codeOf names the environments whose code an investigation may read: both its terms and today's configuration allow it.
func (s *Service) codeOf(investigation store.Investigation) []string {
	return s.withCode(investigation.Privacy, investigation.Columns.Code)
}

// dropUnreadCode takes out of an investigation's terms the code that is no longer configured, unless it has been read.
func (s *Service) dropUnreadCode(c *store.Change) error {
	open := s.codeOf(c.Investigation)
	if len(open) == len(c.Columns.Code) {
		return nil
	}
	_, steps, err := c.Transcript()
	for _, step := range steps {
		hasRead := step.Tool.ReadsCode() && (step.Outcome == protocol.OutcomeOK || step.State == protocol.StepRunning)
		if source, _ := c.Sources().Named(step.Args.Environment); hasRead {
			open = append(open, source.Environment)
		}
	}
	c.Columns.Code = slices.DeleteFunc(slices.Clone(c.Columns.Code), func(name string) bool { return !slices.Contains(open, name) })
	return err
}

// checkCode keeps a transcript from the model while it holds code that may no longer be sent.
func (s *Service) checkCode(investigation store.Investigation) error {
	for _, name := range investigation.Columns.Code {
		if s.Config.Environments[name].Code == "" {
			return protocol.Problemf(protocol.ProblemForbidden,
				"The code of %s has been turned off since this investigation read it. To ask more, start a new one.", name)
		}
	}
	return nil
}
