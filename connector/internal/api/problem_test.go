package api

import (
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/store"
)

func TestAFailureIsNamedToTheCallerAndItsCauseIsLogged(t *testing.T) {
	db := testdb.Postgres(t)
	records, err := store.Open(t.Context(), &config.Config{Store: db.URL})
	require.NoError(t, err)
	defer records.Close()
	db.MustExec("DROP TABLE write_check")

	for _, c := range []struct {
		err         error
		says, cause string
	}{
		{records.Check(t.Context()), "The connector's store is damaged. Restore", "write_check"},
		{errors.New("a private cause"), "The connector failed unexpectedly. Try again", "a private cause"},
	} {
		var log strings.Builder
		server := &Server{Log: slog.New(slog.NewTextHandler(&log, nil))}
		problem := server.problem(httptest.NewRequest(http.MethodGet, "/", nil), c.err)
		require.Contains(t, problem.Message, c.says)
		require.NotContains(t, problem.Message, c.cause)
		require.Contains(t, log.String(), c.cause)
	}
}
