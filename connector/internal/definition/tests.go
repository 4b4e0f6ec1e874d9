package definition

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"reckon/connector/internal/access"
	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

var errTooManyTests = protocol.Problemf(protocol.ProblemTooLarge,
	"An environment can have %d test questions. Remove some first.", protocol.MaxTestQuestions)

var periodForm = regexp.MustCompile(`^(?:\w*|[\d-]+\.\.[\d-]+)$`)

// Curation has an environment's test questions and exemptions, for a curator.
func (s Service) Curation(ctx context.Context, who access.Identity, environment string) (curation protocol.Curation, err error) {
	if err := s.checkCurator(who, environment); err != nil {
		return curation, err
	}
	if curation.Tests, err = s.Store.TestQuestions(ctx, environment); err != nil {
		return curation, err
	}
	curation.Tests = slices.DeleteFunc(curation.Tests, func(q protocol.TestQuestion) bool { return !s.maySee(who, q) })
	curation.Exemptions, err = s.Store.Exemptions(ctx, environment)
	return curation, err
}

// maySee keeps a question about one tenant from the curators of others.
func (s Service) maySee(who access.Identity, q protocol.TestQuestion) bool {
	environment := s.Config.Environments[q.Environment]
	return environment.Resolver == "" || who.MayUseKey(environment, cmp.Or(q.Key, environment.ResolveKey))
}

// SaveTest adds a test question, or replaces the one with its ID.
func (s Service) SaveTest(ctx context.Context, who access.Identity, q protocol.TestQuestion) error {
	return s.reviseTest(ctx, who, q.Environment, q.ID, func(r store.Revision, _ protocol.TestQuestion, others []protocol.TestQuestion) error {
		q, err := checkedTest(q, s.Config.Environments[q.Environment])
		if err != nil {
			return mendable(err)
		}
		if _, _, err := s.Choose(who, q.Environment, q.Key); err != nil {
			return err
		}
		switch {
		case slices.ContainsFunc(others, asking(q.Question)):
			return protocol.Problemf(protocol.ProblemConflict, "Another test asks the same question. Edit that one, or reword this.")
		case len(others) >= protocol.MaxTestQuestions:
			return errTooManyTests
		}
		return r.PutTest(q)
	})
}

// RemoveTest deletes one.
func (s Service) RemoveTest(ctx context.Context, who access.Identity, environment, id string) error {
	return s.reviseTest(ctx, who, environment, id, func(r store.Revision, old protocol.TestQuestion, _ []protocol.TestQuestion) error {
		return r.RemoveTest(old)
	})
}

// reviseTest is a transaction on the test question with an ID or, with none, on a new one.
func (s Service) reviseTest(ctx context.Context, who access.Identity, environment, id string,
	change func(r store.Revision, old protocol.TestQuestion, others []protocol.TestQuestion) error,
) error {
	if err := s.checkCurator(who, environment); err != nil {
		return err
	}
	return s.Store.Revise(ctx, who.User, func(r store.Revision) error {
		all, err := r.TestQuestions(environment)
		at := slices.IndexFunc(all, func(q protocol.TestQuestion) bool { return q.ID == id && s.maySee(who, q) })
		switch {
		case err != nil:
			return err
		case id == "":
			return change(r, protocol.TestQuestion{}, all)
		case at < 0:
			return protocol.Problemf(protocol.ProblemNotFound, "There is no such test question. It may have been removed.")
		}
		old := all[at]
		return change(r, old, slices.Delete(all, at, at+1))
	})
}

// checkedTest tidies a test question, and checks its form. It is not run, since it may name a metric that is yet to be approved.
func checkedTest(q protocol.TestQuestion, environment config.Environment) (protocol.TestQuestion, error) {
	q.Environment, q.Question, q.Key = environment.Name, strings.Join(strings.Fields(q.Question), " "), strings.TrimSpace(q.Key)
	q.SQL, q.Period = strings.TrimSpace(q.SQL), strings.TrimSpace(q.Period)
	q.Measure = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(q.Measure), "/measure "))
	switch length := utf8.RuneCountInString(q.Question); {
	case length == 0 || length > protocol.MaxTestQuestionLength || q.Question[0] == '/' || strings.ContainsRune(q.Question, 0):
		return q, fmt.Errorf("write the question as you would ask the agent, in at most %d characters", protocol.MaxTestQuestionLength)
	case (q.SQL == "") == (q.Measure == ""):
		return q, errors.New("give either the sql or the measure that is right")
	case len(q.SQL+q.Measure) > protocol.MaxTableSQLBytes:
		return q, fmt.Errorf("the right query can have at most %d bytes; shorten it", protocol.MaxTableSQLBytes)
	case q.Measure != "" && q.Period != "":
		return q, errors.New("a measure has its period inside it, as in: revenue in last_month")
	case len(q.Period) > 50 || !periodForm.MatchString(q.Period):
		return q, errors.New("write the period as last_month, or as 2025-01-01..2025-03-31")
	case q.Key != "" && environment.Resolver == "":
		return q, fmt.Errorf("%s is a single database, not a catalog; leave the tenant out", environment.Name)
	case q.Measure != "":
		if _, _, err := protocol.ToolMeasure.Declaration().Command.Parse(q.Measure); err != nil {
			return q, err
		}
	}
	if q.Key != "" {
		return q, protocol.CheckName("A tenant key", q.Key)
	}
	return q, nil
}

func asking(question string) func(protocol.TestQuestion) bool {
	return func(q protocol.TestQuestion) bool { return q.Question == question }
}

func testsOf(file config.DefinitionsFile, environment config.Environment) (tests []protocol.TestQuestion) {
	if len(file.Tests) > protocol.MaxTestQuestions {
		file.RejectAt(errTooManyTests, "tests")
		return nil
	}
	for _, typed := range file.Tests {
		q, err := checkedTest(typed, environment)
		if slices.ContainsFunc(tests, asking(q.Question)) {
			err = errors.New("the file has this question twice; remove one")
		}
		if tests = append(tests, q); err != nil {
			file.RejectAt(err, "tests", typed.Question)
		}
	}
	return tests
}

func (b bench) importTests(r store.Revision, tests []protocol.TestQuestion, only bool, done *Imported) error {
	others, err := r.TestQuestions(b.environment)
	if err != nil {
		return err
	}
	for _, q := range tests {
		if at := slices.IndexFunc(others, asking(q.Question)); at < 0 {
			done.Added = append(done.Added, "test "+q.Question)
		} else {
			old := others[at]
			if q.ID, others = old.ID, slices.Delete(others, at, at+1); q == old {
				done.Unchanged++
				continue
			}
			done.Changed = append(done.Changed, "test "+q.Question)
		}
		if err := r.PutTest(q); err != nil {
			return err
		}
	}
	if !only {
		if len(tests)+len(others) > protocol.MaxTestQuestions {
			return errTooManyTests
		}
		return nil
	}
	for _, old := range others {
		if err := r.RemoveTest(old); err != nil {
			return err
		}
		done.Removed = append(done.Removed, "test "+old.Question)
	}
	return nil
}
