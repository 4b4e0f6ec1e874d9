package database_test

import (
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engines"
)

// client runs SQL in the database's own program, and returns what it printed, with | between cells.
func client(t *testing.T, address, sql string) string {
	t.Helper()
	var cmd *exec.Cmd
	if path, ok := strings.CutPrefix(address, "sqlite:"); ok {
		cmd = exec.Command("sqlite3", "-bail", path)
	} else if parsed := parseURL(t, address); parsed.Scheme == "mysql" {
		password, _ := parsed.User.Password()
		cmd = exec.Command("mariadb", "--no-defaults", "--batch", "--raw", "--skip-column-names", "--default-character-set=utf8mb4", "--host="+parsed.Hostname(),
			"--port="+parsed.Port(), "--user="+parsed.User.Username(), "--password="+password, parsed.Path[1:])
	} else if parsed.Scheme == "trino" {
		const tools = "../../../.tools/trino/"
		cmd = exec.Command(tools+"bin/java", "-jar", tools+"trino-cli-executable.jar", "--output-format=TSV", "--user="+parsed.User.Username(),
			"--execute="+sql, "http://"+parsed.Host+parsed.Path)
	} else {
		cmd = exec.Command("psql", "--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1", address)
	}
	var complaint strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(sql), &complaint
	printed, err := cmd.Output()
	require.NoError(t, err, complaint.String())
	return strings.ReplaceAll(strings.TrimSpace(string(printed)), "\t", "|")
}

func isMariaDB(t *testing.T, address string) bool {
	return strings.Contains(client(t, address, "SELECT VERSION()"), "MariaDB")
}

// requireFigure holds Reckon and the database's own client to one row of plain cells.
func requireFigure(t *testing.T, want string, db database.Database, address, sql string) (notes string) {
	t.Helper()
	require.Equal(t, want, client(t, address, sql), "the client: %s", sql)
	result, rows := query(t, db, sql)
	require.Equal(t, want, strings.NewReplacer("[", "", "]", "", `"`, "", ",", "|", `\\`, `\`).Replace(rows), sql)
	return notesIn(result)
}

func notesIn(result *database.Result) string {
	var texts []string
	for _, note := range result.Notes {
		texts = append(texts, note.Text)
	}
	return strings.Join(texts, "\n")
}

func notesOf(t *testing.T, db database.Database, sql string) string {
	t.Helper()
	result, _ := query(t, db, sql)
	return notesIn(result)
}

func openIn(t *testing.T, zone, address string) database.Database {
	t.Helper()
	target, err := engines.Parse(address, dsn.Options{Zone: zone})
	require.NoError(t, err)
	return engines.Open(target)
}

func survey(t *testing.T, db database.Database) database.Survey {
	t.Helper()
	found, err := db.Survey(t.Context())
	require.NoError(t, err)
	return *found
}

func parseURL(t *testing.T, address string) *url.URL {
	parsed, err := url.Parse(address)
	require.NoError(t, err)
	return parsed
}

// with adds options to a URL.
func with(address, options string) string {
	if strings.Contains(address, "?") {
		return address + "&" + options
	}
	return address + "?" + options
}
