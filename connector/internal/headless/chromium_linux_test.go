package headless_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/headless"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

func isMain(command string) bool {
	return strings.Contains(command, "--remote-debugging-pipe") && !strings.Contains(command, "--type=")
}

func isRenderer(command string) bool { return strings.Contains(command, "--type=renderer") }

func (s *site) kill(which func(command string) bool) {
	s.Helper()
	count := 0
	for id, command := range s.processes() {
		if which(command) && syscall.Kill(id, syscall.SIGKILL) == nil {
			count++
		}
	}
	require.Positive(s, count)
}

func TestTheBrowserStartsOnDemandAndEndsWhenIdle(t *testing.T) {
	s := newSite(t, "")
	s.Headless.SetTimes(time.Millisecond, time.Minute)
	require.NoError(t, s.Headless.Available())
	require.Empty(t, s.processes())
	for range 2 {
		result, err := s.try(t.Context(), operator, recipeOf("shop", "Done.", js("1")))
		require.NoError(t, err)
		require.NotEmpty(t, s.processes())
		result.Close()
		s.requireBrowserGone()
	}
}

func TestABrowserIsReplacedAfterSoManyRunsAndCutsNoneShort(t *testing.T) {
	s := newSite(t, "")
	s.Headless.SetRunsInALife(1)
	first, err := s.try(t.Context(), operator, recipeOf("shop", "Done.", js("1")))
	require.NoError(t, err)
	old := s.processes()
	require.Equal(t, "2", s.compute(js("2")))
	_, err = first.Lines(t.Context())
	require.NoError(t, err, "the old browser lasts as long as its runs")

	first.Close()
	require.Eventually(t, func() bool {
		left := s.processes()
		for pid := range old {
			if _, lives := left[pid]; lives {
				return false
			}
		}
		return len(left) > 0
	}, time.Minute, 50*time.Millisecond)
}

func TestACrashFailsItsRunsAndTheNextStartsAfresh(t *testing.T) {
	s := newSite(t, "")
	for _, victim := range []func(string) bool{isMain, isRenderer} {
		ended := s.begin(t.Context(), operator, fetchOrders, spin)
		s.kill(victim)
		require.ErrorContains(t, <-ended, "crashed")
		require.Len(t, s.audit(store.AuditStepEnd), len(s.audit(store.AuditStepStart)))
	}
	require.Equal(t, "40", s.compute(fetchOrders, js("orders.length")))

	// One that dies between runs costs no run.
	s.kill(isMain)
	ended := s.begin(t.Context(), operator, spin)
	s.Headless.Close()
	require.ErrorContains(t, <-ended, "shutting down")
	s.requireBrowserGone()
}

func TestABrowserThatHasLostAHelperCostsNoRun(t *testing.T) {
	s := newSite(t, "")
	require.Equal(t, "40", s.compute(fetchOrders, js("orders.length")))
	for _, helper := range []string{"network.mojom.NetworkService", "--type=zygote"} {
		s.kill(func(command string) bool { return strings.Contains(command, helper) })
		require.Equal(t, "40", s.compute(fetchOrders, js("orders.length")), helper)
	}
	require.Len(t, s.audit(store.AuditStepStart), 6, "no step ran twice")
}

func TestACrashLeavesNoDumpOfMemory(t *testing.T) {
	s := newSite(t, "")
	ended := make(chan *headless.Result, 1)
	go func() {
		result, _ := s.try(t.Context(), operator, recipeOf("shop", "Done.", fetchOrders, spin))
		ended <- result
	}()
	require.Eventually(t, func() bool { return len(s.audit(store.AuditStepStart)) == 2 }, patience, often)
	for id := range s.processes() {
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/comm", id))
		if slices.ContainsFunc(threads, func(path string) bool {
			name, _ := os.ReadFile(path)
			return strings.HasPrefix(string(name), "DedicatedWorker")
		}) {
			require.NoError(t, syscall.Kill(id, syscall.SIGABRT))
		}
	}
	result := <-ended
	require.NotNil(t, result)
	defer result.Close()
	require.Equal(t, protocol.OutcomeCrashed, result.Steps[1].Outcome)
	require.Empty(t, filesWith(s.temp, "MDMP"))
}

func TestTheBrowserReachesOnlyTheConnectorAndHasNoneOfItsSecrets(t *testing.T) {
	var reached atomic.Bool
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer other.Close()
	t.Setenv("DATABASE_PASSWORD", "hunter2")
	s := newSite(t, "")
	panel, err := s.Headless.OpenPanel(t.Context(), operator)
	require.NoError(t, err)
	defer panel.Close()

	for address, want := range map[string]bool{
		panel.Address() + "/healthz": true,
		other.URL:                    false,
		strings.Replace(other.URL, "127.0.0.1", "localhost", 1): false,
	} {
		var answered bool
		require.NoError(t, panel.Evaluate(t.Context(), &answered, "(address) => fetch(address).then(() => true, () => false)", address))
		require.Equal(t, want, answered, address)
	}
	require.False(t, reached.Load())

	// Chromium's own processes write their titles over their environments, and its crash handler does not.
	var environments string
	for id := range s.processes() {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", id))
		environments += string(text)
	}
	require.Contains(t, environments, "HOME="+s.temp)
	require.NotContains(t, environments, "hunter2")
}

func TestABrowserThatIsMissingOrWillNotStart(t *testing.T) {
	missing := newSite(t, "[browser]\npath = \"/nowhere/chromium\"")
	require.ErrorContains(t, missing.Headless.Available(), "browser.path")
	_, err := missing.try(t.Context(), operator, recipeOf("shop", "Done.", js("1")))
	requireProblem(t, protocol.ProblemConflict, err)

	broken := newSite(t, "[browser]\npath = \"false\"")
	_, err = broken.try(t.Context(), operator, recipeOf("shop", "Done.", js("1")))
	requireProblem(t, protocol.ProblemInternal, err)
	require.ErrorAs(t, err, new(*headless.StartError))
	require.NotContains(t, err.Error(), "bin/false")
	broken.requireBrowserGone()
	checks, err := broken.Connections(t.Context())
	require.NoError(t, err)
	require.Equal(t, protocol.CheckWarning, checks[0].Status)
	require.Contains(t, checks[0].Detail, "bin/false")
}
