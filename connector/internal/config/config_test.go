package config

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engines"
	"reckon/protocol"
)

const prod = "[environments.prod]\nconnection = \"sqlite:shop.db\"\n"

// write saves reckon.toml, and pairs of name and content beside it.
func write(t *testing.T, config string, others ...string) string {
	dir := t.TempDir()
	files := append([]string{"reckon.toml", config}, others...)
	for i := 0; i < len(files); i += 2 {
		require.NoError(t, os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o600))
	}
	return filepath.Join(dir, "reckon.toml")
}

func TestDefaults(t *testing.T) {
	path := write(t, prod)
	dir := filepath.Dir(path)
	t.Chdir(dir)
	cfg, err := Load("")
	require.NoError(t, err)
	cfg.Files = nil
	require.Equal(t, &Config{
		Path: path, Listen: "127.0.0.1:7411", DataDir: filepath.Join(dir, "data"), Limits: DefaultLimits, Browser: Browser{MaxRuns: 4},
		Environments: map[string]Environment{"prod": {
			Name: "prod", Connection: "sqlite:shop.db", Dir: dir, Privacy: protocol.PrivacySummaries, Timezone: time.UTC, Export: true,
			PrivateColumns: PrivateColumns{Personal, Secret},
		}},
	}, cfg)
}

const everyKey = `listen = "0.0.0.0:443"
tls_cert = "tls.pem"
tls_key = "tls.pem"
hosts = ["reckon.example.com"]
extension_ids = ["abcdefghijklmnopabcdefghijklmnop"]
data_dir = "state"
store = "postgres://reckon:${PASSWORD}@db/reckon"
env_file = "reckon.env"
proxy = "http://proxy:3128"
ca_file = "tls.pem"

[agent]
provider = "openai"
model = "local"
base_url = "http://127.0.0.1:11434/v1"
api_key = "${PASSWORD}"
context = "64KB"
api = "responses"
headers = { api-key = "${PASSWORD}" }

[limits]
dataset = "8.2MB"
run_js = "1500ms"
query = "2m"
release = "1KiB"
steps = 7
queries = 2

[retention]
conversations = "90d"
audit = "400d"

[environments.tenants]
connection = "mysql://reader:${PASSWORD}@db/catalog"
privacy = "sealed"
timezone = "Europe/London"
locale = "en_gb"
week_start = "Sunday"
fiscal_year_start = 4
notes_file = "notes.md"
export = false
ca_file = "tls.pem"
sslmode = "verify-ca"
resolver = "resolve.js"
`

func TestEveryKeyHoweverTheFilesWereSaved(t *testing.T) {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for name, save := range map[string]func(string) string{
		"Unix":    func(text string) string { return text },
		"CR only": func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"Notepad": func(text string) string { return "\ufeff" + crlf(text) },
		"PowerShell": func(text string) string {
			wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf(text))
			return wide
		},
	} {
		t.Run(name, func(t *testing.T) {
			path := write(t, save(everyKey), "reckon.env", save("PASSWORD=p@$S/é\n"),
				"notes.md", save("In pence.\n${PASSWORD}\n"), "tls.pem", "", "resolve.js", "")
			dir := filepath.Dir(path)
			pem := filepath.Join(dir, "tls.pem")
			london, _ := time.LoadLocation("Europe/London")
			cfg, err := Load(path)
			require.NoError(t, err)
			require.ElementsMatch(t, []string{path, filepath.Join(dir, "reckon.env"), filepath.Join(dir, "notes.md"), pem}, slices.Collect(maps.Keys(cfg.Files)))
			cfg.Files = nil
			require.Equal(t, &Config{
				Browser: Browser{MaxRuns: 4}, Path: path, EnvFile: filepath.Join(dir, "reckon.env"), Listen: "0.0.0.0:443", TLSCert: pem, TLSKey: pem, Hosts: []string{"reckon.example.com"},
				ExtensionIDs: []string{"abcdefghijklmnopabcdefghijklmnop"}, DataDir: filepath.Join(dir, "state"),
				Store: "postgres://reckon:p%40%24S%2F%C3%A9@db/reckon", Proxy: "http://proxy:3128", CAFile: pem,
				Agent: &Agent{Provider: "openai", Model: "local", BaseURL: "http://127.0.0.1:11434/v1", APIKey: "p@$S/é", Context: 64_000,
					API: "responses", Headers: map[string][]string{"Api-Key": {"p@$S/é"}}},
				Limits:    Limits{Dataset: 8_200_000, RunJS: 1500 * time.Millisecond, Query: 2 * time.Minute, Release: 1024, Steps: 7, Queries: 2},
				Retention: Retention{Conversations: 90 * day, Audit: 400 * day},
				Environments: map[string]Environment{"tenants": {
					Name: "tenants", Connection: "mysql://reader:p%40%24S%2F%C3%A9@db/catalog", Dir: dir, CAFile: pem,
					Privacy: protocol.PrivacySealed, Timezone: london, Notes: "In pence.\n${PASSWORD}",
					Locale: "en-GB", Calendar: protocol.Calendar{WeekStart: "sunday", FiscalYearStart: 4},
					Resolver: filepath.Join(dir, "resolve.js"), ResolveKey: "tenants",
					SSLMode: "verify-ca", PrivateColumns: PrivateColumns{Personal, Secret},
				}},
			}, cfg)
		})
	}
}

func TestEachMistakeIsReportedOnceOnItsLine(t *testing.T) {
	for config, want := range map[string]string{
		"lisen = 'x'\n" + prod:                          `line 1: lisen is not a known key. The nearest is "listen"`,
		"[environments.prod]\n\nconnecton = 'hunter2'":  `line 3: environments.prod.connecton is not a known key. The nearest is "connection"`,
		"[environment.prod]\nconnection = 'hunter2'":    `line 1: environment is not a known key. The nearest is "environments"`,
		"limits = { steps = 1, qeury = '1s' }\n" + prod: `line 1: limits.qeury is not a known key. The nearest is "query"`,
		prod + "proxy = 'http://a:hunter2@b'":           "line 3: environments.prod.proxy is not a known key here. It belongs at the top",
		prod + "privacy = 'seald'":                      `line 3: environments.prod.privacy must be one of "rows", "summaries", "sealed". The nearest is "sealed"`,
		prod + "privacy = ''":                           "line 3: environments.prod.privacy must be one of",
		prod + "export = 'no'":                          "line 3: environments.prod.export must be true or false",
		prod + "open_columns = ['status']":              "line 3: environments.prod.open_columns must be a list of columns, each with its table",
		prod + "open_columns = ['orders.*']":            "line 3: environments.prod.open_columns must be a list of columns, each with its table",
		prod + "locale = 'de'":                          "line 3: environments.prod.locale must be a language and a country that Reckon can write for. Use one of de-AT, de-CH, de-DE",
		prod + "week_start = 'Sonntag'":                 "line 3: environments.prod.week_start must be a day's name in English",
		prod + "fiscal_year_start = 13":                 "line 3: environments.prod.fiscal_year_start must be a month's number from 1 to 12",
		prod + "fiscal_year_start = 'April'":            "such as 4 for April",
		prod + "timezone = 'Local'":                     "line 3: environments.prod.timezone must be an IANA name",
		prod + "resolver = 'gone.js'":                   "line 3: environments.prod.resolver names no file",
		prod + "resolve_key = 'acme'":                   "line 1: environments.prod.resolver is missing",
		prod + "connection = 'hunter2'":                 "line 3: this key or section appears twice",
		prod + "[limits]\ndataset = '257MB'":            "line 4: limits.dataset must be from 1 B to 256 MB",
		prod + "[limits]\ndataset = '1,5MB'":            "line 4: limits.dataset must be a size",
		prod + "[limits]\nquery = 30":                   "line 4: limits.query must be a time",
		prod + "[retention]\naudit = '6m'":              "line 4: retention.audit must be a number of days",
		prod + "[agent]\napi_key = 1hunter2":            "line 4: this is not valid TOML",
		prod + "[agent]\nprovider = 'anthropic'":        "line 3: agent.api_key is missing",
		prod + "[agent]\nurl='http://a.b'\ntoken='x'":   "line 4: agent.url must start with https://",
		"[environments.prod]\nconnection = '${UNSET_}'": "line 2: environments.prod.connection needs ${UNSET_}, which is not set",
		"[environments.prod]\nconnection = '${hunter2'": "line 2: environments.prod.connection has a ${",
		"[environments]\nconnection = 'hunter2'":        "line 2: environments.connection must be inside a named section",
		"[[environments]]\nconnection = 'hunter2'":      "line 1: environments must be a section",
		"listen = ':7411'\n" + prod:                     "line 1: listen can be reached from other machines, so it needs TLS",
		"```toml\n" + prod + "```":                      "line 1: this is a Markdown fence",
		prod + "notes\u00a0= 'hunter2'":                 "line 3: this is not valid TOML, and has a no-break space",
		prod + "notes = '''hunter2\n":                   "this is not valid TOML",
		"listen = '7411'\n" + prod:                      "line 1: listen must be an address and a port",
		"proxy = 'a:hunter2@b'\n" + prod:                "line 1: proxy must be a URL",
		"store = 'mysql://a:hunter2@b'\n" + prod:        "line 1: store must be a postgres:// URL",
		"hosts = ['https://a.b']\n" + prod:              "line 1: hosts must be a list of names",
		`data_dir = "C:\temp"` + "\n" + prod:            "line 1: data_dir has a backslash",
		"":                                              "reckon.toml: environments is missing",
		strings.Repeat("#", maxFileBytes+1):             "is larger than 1.0 MB",
	} {
		_, err := Load(write(t, config))
		require.ErrorContains(t, err, want)
		require.NotContains(t, err.Error(), "\n")
		require.NotContains(t, err.Error(), "hunter2")
	}
}

func TestMistakesInHeadersAndAPIQuoteNoValue(t *testing.T) {
	for lines, want := range map[string]string{
		"api = 'respones'":                               `agent.api must be one of "responses", "chat"`,
		"headers = ['api-key: hunter2']":                 "agent.headers must be a section",
		"headers = { 'api-key: hunter2' = '' }":          "agent.headers must be at most 20 names",
		"headers = { a = 1 }":                            "agent.headers.a must be text",
		"headers = { a = '' }":                           "agent.headers.a is empty",
		`headers = { a = "hunter2\r\nb: c" }`:            "agent.headers.a has a line break",
		"headers = { host = 'hunter2' }":                 "agent.headers.host is set by Reckon",
		"headers = { a = 'hunter2', A = 'hunter2' }":     "agent.headers.a is set twice",
		"[agent.headers]\nauthorization = 'Bot hunter2'": "line 7: agent.headers.authorization is the header that carries api_key",
	} {
		_, err := Load(write(t, prod+"[agent]\nprovider = 'openai'\napi_key = 'hunter2'\n"+lines))
		require.ErrorContains(t, err, want)
		require.NotRegexp(t, "\n|hunter2", err.Error())
	}
	_, err := Load(write(t, prod+"[agent]\nprovider = 'anthropic'\napi_key = 'k'\napi = 'chat'"))
	require.ErrorContains(t, err, `agent.api is for provider = "openai"`)
}

func TestEnvFileMistakes(t *testing.T) {
	for env, want := range map[string]string{
		"# keys\nhunter2":    "line 2: expected NAME=value",
		"A=hunter2 # prod":   "line 1: cannot tell where the value of A ends",
		"A= # hunter2":       "line 1: cannot tell where the value of A ends",
		"A='hunter2":         "line 1: cannot tell where the value of A ends",
		"A=hunter2\n\nA=new": "line 3: A is set twice",
		"A=hunter2\xe9":      "is not UTF-8",
	} {
		_, err := Load(write(t, "env_file = 'e'\n"+prod, "e", env))
		require.ErrorContains(t, err, want)
		require.NotContains(t, err.Error(), "hunter2")
	}
}

func TestTheEnvironmentComesBeforeTheFile(t *testing.T) {
	t.Setenv("A", "environment")
	text, err := variables{"A": "file", "B_": "file"}.expand("${A} ${B_} $${A} $A", verbatim)
	require.NoError(t, err)
	require.Equal(t, "environment file ${A} $A", text)
}

func TestAnyPasswordSurvivesTheEnvFileAndEachFormOfConnectionString(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune(`aZ0 %@:/?#&=+;'"\${}é`)
	for _, form := range []string{
		"postgres://u:${P_}@${H_}:5432/d",
		"jdbc:postgresql://${H_}/d?user=u&password=${P_}",
		"host=${H_} user=u password=${P_} dbname=d",
		"host=db user=u password='${P_}'",
		"Host=${H_};Username=u;Password=${P_};Database=d",
		"u:${P_}@tcp(${H_}:3306)/d",
		"mysql://u:${P_}@tcp(${H_}:3306)/d",
	} {
		for range 100 {
			password := make([]rune, 1+random.IntN(12))
			for i := range password {
				password[i] = alphabet[random.IntN(len(alphabet))]
			}
			cfg, err := Load(write(t, fmt.Sprintf("env_file = 'e'\n[environments.a]\nconnection = %q", form),
				"e", fmt.Sprintf("H_=db\nexport P_='%s'", string(password))))
			require.NoError(t, err)
			target, err := engines.Parse(cfg.Environments["a"].Connection, dsn.Options{})
			require.NoError(t, err, cfg.Environments["a"].Connection)
			require.Equal(t, []string{string(password), "db"}, []string{target.Password, target.Host}, form)
		}
	}
}

func TestHosted(t *testing.T) {
	const agent = "[agent]\nprovider = 'anthropic'\napi_key = 'k'\n[connectors.a]\ntoken = '0123456789abcdef'\n"
	hosted, err := LoadHosted(write(t, "listen = ':80'\nbehind_proxy = true\n"+agent+"rate = 5"))
	require.NoError(t, err)
	require.Equal(t, map[string]Connector{"a": {Token: "0123456789abcdef", Rate: 5}}, hosted.Connectors)

	for config, want := range map[string]string{
		"listen = ':80'\n" + agent:                           "needs TLS",
		agent + "[connectors.b]\ntoken = '0123456789abcdef'": "line 7: connectors.b.token is also the token of a",
		agent + "[connectors.b]\ntoken = 'short'":            "at least 16 characters",
	} {
		_, err := LoadHosted(write(t, config))
		require.ErrorContains(t, err, want)
	}
}
