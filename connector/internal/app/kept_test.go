package app

import (
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/api/apitest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

func (f *fixture) tryKeep(user *apitest.Client, investigation, page string) (run protocol.KeptRun, _ error) {
	request := protocol.NewKeptRun{Title: "Sales", For: "Period: March", Rows: 3, Page: page}
	err := user.Do(f.Context(), http.MethodPost, "/v1/investigations/"+path.Base(investigation)+"/kept", request, &run)
	return run, err
}

func (f *fixture) keep(user *apitest.Client, investigation string) protocol.KeptRun {
	f.Helper()
	run, err := f.tryKeep(user, investigation, "<p>7,340</p>")
	require.NoError(f, err)
	return run
}

func (f *fixture) openKept(user *apitest.Client, run protocol.KeptRun) (opened protocol.KeptPage, _ error) {
	err := user.Do(f.Context(), http.MethodGet, "/v1/kept/"+run.ID, nil, &opened)
	return opened, err
}

func (f *fixture) requireClosed(user *apitest.Client, run protocol.KeptRun) {
	f.Helper()
	_, err := f.openKept(user, run)
	requireProblem(f, protocol.ProblemNotFound, err)
}

func (f *fixture) listKept(user *apitest.Client, query string) []protocol.KeptRun {
	f.Helper()
	var list protocol.KeptRuns
	require.NoError(f, user.Do(f.Context(), http.MethodGet, "/v1/kept"+query, nil, &list))
	return list.Runs
}

func TestAKeptAnswerFollowsItsInvestigation(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	ctx, colleague := t.Context(), f.pair(access.Grant{User: "second"})
	share := func(shared bool) {
		change := protocol.SharingChange{User: "second", Shared: shared}
		require.NoError(t, f.browser.Do(ctx, http.MethodPatch, f.path+"/shares", change, new(protocol.Sharing)))
	}
	f.turn("/sql SELECT 1")
	own := f.keep(f.browser, f.path)
	export := f.audit(store.AuditExport)[0]
	require.Equal(t, []any{"first", "kept", int64(3), own.ID}, []any{export.User, export.Format, *export.Rows, export.Details["kept"]})
	f.requireClosed(colleague, own)

	share(true)
	opened, err := f.openKept(colleague, own)
	require.NoError(t, err)
	require.Contains(t, opened.Page, "<p>7,340</p>")
	require.Contains(t, opened.Run.Byline, "Kept by first on ")
	require.Equal(t, "second", f.audit(store.AuditKeptOpened)[0].User)
	requireProblem(t, protocol.ProblemForbidden, colleague.Do(ctx, http.MethodDelete, "/v1/kept/"+own.ID, nil, nil))
	var run protocol.Investigation
	require.NoError(t, colleague.Do(ctx, http.MethodPost, f.path+"/runs", nil, &run))
	theirs := f.keep(colleague, run.ID)
	require.Len(t, f.listKept(colleague, "?investigation="+run.ID), 2)
	require.Equal(t, theirs, f.listKept(f.browser, "?investigation="+path.Base(f.path))[0], "its host may delete it too")

	share(false)
	f.requireClosed(colleague, own)
	f.requireClosed(colleague, theirs)
	closed := f.listKept(colleague, "")[0]
	require.Equal(t, []any{true, "", ""}, []any{closed.Closed, closed.Title, closed.For})
	require.NoError(t, colleague.Do(ctx, http.MethodDelete, "/v1/kept/"+theirs.ID, nil, nil))
	require.Len(t, f.audit(store.AuditKeptDeleted), 1)

	_, err = f.app.Store.Transfer(ctx, "first", "second")
	require.NoError(t, err)
	require.Regexp(t, `^Kept on .*, and since handed on to second$`, f.listKept(colleague, "")[0].Byline)
	require.NoError(t, colleague.Do(ctx, http.MethodDelete, f.path, nil, nil))
	require.Empty(t, f.listKept(colleague, ""))
}

func TestAKeptReportIsOpenOnlyToItsTenant(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t), func(cfg *config.Config) {
		tenants := cfg.Environments["shop"]
		tenants.Name, tenants.Resolver, tenants.ResolveKey = "tenants", filepath.Join(cfg.DataDir, "resolve.js"), "north"
		require.NoError(t, os.WriteFile(tenants.Resolver, fmt.Appendf(nil, "return %q", testdb.Postgres(t).URL), 0o600))
		cfg.Environments["tenants"] = tenants
	})
	ctx := t.Context()
	owner := f.pair(access.Grant{User: "owner", Keys: []string{"*"}})
	north, south := f.pair(access.Grant{User: "north", Keys: []string{"north"}}), f.pair(access.Grant{User: "south", Keys: []string{"south"}})
	var report protocol.Report
	step := &protocol.RecipeStep{ID: "s1", Tool: protocol.ToolQuery, Title: "One", Args: protocol.Args{SQL: "SELECT 1"}, Show: true}
	recipe := protocol.Recipe{Version: 1, Title: "Sales", Environment: "tenants", Key: "north", Blocks: []protocol.Block{{Step: step}}}
	require.NoError(t, owner.Do(ctx, http.MethodPost, "/v1/reports", recipe, &report))
	address, of := "/v1/reports/"+report.Summary.ID, "?report="+report.Summary.ID
	var run protocol.ReportRun
	require.NoError(t, owner.Do(ctx, http.MethodPost, address+"/runs", protocol.NewRun{}, &run))
	first := f.keep(owner, run.Investigation.ID)
	f.requireClosed(north, first)

	require.NoError(t, owner.Do(ctx, http.MethodPatch, address, protocol.ReportChange{Shared: new(true)}, &report))
	require.NoError(t, owner.Do(ctx, http.MethodDelete, "/v1/investigations/"+run.Investigation.ID, nil, nil))
	_, err := f.openKept(north, first)
	require.NoError(t, err, "it outlasts the run")
	require.Len(t, f.listKept(north, of), 1)
	require.Empty(t, f.listKept(south, of))
	f.requireClosed(south, first)
	f.requireClosed(f.pair(access.Grant{User: "owner", Keys: []string{"south"}}), first)

	tenants := f.cfg.Environments["tenants"]
	f.stop()
	tenants.Export = false
	f.cfg.Environments["tenants"] = tenants
	f.restart()
	owner.Addresses = f.browser.Addresses
	_, err = f.openKept(owner, first)
	requireProblem(t, protocol.ProblemForbidden, err)
	require.NoError(t, owner.Do(ctx, http.MethodPost, address+"/runs", protocol.NewRun{}, &run))
	_, err = f.tryKeep(owner, run.Investigation.ID, "<p>")
	requireProblem(t, protocol.ProblemForbidden, err)

	require.NoError(t, owner.Do(ctx, http.MethodDelete, address, nil, nil))
	require.Empty(t, f.listKept(owner, ""))
}

func TestAKeptPageHasALimitAndNothingActive(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	for _, size := range []int{protocol.MaxKeptBytes + 1, 4 * protocol.MaxKeptBytes} {
		_, err := f.tryKeep(f.browser, f.path, strings.Repeat("x", size))
		require.ErrorContains(t, err, "A kept run can have 10 MB")
	}
	_, err := f.tryKeep(f.browser, f.path, strings.Repeat("x", protocol.MaxKeptBytes))
	require.NoError(t, err)

	run, err := f.tryKeep(f.browser, f.path, "<article><LINK/rel=preconnect><a\nhref=x><iframe srcdoc=x><script>\x00<abbr>")
	require.NoError(t, err)
	opened, err := f.openKept(f.browser, run)
	require.NoError(t, err)
	policy, page, _ := strings.Cut(opened.Page, "<article>")
	require.Contains(t, policy, "default-src 'none'")
	require.Equal(t, "&lt;LINK/rel=preconnect>&lt;a\nhref=x>&lt;iframe srcdoc=x>&lt;script>\ufffd<abbr>", page)
	require.WithinDuration(t, run.At, f.thread().Investigation.UpdatedAt, time.Microsecond, "retention counts from here")
}
