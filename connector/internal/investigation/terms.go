package investigation

import (
	"slices"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database"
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
	if seen != nil {
		columns.Private = slices.Clone(seen.Private)
	}
	for _, name := range sources.Names() {
		columns.Private = append(columns.Private, s.Config.Environments[name].PrivateColumns...)
	}
	slices.Sort(columns.Private)
	columns.Private = slices.Compact(columns.Private)

	// One environment may open a name that another keeps private.
	isPrivate := config.PrivateColumns(columns.Private).Matcher()
	for _, name := range sources.Names() {
		open := slices.DeleteFunc(slices.Clone(s.Config.Environments[name].OpenColumns), func(entry string) bool {
			return seen != nil && !slices.Contains(seen.Open[name], entry) || isPrivate(config.ColumnOf(entry))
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
	const most = protocol.MaxEnvironments * protocol.MaxPrivateColumns
	isOdd := func(entry string) bool { return !config.PrivatePattern.MatchString(entry) }
	if seen := request.Columns; seen != nil && (len(seen.Private) > most || slices.ContainsFunc(seen.Private, isOdd)) {
		return protocol.Problemf(protocol.ProblemInvalid,
			"columns.private can have at most %d names, each of 1 to %d characters and with no dot.", most, protocol.MaxPrivateColumnLength)
	}
	return nil
}

// newlyPrivate is an entry that the environment has gained since the investigation began, if that bears on it.
func newlyPrivate(environment config.Environment, investigation store.Investigation) string {
	for _, entry := range environment.PrivateColumns {
		if investigation.Privacy != protocol.PrivacySealed && !slices.Contains(investigation.Columns.Private, entry) {
			return entry
		}
	}
	return ""
}

// asAgreed leaves out the columns that were opened after the investigation began, and those that are private anywhere in it.
func (s *Service) asAgreed(investigation store.Investigation, environment string, overview database.Overview) database.Overview {
	var private config.PrivateColumns
	for _, name := range investigation.Sources().Names() {
		private = append(private, s.Config.Environments[name].PrivateColumns...)
	}
	isPrivate := private.Matcher()
	overview.Open = slices.DeleteFunc(slices.Clone(overview.Open), func(column database.OpenColumn) bool {
		return !slices.Contains(investigation.Columns.Open[environment], column.Entry) || isPrivate(config.ColumnOf(column.Entry))
	})
	return overview
}
