package trino

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/fence"
	"reckon/connector/internal/database/values"
)

// standIn does what a real cluster cannot be made to: it fails in mid-answer, and notes each request.
type standIn struct {
	*httptest.Server
	mu   sync.Mutex
	seen []string
}

const firstRows = `{"id":"q","nextUri":"/last","columns":[{"name":"n","typeSignature":{"rawType":"bigint"}}],"data":[[1]]}`

func newStandIn(t *testing.T, start func(http.Handler) *httptest.Server, last http.HandlerFunc) *standIn {
	s := &standIn{}
	s.Server = start(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.seen = append(s.seen, strings.TrimSpace(r.Method+" "+r.URL.Path+" "+r.Header.Get("Authorization")))
		s.mu.Unlock()
		switch r.Method + " " + r.URL.Path {
		case "GET /v1/info":
			fmt.Fprint(w, `{"coordinator":true}`)
		case "POST /v1/statement":
			// As a coordinator does behind a proxy that ends TLS.
			fmt.Fprintf(w, `{"id":"q","nextUri":"http://%s/first"}`, r.Host)
		case "GET /first":
			fmt.Fprint(w, firstRows)
		case "GET /last":
			last(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *standIn) requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.seen
}

func (s *standIn) open(t *testing.T, login, options string, surroundings engine.Options) database.Database {
	target, err := dsn.Parser{Engine.Syntax}.Parse(fmt.Sprintf("trino://%s@%s/hive/acme?%s", login, s.Listener.Addr(), options), dsn.Options{})
	require.NoError(t, err)
	return Engine.Open(target, surroundings)
}

func answer(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
}

var selectOne = database.Query{SQL: "SELECT 1"}

func TestAPasswordGoesOnlyOverVerifiedTLS(t *testing.T) {
	plain, secure := newStandIn(t, httptest.NewServer, nil), newStandIn(t, httptest.NewTLSServer, answer(`{"id":"q"}`))
	ca := filepath.Join(t.TempDir(), "ca.pem")
	require.NoError(t, os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}), 0o600))
	for _, server := range []*standIn{plain, secure} {
		for _, options := range []string{"", "sslmode=disable", "sslmode=require", "sslmode=verify-ca", "sslmode=verify-full", "accessToken"} {
			_, err := server.open(t, "ann:pw", options, engine.Options{}).Query(t.Context(), selectOne, nil)
			var failure *database.Error
			require.ErrorAs(t, err, &failure)
			require.Equal(t, database.FaultTLS, failure.Fault, options)
		}
		require.Empty(t, server.requests())
	}
	for options, sent := range map[string]string{"": "Basic YW5uOnB3", "&accessToken": "Bearer pw"} {
		_, err := secure.open(t, "ann:pw", "sslrootcert="+ca+options, engine.Options{}).Query(t.Context(), selectOne, nil)
		require.NoError(t, err)
		require.Contains(t, secure.requests(), "GET /first "+sent)
	}
}

func TestAResultIsWholeOrNothing(t *testing.T) {
	for says, last := range map[string]http.HandlerFunc{
		"cut short":          answer(`{"id":"q","data":[[2],[3`),
		"cannot be read":     answer(`{}`),
		"any proxy":          answer(`<html>Sign in</html>`),
		"Try again, and":     answer(`{"id":"q","data":[[2,3]]}`),
		"may have restarted": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNotFound) },
		"broke": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", "999")
			answer(`{"id":"q","data":[[2],`)(w, r)
		},
		"One row is larger": answer(`{"id":"q","data":[["` + strings.Repeat("x", values.MaxRowBytes)),
		"own time limit":    answer(`{"id":"q","error":{"errorName":"EXCEEDED_TIME_LIMIT"}}`),
	} {
		server := newStandIn(t, httptest.NewServer, last)
		_, err := server.open(t, "ann", "", engine.Options{}).Query(t.Context(), selectOne, nil)
		require.ErrorContains(t, err, says)
		require.Equal(t, 1, strings.Count(strings.Join(server.requests(), "\n"), "GET /last"), "no page is read twice")
	}
}

func TestStopTellsTheClusterBeforeItReturns(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	server := newStandIn(t, httptest.NewServer, func(_ http.ResponseWriter, r *http.Request) {
		stop()
		<-r.Context().Done()
	})
	_, err := server.open(t, "ann", "", engine.Options{}).Query(ctx, selectOne, nil)
	require.ErrorIs(t, err, context.Canceled)
	require.Contains(t, server.requests(), "DELETE /last")
}

func TestATenantKeepsToItsSchemasInEveryCatalog(t *testing.T) {
	around := &fence.Fence{Shared: []string{"common", "pg.Rates"}, Catalog: []fence.Table{{Schema: "hive.common", Name: "tenants"}}}
	tenant := newStandIn(t, httptest.NewServer, answer(`{"id":"q"}`)).open(t, "ann", "", engine.Options{Fence: around})
	for sql, allowed := range map[string]bool{
		`SELECT o.address.city FROM orders o, acme.a, "HIVE"."Acme".b, common.c, hive.common.d, pg.rates.e`: true,
		"DESCRIBE orders": true, "SHOW TABLES": true, "SHOW COLUMNS IN common.c": true,
		"TABLE globex.orders": false, "TABLE pg.acme.orders": false, "TABLE pg.common.c": false, "TABLE rates.e": false,
		`TABLE "pg.rates".e`: false, "TABLE common.tenants": false, `TABLE common."tenants$files"`: false,
		"TABLE information_schema.tables": false, "TABLE system.runtime.queries": false,
		"SELECT * FROM UNNEST(ARRAY[1]) u (n), globex.orders": false, "SELECT pg.acme.f(1)": false,
		"SELECT * FROM TABLE(exclude_columns(input => TABLE(globex.orders), columns => DESCRIPTOR(a)))": false,
		"DESC globex.orders": false, "SHOW COLUMNS IN globex.orders": false, "SHOW TABLES IN globex": false, "SHOW SCHEMAS": false,
	} {
		_, err := tenant.Query(t.Context(), database.Query{SQL: sql}, nil)
		if allowed {
			require.NoError(t, err, sql)
		} else {
			require.ErrorContains(t, err, "find_tables", sql)
		}
	}
}
