package health

import (
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/database"
	"reckon/protocol"
)

// tablesNamed keeps a line short.
const tablesNamed = 10

// addSurvey warns of what would make a figure differ from the one that a person gets from the database.
func addSurvey(p *plan, s *server, name string, read *check) {
	survey := &database.Survey{}
	zone := p.add(check{code: "database.timezone", target: name, needs: []*check{read}, ifSlow: "Look on the server for heavy load.", probe: func(ctx context.Context) finding {
		if s.target.IsFile() {
			return unneeded
		}
		found, err := s.db.Survey(ctx)
		if err != nil {
			return warn("the server's time zone and row-level security cannot be checked", "Have the database's administrator confirm both.").with(err)
		}
		survey = found
		return judgeZone(survey, s.target.BusinessZone().String())
	}})
	p.add(check{code: "database.row_security", target: name, needs: []*check{zone}, probe: func(context.Context) finding {
		return judgeRowSecurity(survey)
	}})
}

func judgeZone(survey *database.Survey, zone string) finding {
	found := ok("days are those of %s", zone)
	if survey.OtherZone != "" {
		found = warn(fmt.Sprintf("the server's time zone is %s and the environment's is %s, so its other clients may count days differently", survey.OtherZone, zone),
			"Set the environment's timezone to the business's own. If it is that already, expect such differences, and say in its notes which zoneless columns hold the server's time.")
	}
	if survey.ZoneFault != "" {
		found = failWith(survey.ZoneFault, "")
		found.status = protocol.CheckWarning
		if survey.OtherZone != "" {
			found.detail += ". The server's own time zone is " + survey.OtherZone
		}
	}
	return found
}

func judgeRowSecurity(survey *database.Survey) finding {
	const admit = "If it should see every row, run CREATE POLICY reckon ON each_table FOR SELECT TO the_account " +
		"USING (true), or give it BYPASSRLS."
	count := func(tables []string) string { return english.Plural(len(tables), "table", "") }
	named := func(tables []string) string {
		return "row_security_active on " + strings.Join(tables[:min(len(tables), tablesNamed)], ", ")
	}
	switch {
	case len(survey.Hidden) > 0:
		return fail("row-level security hides every row of "+count(survey.Hidden)+
			" from the account, so totals are zero and alerts cannot be trusted",
			admit+" If it should see none, revoke its SELECT.").with(named(survey.Hidden))
	case len(survey.Restricted) > 0:
		return warn("row-level security may hide rows of "+count(survey.Restricted)+" from the account, so totals can be too low", admit).
			with(named(survey.Restricted))
	}
	return unneeded
}
