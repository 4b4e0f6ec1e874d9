package investigation

import (
	"fmt"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

// sourceNamed finds the source that a step or a typed command names. Only the investigation's
// own will do, whatever else the pairing allows: its privacy and its readers follow from those.
func sourceNamed(investigation store.Investigation, name string) (protocol.Source, error) {
	sources := investigation.Sources()
	source, found := sources.Named(name)
	if !found {
		return source, fmt.Errorf("this investigation has no environment %.80q; it has %s", name, english.WordSeries(sources.Names(), "and"))
	}
	return source, nil
}

// checkNamed refuses a typed command that names another environment, so that it stays in the user's box.
func checkNamed(investigation store.Investigation, name string) error {
	if _, err := sourceNamed(investigation, name); err != nil {
		return protocol.Problemf(protocol.ProblemInvalid, "That cannot run: %v. To use another, start a new investigation with it.", err)
	}
	return nil
}

// unreachable says which source failed, if there are several.
func unreachable(sources protocol.Sources, failed protocol.Source, err error) *protocol.Problem {
	if len(sources) > 1 {
		err = fmt.Errorf("%s: %w", failed.Environment, err)
	}
	return protocol.Problemf(protocol.ProblemDatabase, "%v", err)
}

// localeOf is the first environment's, which holds for all of an investigation.
func (s *Service) localeOf(investigation store.Investigation) string {
	return s.Config.Environments[investigation.Environment].Locale
}

// takeUpSources brings their conventions up to date, for the steps to come.
func (t *turn) takeUpSources(c *store.Change) {
	sources := c.Sources()
	for i, source := range sources {
		sources[i].Conventions = t.Config.Environments[source.Environment].Conventions()
	}
	c.SetSources(sources)
}
