package app

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/api/apitest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

func (f *fixture) curation(curator *apitest.Client) (curation protocol.Curation) {
	require.NoError(f, curator.Do(f.Context(), http.MethodGet, "/v1/curation?environment=shop", nil, &curation))
	return curation
}

func (f *fixture) mark(given protocol.Feedback) error {
	return f.browser.Do(f.Context(), http.MethodPost, f.path+"/feedback", given, nil)
}

func TestACuratorOpensOnlyWhatWasSharedWithFeedback(t *testing.T) {
	for name, url := range map[string]string{"sqlite": "", "postgres": testdb.Postgres(t).URL} {
		t.Run(name, func(t *testing.T) {
			f, ctx := newFixture(t, testdb.SQLite(t), withOther, func(cfg *config.Config) { cfg.Store = url }), t.Context()
			f.startWith(protocol.Source{Environment: "other"})
			f.turn("How many?", modeltest.Call("query", sql("SELECT count(*) AS n FROM orders")), modeltest.Say("{{s1.rows[0].n}}"))
			curator, seq := f.pair(curatorGrant), f.lastEntry().Seq
			item := fmt.Sprint(f.path, "/feedback/", seq)
			open := func(who *apitest.Client) error { return who.Do(ctx, http.MethodPost, item+"/shares", nil, nil) }
			read := func() error { return curator.Do(ctx, http.MethodGet, f.path, nil, nil) }

			requireProblem(t, protocol.ProblemInvalid, f.mark(protocol.Feedback{Seq: 1}))
			requireProblem(t, protocol.ProblemTooLarge, f.mark(protocol.Feedback{Seq: seq, Comment: strings.Repeat("é", 1001)}))
			require.NoError(t, f.mark(protocol.Feedback{Seq: seq, Right: true}))
			require.Empty(t, f.curation(curator).Feedback)

			require.NoError(t, f.mark(protocol.Feedback{Seq: seq, Comment: "Too many"}))
			waiting := f.curation(curator).Feedback
			require.Equal(t, []any{1, "Too many", true}, []any{len(waiting), waiting[0].Feedback.Comment, waiting[0].Asked == nil})
			requireProblem(t, protocol.ProblemForbidden, open(curator))

			require.NoError(t, f.mark(protocol.Feedback{Seq: seq, Shared: true}))
			want := protocol.TestQuestion{Environment: "shop", Question: "How many?", SQL: "SELECT count(*) AS n FROM orders"}
			require.Equal(t, &want, f.curation(curator).Feedback[0].Asked)
			narrow, plain := f.pair(access.Grant{User: "narrow", Curator: true, Environments: []string{"shop"}}), f.pair(access.Grant{User: "plain"})
			require.Empty(t, f.curation(narrow).Feedback, "it also reads an environment that this curator may not")
			requireProblem(t, protocol.ProblemForbidden, plain.Do(ctx, http.MethodGet, "/v1/curation?environment=shop", nil, nil))
			for _, who := range []*apitest.Client{narrow, plain} {
				requireProblem(t, protocol.ProblemNotFound, open(who))
				requireProblem(t, protocol.ProblemNotFound, who.Do(ctx, http.MethodDelete, item, nil, nil))
			}
			requireProblem(t, protocol.ProblemNotFound, read())
			require.NoError(t, open(curator))
			require.NoError(t, read())

			_, err := f.share("curator", false)
			require.NoError(t, err)
			requireProblem(t, protocol.ProblemForbidden, open(curator))
			require.Nil(t, f.curation(curator).Feedback[0].Asked)
			require.NoError(t, curator.Do(ctx, http.MethodDelete, item, nil, nil))
			require.Empty(t, f.curation(curator).Feedback)
			require.Len(t, f.audit(store.AuditFeedbackGiven), 3)
			require.Equal(t, "curator", f.audit(store.AuditFeedbackOpened)[0].User)
			require.Equal(t, "curator", f.audit(store.AuditFeedbackDismissed)[0].User)
		})
	}
}

func TestFeedbackIsBoundedAndGoesWithItsInvestigation(t *testing.T) {
	f, ctx := newFixture(t, testdb.SQLite(t)), t.Context()
	curator, records := f.pair(curatorGrant), f.app.Store
	wrong := func() error {
		f.path = f.investigation()
		f.turn("Why?", modeltest.Say("Because."))
		return f.mark(protocol.Feedback{Seq: 2})
	}
	require.NoError(t, wrong())
	owner := f.curation(curator).Feedback[0].User
	_, err := records.Transfer(ctx, owner, "heir")
	require.NoError(t, err)
	require.Equal(t, "heir", f.curation(curator).Feedback[0].User)
	_, err = records.Erase(ctx, "heir")
	require.NoError(t, err)
	require.Empty(t, f.curation(curator).Feedback)

	require.NoError(t, wrong())
	_, err = records.Change(ctx, path.Base(f.path), func(c *store.Change) (err error) {
		for seq := 3; seq < protocol.MaxWaitingFeedback+2 && err == nil; seq++ {
			err = c.PutFeedback(protocol.Feedback{Seq: seq}, nil)
		}
		return err
	})
	require.NoError(t, err)
	requireProblem(t, protocol.ProblemTooLarge, wrong())
	require.NoError(t, records.Purge(ctx, config.Retention{Conversations: time.Hour}, time.Now().Add(2*time.Hour)))
	require.Empty(t, f.curation(curator).Feedback)
}

func TestOnlyACuratorKeepsTestQuestions(t *testing.T) {
	f, ctx := newFixture(t, testdb.SQLite(t)), t.Context()
	curator := f.pair(curatorGrant)
	save := func(who *apitest.Client, q protocol.TestQuestion) error {
		return who.Do(ctx, http.MethodPost, "/v1/test-questions", q, nil)
	}
	q := protocol.TestQuestion{Environment: "shop", Question: "How many?", SQL: "SELECT 1"}
	requireProblem(t, protocol.ProblemForbidden, save(f.browser, q))
	require.NoError(t, save(curator, q))
	requireProblem(t, protocol.ProblemConflict, save(curator, q))
	q.ID, q.Question = f.curation(curator).Tests[0].ID, "How few?"
	require.NoError(t, save(curator, q))
	require.Equal(t, []protocol.TestQuestion{q}, f.curation(curator).Tests)
	one := "/v1/test-questions/" + q.ID + "?environment=shop"
	requireProblem(t, protocol.ProblemForbidden, f.browser.Do(ctx, http.MethodDelete, one, nil, nil))
	require.NoError(t, curator.Do(ctx, http.MethodDelete, one, nil, nil))
	requireProblem(t, protocol.ProblemNotFound, save(curator, q))
	require.Equal(t, []int{2, 1}, []int{len(f.audit(store.AuditTestSaved)), len(f.audit(store.AuditTestRemoved))})
}

func TestACheckThatIsOffForAColumnSaysNothingAndAsksNothing(t *testing.T) {
	f := withParcels(t, testdb.SQLite(t), func(cfg *config.Config) { cfg.Store = testdb.Postgres(t).URL })
	curator := f.pair(curatorGrant)
	turn := func(who *apitest.Client, check protocol.QueryCheck, off bool) error {
		change := protocol.ExemptionChange{Environment: "shop", Exemption: protocol.Exemption{Code: check.Code, Column: check.Column}, Off: off}
		return who.Do(t.Context(), http.MethodPatch, "/v1/exemptions", change, nil)
	}
	checks := func() []protocol.QueryCheck {
		f.path = f.investigation()
		f.turn("/sql SELECT currency, sum(freight), max(line_id / 2) FROM parcels NATURAL JOIN parcel_lines GROUP BY 1")
		return f.thread().Steps[0].Checks
	}
	all := checks()
	var columns []string
	for _, check := range all {
		columns = append(columns, check.Column)
		requireProblem(t, protocol.ProblemForbidden, turn(f.browser, check, true))
		require.NoError(t, turn(curator, check, true))
	}
	require.Equal(t, []string{"parcels.freight", "parcels.deleted_at", "parcel_lines.line_id"}, columns)
	probes := len(f.audit(store.AuditStepCheck))
	require.Positive(t, probes)
	require.Empty(t, checks())
	require.Len(t, f.audit(store.AuditStepCheck), probes)

	require.NoError(t, turn(curator, all[1], false))
	require.Equal(t, all[1:2], checks())
	require.Len(t, f.curation(curator).Exemptions, 2)
	require.Equal(t, []int{3, 1}, []int{len(f.audit(store.AuditCheckOff)), len(f.audit(store.AuditCheckOn))})
}
