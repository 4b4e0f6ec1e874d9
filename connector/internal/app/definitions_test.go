package app

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/api/apitest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// toldTo asks a question in a new investigation, and returns the model's request.
func (f *fixture) toldTo(browser *apitest.Client, environment string) string {
	path, err := browser.Create(f.Context(), protocol.NewInvestigation{Environment: environment})
	require.NoError(f, err)
	f.model.Script(modeltest.Say("Fine."))
	_, err = browser.Turn(f.Context(), path, "How many?")
	require.NoError(f, err)
	return string(f.model.Last().Body)
}

func TestADefinitionIsItsOwnersUntilACuratorSharesIt(t *testing.T) {
	for name, url := range map[string]string{"sqlite": "", "postgres": testdb.Postgres(t).URL} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, testdb.SQLite(t), func(cfg *config.Config) {
				other := cfg.Environments["shop"]
				other.Name = "other"
				cfg.Store, cfg.Environments["other"] = url, other
			})
			const text = "Lapsed means no order since spring"
			f.turn("/remember Lapsed means\n no order since spring")
			f.turn("/remember " + text)
			require.Empty(t, f.model.Requests())
			var listed protocol.Definitions
			require.NoError(t, f.browser.Do(t.Context(), http.MethodGet, "/v1/definitions?environment=shop", nil, &listed))
			require.Len(t, listed.Definitions, 1)
			path, share := "/v1/definitions/"+listed.Definitions[0].ID, protocol.DefinitionChange{Shared: new(true)}
			second, curator := f.pair(access.Grant{User: "second"}), f.pair(access.Grant{User: "first", Curator: true})

			require.Contains(t, f.toldTo(f.browser, "shop"), text)
			require.NotContains(t, f.toldTo(f.browser, "other"), text)
			require.NotContains(t, f.toldTo(second, "shop"), text)
			requireProblem(t, protocol.ProblemForbidden, f.browser.Do(t.Context(), http.MethodPatch, path, share, nil))
			for _, outsider := range []access.Grant{{User: "third", Curator: true}, {User: "first", Curator: true, Environments: []string{"other"}}} {
				requireProblem(t, protocol.ProblemNotFound, f.pair(outsider).Do(t.Context(), http.MethodPatch, path, share, nil))
			}

			require.NoError(t, curator.Do(t.Context(), http.MethodPatch, path, share, nil))
			require.Contains(t, f.toldTo(second, "shop"), text)
			requireProblem(t, protocol.ProblemForbidden, second.Do(t.Context(), http.MethodDelete, path, nil, nil))
			require.NoError(t, curator.Do(t.Context(), http.MethodDelete, path, nil, nil))
			f.turn("And here?", modeltest.Say("Fine."))
			require.NotContains(t, string(f.model.Last().Body), text, "not even the investigation that kept it still sends it")
			for _, event := range []store.AuditEvent{store.AuditDefinitionKept, store.AuditDefinitionShared, store.AuditDefinitionRemoved} {
				require.Equal(t, text, f.audit(event)[0].Subject)
			}
		})
	}
}

func TestDefinitionsAreBounded(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	refused := func(text string) error {
		_, err := f.browser.Send(t.Context(), f.path, text)
		return err
	}
	require.ErrorContains(t, refused("/remember"), "Say what to keep")
	require.ErrorContains(t, refused("/remember "+strings.Repeat("é", protocol.MaxDefinitionLength+1)), "at most 500 characters")
	for n := range protocol.MaxDefinitions {
		f.turn(fmt.Sprintf("/remember Word %d", n))
	}
	require.ErrorContains(t, refused("/remember One more"), "Remove one first")
	require.Len(t, f.thread().Entries, protocol.MaxDefinitions)
	require.NotContains(t, f.toldTo(f.browser, "shop"), "One more")
}
