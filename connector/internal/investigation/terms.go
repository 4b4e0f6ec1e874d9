package investigation

import (
	"fmt"
	"maps"
	"slices"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database"
	"reckon/connector/internal/gate"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// terms fix what may leave a new investigation: nothing that either the configuration or
// the user's own view of it rules out. That view may be older than the last reload.
func (s *Service) terms(request protocol.NewInvestigation, sources protocol.Sources) (privacy protocol.Privacy, columns protocol.Columns, _ error) {
	if err := checkTerms(request); err != nil {
		return "", columns, err
	}
	if privacy = s.strictest(sources); request.Privacy != "" && stricter(request.Privacy, privacy) {
		privacy = request.Privacy
	}
	seen := request.Columns
	columns.Code = s.withCode(privacy, sources.Names())
	if seen != nil {
		columns.Private = slices.Clone(seen.Private)
		columns.Code = slices.DeleteFunc(columns.Code, func(name string) bool { return !slices.Contains(seen.Code, name) })
	}
	for _, name := range sources.Names() {
		columns.Private = append(columns.Private, s.Config.Environments[name].PrivateColumns...)
	}
	slices.Sort(columns.Private)
	columns.Private = slices.Compact(columns.Private)

	// One environment may open a name that another keeps private.
	for _, name := range sources.Names() {
		open := slices.DeleteFunc(slices.Clone(s.Config.Environments[name].OpenColumns), func(entry string) bool {
			return seen != nil && !slices.Contains(seen.Open[name], entry) || staysPrivate(columns.Private, entry)
		})
		if len(open) == 0 {
			continue
		}
		if columns.Open == nil {
			columns.Open = map[string][]string{}
		}
		columns.Open[name] = open
	}
	return privacy, columns, nil
}

func checkTerms(request protocol.NewInvestigation) error {
	if request.Privacy != "" && !slices.Contains(byOpenness, request.Privacy) {
		return protocol.Problemf(protocol.ProblemInvalid, "privacy must be sealed, summaries or rows.")
	}
	const most = protocol.MaxEnvironments*protocol.MaxPrivateColumns + 1 // for config.Secret
	isOdd := func(entry string) bool { return !config.PrivatePattern.MatchString(entry) }
	if seen := request.Columns; seen != nil && (len(seen.Private) > most || slices.ContainsFunc(seen.Private, isOdd)) {
		return protocol.Problemf(protocol.ProblemInvalid,
			"columns.private can have at most %d names, each of 1 to %d characters and with no dot.", most, protocol.MaxPrivateColumnLength)
	}
	return nil
}

// staysPrivate says whether an entry of open_columns is overruled. A group never overrules one.
func staysPrivate(private config.PrivateColumns, entry string) bool {
	return private.Matcher(entry)(config.ColumnOf(entry))
}

func allOpen(columns protocol.Columns) []string {
	return slices.Concat(slices.Collect(maps.Values(columns.Open))...)
}

// tighten gives an investigation the private columns that its environments have gained, and notes those that its steps have read.
func (s *Service) tighten(c *store.Change) error {
	if c.Privacy == protocol.PrivacySealed {
		return nil
	}
	was := c.Columns
	now := protocol.Columns{Private: slices.Clone(was.Private), Open: maps.Clone(was.Open), Code: was.Code}
	for _, name := range c.Sources().Names() {
		for _, entry := range s.Config.Environments[name].PrivateColumns {
			if !slices.Contains(now.Private, entry) {
				now.Private = append(now.Private, entry)
			}
		}
	}
	for name, open := range was.Open {
		now.Open[name] = slices.DeleteFunc(slices.Clone(open), func(entry string) bool {
			return !slices.Contains(s.Config.Environments[name].OpenColumns, entry)
		})
	}
	if len(now.Private) == len(was.Private) && len(allOpen(now)) == len(allOpen(was)) {
		return nil
	}
	_, steps, err := c.Transcript()
	wasPrivate, isPrivate := matcherOf(was), matcherOf(now)
	for _, name := range namesRead(steps) {
		if isPrivate(name) && !wasPrivate(name) {
			c.Exposed = append(c.Exposed, name)
		}
	}
	c.Columns = now
	return err
}

func matcherOf(columns protocol.Columns) func(string) bool {
	return config.PrivateColumns(columns.Private).Matcher(allOpen(columns)...)
}

// namesRead has each name in the steps that can read cells. A look-up reads only those of its codes.
func namesRead(steps []store.Step) []string {
	names := map[string]bool{}
	for _, step := range steps {
		if step.Tool.Declaration().Yields == protocol.YieldsSchema {
			for _, name := range gate.ColumnsWithCodes(step.Receipt) {
				names[name] = true
			}
			continue
		}
		found := gate.NamesIn(step.Args.SQL + "\n" + step.Args.Code + "\n" + step.Receipt.String())
		if step.Header != nil {
			found = append(found, step.Header.Columns...)
		}
		if step.Summary != nil {
			found = append(found, gate.NamesIn(step.Summary.Receipt.String())...)
		}
		for _, name := range found {
			names[name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// checkExposed keeps a transcript from the model while it may hold cells that are now private.
func (s *Service) checkExposed(investigation store.Investigation) error {
	for _, name := range investigation.Sources().Names() {
		environment := s.Config.Environments[name]
		if at := slices.IndexFunc(investigation.Exposed, environment.PrivateColumns.Matcher(environment.OpenColumns...)); at >= 0 {
			return protocol.Problemf(protocol.ProblemForbidden,
				"In %s, %.80s has become private since this investigation read it. It can still be recomputed; to ask more, start a new one.%s",
				name, investigation.Exposed[at], lineThatOpens(environment, investigation.Exposed[at]))
		}
	}
	return s.checkCode(investigation)
}

// lineThatOpens is for a column that only a default has made private.
func lineThatOpens(environment config.Environment, column string) string {
	const advice = " If the model may read it, whoever runs the connector can add %s to the environment."
	switch {
	case config.PrivateColumns{config.Secret}.Matcher()(column):
		return fmt.Sprintf(advice, fmt.Sprintf(`open_columns = ["TABLE.%.80s"]`, column))
	case slices.Equal(environment.PrivateColumns, config.PrivateColumns{config.Personal, config.Secret}):
		return fmt.Sprintf(advice, "private_columns = []")
	}
	return ""
}

// asAgreed leaves out the columns that were opened after the investigation began, and those that are private anywhere in it.
func (s *Service) asAgreed(investigation store.Investigation, environment string, overview database.Overview) database.Overview {
	var private config.PrivateColumns
	for _, name := range investigation.Sources().Names() {
		private = append(private, s.Config.Environments[name].PrivateColumns...)
	}
	overview.Open = slices.DeleteFunc(slices.Clone(overview.Open), func(column database.OpenColumn) bool {
		return !slices.Contains(investigation.Columns.Open[environment], column.Entry) || staysPrivate(private, column.Entry)
	})
	return overview
}
