package main

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database/testdb"
	"reckon/scripts/testdb/dbserver"
)

// asRemote names a server of this machine as if it were on another, and says nothing of TLS.
func asRemote(t *testing.T, connection string) string {
	address, err := url.Parse(connection)
	require.NoError(t, err)
	address.RawQuery = "hostaddr=" + address.Hostname()
	address.Host = dbserver.RemoteName + ":" + address.Port()
	return address.String()
}

// configured runs a command with a configuration of its own, beside a resolver that returns tenant.
func configured(t *testing.T, text, tenant string, args ...string) (string, error) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "reckon.toml"), []byte("listen = '127.0.0.1:0'\n"+text), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "resolve.js"), fmt.Appendf(nil, "return %q", tenant), 0o600))
	var out strings.Builder
	root := rootCommand()
	root.SetOut(&out)
	root.SetErr(&out)
	root.SetArgs(append(args, "--config", filepath.Join(dir, "reckon.toml")))
	err := root.ExecuteContext(t.Context())
	return out.String(), err
}

func TestADatabaseElsewhereIsVerifiedOrRefusedWithTheChoices(t *testing.T) {
	for _, engine := range []string{"postgres", "mysql"} {
		t.Run(engine, func(t *testing.T) {
			server, err := dbserver.StartTLS(engine)
			require.NoError(t, err)
			defer server.Close()
			plain := testdb.New(t, engine).URL
			for _, c := range []struct{ connection, cause, line, flag, written string }{
				{asRemote(t, plain), "does not offer it", `sslmode = "disable"`, "--sslmode=disable", "sslmode = 'disable'"},
				{asRemote(t, server.URL), "not from a trusted authority", `sslmode = "require"`, "--sslmode=require", "sslmode = 'require'"},
				{
					asRemote(t, server.URL), "not from a trusted authority", fmt.Sprintf("ca_file = %q", server.CAFile),
					"--database-ca-file=" + server.CAFile, fmt.Sprintf("ca_file = '%s'", server.CAFile),
				},
			} {
				choices := c.cause + `.*ca_file = "ca.pem".*sslmode = "require".*sslmode = "disable"`
				own := fmt.Sprintf("[environments.shop]\nconnection = %q\n", c.connection)
				out, err := configured(t, own, "", "ask", "/sql SELECT 6 * 7 AS n")
				require.Regexp(t, choices, fmt.Sprint(out, err))
				out, err = configured(t, own+c.line, "", "ask", "/sql SELECT 6 * 7 AS n")
				require.NoError(t, err)
				require.Contains(t, out, "42")

				catalog := fmt.Sprintf("[environments.shop]\nconnection = %q\nresolver = 'resolve.js'\n", plain)
				_, err = configured(t, catalog, c.connection, "resolve", "shop")
				require.Regexp(t, choices, fmt.Sprint(err))
				_, err = configured(t, catalog+c.line, c.connection, "resolve", "shop")
				require.NoError(t, err)

				path := filepath.Join(t.TempDir(), "reckon.toml")
				setUp := []string{"init", "--config", path, "--connection", c.connection, "--provider", "none"}
				_, err = runTyping(t, nil, setUp...)
				require.Regexp(t, c.cause+".*--database-ca-file ca.pem.*--sslmode require.*--sslmode disable", fmt.Sprint(err))
				require.NoFileExists(t, path)
				_, err = runTyping(t, nil, append(setUp, c.flag)...)
				require.NoError(t, err)
				written, err := os.ReadFile(path)
				require.NoError(t, err)
				require.Contains(t, string(written), c.written)
			}
			if engine == "postgres" {
				checkStoreElsewhere(t, asRemote(t, plain), "&sslmode=disable")
				checkStoreElsewhere(t, asRemote(t, server.URL), "&sslrootcert="+server.CAFile)
			}
		})
	}
}

func checkStoreElsewhere(t *testing.T, connection, option string) {
	const choices = "under store.*sslrootcert=ca.pem.*sslmode=require.*sslmode=disable"
	const text = "store = %q\n[environments.shop]\nconnection = 'sqlite:shop.db'\n"
	_, err := configured(t, fmt.Sprintf(text, connection), "", "pair")
	require.Regexp(t, choices, fmt.Sprint(err))
	t.Setenv("RECKON_BROWSER", "false") // Health would start the real one.
	out, _ := configured(t, fmt.Sprintf(text, connection), "", "health", "--json")
	require.Regexp(t, choices, out)
	_, err = configured(t, fmt.Sprintf(text, connection+option), "", "pair")
	require.NoError(t, err)
}
