package headless_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/browser"
	"reckon/extension"
	"reckon/protocol"
)

// underPolicy runs the real browser with the script's own folder in the place of its policies', which only that browser sees.
// An account that is not root may mount in a user namespace, where it is root to Chromium, which then wants --no-sandbox.
const underPolicy = `#!/bin/sh
exec unshare --map-root-user --mount sh -ec '
	for place in /etc/chromium /etc/opt/chrome /etc/opt/edge; do
		if [ -d $place ]; then mount --bind "$0" $place; fi
	done
	exec "$@"' "$(dirname "$0")" BROWSER --no-sandbox "$@"
`

// elevated does as Chrome does in an administrator's terminal on Windows: the process that was given the pipe ends.
const elevated = `#!/bin/sh
case " $* " in *" --do-not-de-elevate "*) exec BROWSER "$@" ;; esac
`

// wrap puts a script before the real browser, and returns the settings that name it.
func wrap(t *testing.T, path, script string) string {
	program, err := browser.Find("")
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(strings.Replace(script, "BROWSER", "'"+program+"'", 1)), 0o700))
	return fmt.Sprintf("[browser]\npath = %q", path)
}

func TestAManagedBrowserNamesItsPolicyAndAWayRound(t *testing.T) {
	folder := t.TempDir()
	s := newSite(t, wrap(t, filepath.Join(folder, "chromium"), underPolicy))
	require.NoError(t, os.MkdirAll(filepath.Join(folder, "policies/managed"), 0o700))
	manage := func(policies string) {
		text := strings.ReplaceAll(policies, "OUR_ID", extension.ID)
		require.NoError(t, os.WriteFile(filepath.Join(folder, "policies/managed/company.json"), []byte(text), 0o600))
	}

	for _, c := range []struct{ policies, want string }{
		{`{"ExtensionInstallBlocklist": ["*"], "ExtensionInstallAllowlist": ["OUR_ID"]}`, `ExtensionInstallBlocklist.*stop blocking "\*"`},
		{`{"ExtensionSettings": {"OUR_ID": {"installation_mode": "blocked"}}}`, "ExtensionSettings.*neither block nor"},
		{`{"DeveloperToolsAvailability": 2}`, "DeveloperToolsAvailability.*to 0 or 1"},
		{`{"HeadlessMode": 2}`, "HeadlessMode.*remove that policy"},
		{`{"RemoteDebuggingAllowed": false}`, "RemoteDebuggingAllowed.*to true"},
	} {
		manage(c.policies)
		_, err := s.try(t.Context(), operator, recipeOf("shop", "Done.", js("1")))
		require.Regexp(t, c.want+".*browser.path", err, c.policies)
		require.NotContains(t, err.Error(), folder, "anyone may be shown it")
		s.requireBrowserGone()
	}
	check := s.browserHealth()
	require.Equal(t, protocol.CheckWarning, check.Status)
	require.Regexp(t, "RemoteDebuggingAllowed.*to true.*browser.path", check.Detail+check.Remedy)

	// What the messages advise is enough, with no restart.
	manage(`{"RemoteDebuggingAllowed": true, "DeveloperToolsAvailability": 0, "ExtensionInstallBlocklist": ["` + strings.Repeat("a", 32) + `"]}`)
	require.Equal(t, protocol.CheckOK, s.browserHealth().Status)
	s.requireBrowserGone()
	require.Equal(t, "40", s.compute(fetchOrders, js("orders.length")))
}

func TestABrowserThatWouldRestartItselfKeepsThePipe(t *testing.T) {
	s := newSite(t, wrap(t, filepath.Join(t.TempDir(), "chrome"), elevated))
	require.Equal(t, "2", s.compute(js("1 + 1")))
}

func TestASnapThatWillNotStartIsBlamed(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	const refusal = "#!/bin/sh\necho 'cannot update snap namespace: permission denied' >&2; exit 1"
	check := newSite(t, wrap(t, filepath.Join(t.TempDir(), "snap/bin/chromium"), refusal)).browserHealth()
	require.Contains(t, check.Detail, "cannot update snap namespace")
	require.Contains(t, check.Remedy, "a snap, which cannot run as a service")
}

// browserHealth asks again if a busy machine kept the browser from starting in health's few seconds.
func (s *site) browserHealth() (check protocol.Check) {
	require.Eventually(s, func() bool {
		checks, _ := s.Connections(s.Context())
		check = checks[0]
		return !strings.HasPrefix(check.Detail, "no answer")
	}, patience, often)
	require.Equal(s, "browser.headless", check.Code)
	return check
}
