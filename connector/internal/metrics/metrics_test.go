package metrics

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestObservationsAreServed(t *testing.T) {
	m := New()
	m.Request("/v1/session", http.StatusOK, time.Second)
	m.Request("/v1/session", http.StatusOK, time.Second/2)
	m.Step("query", "ok", time.Second)
	m.ModelRequest("model_key", time.Second)

	page := httptest.NewRecorder()
	m.Handler().ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/metrics", nil))

	require.Contains(t, page.Body.String(), `reckon_http_request_duration_seconds_sum{route="/v1/session",status="200"} 1.5`)
	require.Contains(t, page.Body.String(), `reckon_step_duration_seconds_count{outcome="ok",tool="query"} 1`)
	require.Contains(t, page.Body.String(), `reckon_model_request_duration_seconds_count{outcome="model_key"} 1`)
	require.Contains(t, page.Body.String(), "go_goroutines")
}
