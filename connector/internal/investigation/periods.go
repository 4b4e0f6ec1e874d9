package investigation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/investigation/replay"
	"reckon/connector/internal/period"
	"reckon/connector/internal/reference"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// declarePeriods gives steps their days before they are stored. A query's period is placed
// once, so that every replay has the same days, and the steps after it take it up.
// It is declared because reading it back out of SQL would be a guess. A snippet gets it even
// if it never names params, since it may call a function that an earlier snippet made.
func (s *Service) declarePeriods(c *store.Change, steps []store.Step) {
	for i := range steps {
		step := &steps[i]
		template := cmp.Or(step.TitleTemplate, step.Title)
		titled := period.Placeholder.MatchString(template)
		switch {
		case step.Args.Period != nil && step.PeriodWords == nil:
			s.placePeriod(c, step)
		case step.Args.Period == nil && step.Expected == nil && (step.Tool == protocol.ToolRunJS || titled && !step.Tool.Queries()):
			step.Args.Period = c.Period
		}
		if step.Args.Period == nil {
			continue
		}
		step.PeriodWords = new(period.WordsOf(*step.Args.Period, s.localeOf(c.Investigation)))
		if titled {
			step.TitleTemplate, step.Title = template, period.Fill(template, *step.PeriodWords)
		}
		if step.Tool.Queries() && step.Invalid == "" {
			c.Period = step.Args.Period
		}
	}
}

func (s *Service) placePeriod(c *store.Change, step *store.Step) {
	source, _ := c.Sources().Named(step.Args.Environment)
	environment := s.Config.Environments[source.Environment]
	placed, err := period.Place(*step.Args.Period, period.DayOf(time.Now(), cmp.Or(environment.Timezone, time.UTC)), environment.Calendar)
	if step.Args.Period = &placed; err != nil {
		step.Args.Period, step.Invalid = nil, cmp.Or(step.Invalid, strings.TrimSuffix(err.Error(), "."))
	}
}

// refuseDoubtfulParams keeps a snippet from reading the latest query's days while its turn holds rows of other days.
// It would divide one period's figure by the other's params.days, with no sign.
func refuseDoubtfulParams(turn, steps []store.Step) {
	for i := range steps {
		step := &steps[i]
		if step.Args.Period == nil || step.Invalid != "" || !period.ParamsUse.MatchString(step.Args.Code) {
			continue
		}
		replaced := map[string]bool{}
		for _, query := range slices.Backward(slices.Concat(turn, steps[:i])) {
			if !replay.Binds(query.Step) || replaced[query.Args.Dataset] {
				continue
			}
			replaced[query.Args.Dataset] = true
			loads := query.Invalid == "" && cmp.Or(query.Outcome, protocol.OutcomeOK) == protocol.OutcomeOK
			if loads && query.Args.Period != nil && !period.SameDays(query.Args.Period, step.Args.Period) {
				step.Invalid = "params: " + errSeveralPeriods.Error()
			}
		}
	}
}

// checkPeriodIsRead refuses a query that would be labelled with a period which it ignores, or that reads one which it lacks.
func checkPeriodIsRead(args protocol.Args, tokens []guard.Token) error {
	at := slices.IndexFunc(tokens, func(token guard.Token) bool {
		_, isParameter := args.Params[token.Value]
		return token.Kind == guard.Parameter && !isParameter && period.IsName(token.Value)
	})
	switch {
	case at < 0 && args.Period != nil && len(tokens) > 0:
		return errors.New("this query has a period, and its SQL does not read it; write at >= :from AND at < :until, or leave the period out")
	case at >= 0 && args.Period == nil && period.IsDate(tokens[at].Value):
		return fmt.Errorf("this query reads %s, and has no period; give it one, such as last_month", tokens[at].Text)
	}
	return nil
}

// checkPreviousPeriod refuses text that would name other days than those which a measure was compared with.
func checkPreviousPeriod(text string, args protocol.Args) error {
	otherDays := args.Compare == protocol.CompareYearBefore || args.Compare != "" && args.Every != ""
	if otherDays && strings.Contains(strings.Join(period.Placeholder.FindAllString(text, -1), ""), "previous") {
		return errors.New(`{{previous_period}} is not what this measure is compared with; write such words as "a year before" or "the month before"`)
	}
	return nil
}

var (
	errNoPeriod       = errors.New("no query that this answer rests on has a period; give one to the query, or leave this out")
	errSeveralPeriods = errors.New("the queries have different periods, so this could be any of them; give them all the same period, " +
		"and work out other ranges from it in SQL")
)

// periodStepOf finds the query whose period an answer is about. Turn is how many steps earlier turns had.
// If its queries cover different days, picking one would be a guess, so the answer goes back to the agent.
func periodStepOf(answer string, steps []store.Step, turn int) (id string, _ error) {
	byID := citable(steps)
	var direct, throughSandbox []store.Step
	for _, cited := range reference.Find(answer) {
		if step := byID[cited.Step]; step.Tool.Queries() {
			direct = append(direct, step)
		} else if throughSandbox == nil && !step.Tool.ReadsCode() {
			throughSandbox = latestDatasets(steps, turn)
		}
	}
	if len(direct)+len(throughSandbox) == 0 {
		direct = steps[min(turn, len(steps)):]
	}
	for _, queries := range [][]store.Step{direct, throughSandbox} {
		queries = slices.DeleteFunc(slices.Clone(queries), func(step store.Step) bool {
			return !step.Tool.Queries() || step.Outcome != protocol.OutcomeOK || step.Args.Period == nil
		})
		if len(queries) == 0 {
			continue
		}
		if slices.ContainsFunc(queries, func(step store.Step) bool { return !period.SameDays(step.Args.Period, queries[0].Args.Period) }) {
			return "", errSeveralPeriods
		}
		return queries[0].ID, nil
	}
	return "", errNoPeriod
}

// latestDatasets are the queries behind the datasets that this turn loaded or, if it loaded none, the last turn that did.
func latestDatasets(steps []store.Step, turn int) (queries []store.Step) {
	for _, step := range slices.Backward(steps) {
		replaced := slices.ContainsFunc(queries, func(later store.Step) bool { return later.Args.Dataset == step.Args.Dataset })
		if step.Outcome != protocol.OutcomeOK || !replay.Binds(step.Step) || replaced {
			continue
		}
		if len(queries) > 0 && step.Number <= turn && step.Entry != queries[len(queries)-1].Entry {
			break
		}
		queries = append(queries, step)
	}
	slices.Reverse(queries)
	return queries
}
