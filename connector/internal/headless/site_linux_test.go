package headless_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/app"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/headless"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

const patience, often = 2 * time.Minute, 20 * time.Millisecond

var operator = access.Operator("finance")

// site is a connector that serves nothing, with a temporary folder of its own for its browser.
type site struct {
	*testing.T
	*app.App
	temp string
}

func newSite(t *testing.T, settings string) *site {
	db := testdb.SQLite(t)
	db.MustExec(`CREATE TABLE orders AS WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 40)
		SELECT id, 'marker' || '-' || id || '<b>' AS note FROM n`)
	path := filepath.Join(t.TempDir(), "reckon.toml")
	text := fmt.Sprintf("[environments.shop]\nconnection = %q\n[environments.locked]\nconnection = %[1]q\nexport = false\n[limits]\nrun_js = \"10m\"\n%s\n", db.URL, settings)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	cfg, err := config.Load(path)
	require.NoError(t, err)
	s := &site{T: t, temp: t.TempDir()}
	t.Setenv("TMPDIR", s.temp)
	s.App, err = app.Open(t.Context(), cfg, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	return s
}

func step(tool protocol.Tool, args string) protocol.Step {
	made := protocol.Step{Tool: tool, Title: "A step"}
	if err := json.Unmarshal([]byte(args), &made.Args); err != nil {
		panic(err)
	}
	return made
}

func js(code string) protocol.Step {
	return protocol.Step{Tool: protocol.ToolRunJS, Title: "A snippet", Args: protocol.Args{Code: code}}
}

var (
	fetchOrders = step(protocol.ToolQuery, `{"sql": "SELECT * FROM orders", "dataset": "orders"}`)
	chartOrders = step(protocol.ToolRenderChart, `{"dataset": "orders", "type": "bar", "x": "note", "y": ["id"]}`)
	listOrders  = step(protocol.ToolRenderTable, `{"dataset": "orders"}`)
	spin        = js("for (;;);")
)

func recipeOf(environment, text string, steps ...protocol.Step) protocol.Recipe {
	recipe := protocol.Recipe{Version: 1, Title: "Orders", Environment: environment}
	for i, s := range steps {
		recipe.Blocks = append(recipe.Blocks, protocol.Block{Step: &protocol.RecipeStep{ID: fmt.Sprint("s", i+1), Tool: s.Tool, Title: s.Title, Args: s.Args}})
	}
	recipe.Blocks = append(recipe.Blocks, protocol.Block{Text: text})
	return recipe
}

func (s *site) try(ctx context.Context, who access.Identity, recipe protocol.Recipe) (*headless.Result, error) {
	return s.Headless.RunReport(ctx, who, func(ctx context.Context) (protocol.ReportRun, error) {
		return s.Current().Reports.RunRecipe(ctx, who, recipe, protocol.NewRun{})
	}, nil)
}

// compute runs steps as a report, and returns the last one's value.
func (s *site) compute(steps ...protocol.Step) string {
	s.Helper()
	result, err := s.try(s.Context(), operator, recipeOf("shop", "Done.", steps...))
	require.NoError(s, err)
	defer result.Close()
	require.Empty(s, result.Faults)
	return string(result.Steps[len(steps)-1].Value)
}

// begin starts a report, and returns once its last step has started. The channel gets its error.
func (s *site) begin(ctx context.Context, who access.Identity, steps ...protocol.Step) <-chan error {
	started, ended := len(s.audit(store.AuditStepStart))+len(steps), make(chan error, 1)
	go func() {
		result, err := s.try(ctx, who, recipeOf("shop", "Done.", steps...))
		if err == nil {
			result.Close()
		}
		ended <- err
	}()
	require.Eventually(s, func() bool { return len(s.audit(store.AuditStepStart)) == started }, patience, often)
	return ended
}

func (s *site) audit(event store.AuditEvent) (records []store.AuditRecord) {
	require.NoError(s, s.Store.ReadAudit(s.Context(), store.AuditFilter{}, func(record store.AuditRecord) error {
		if record.Event == event {
			records = append(records, record)
		}
		return nil
	}))
	return records
}

// processes gives the command line of each process of this site's browser, by its id.
func (s *site) processes() map[int]string {
	found := map[int]string{}
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range paths {
		if text, _ := os.ReadFile(path); strings.Contains(string(text), s.temp) {
			id, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			found[id] = strings.ReplaceAll(string(text), "\x00", " ")
		}
	}
	return found
}

func (s *site) requireBrowserGone() {
	s.Helper()
	require.Eventually(s, func() bool {
		left, _ := os.ReadDir(s.temp)
		return len(s.processes()) == 0 && len(left) == 0
	}, patience, often)
}

// filesWith names the files under a folder whose name or content has a text.
func filesWith(folder, text string) (names []string) {
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(path)
			if strings.Contains(path+strings.ReplaceAll(string(content), "\x00", ""), text) {
				names = append(names, path)
			}
		}
		return nil
	})
	return names
}

func requireProblem(t testing.TB, code protocol.ProblemCode, err error) {
	t.Helper()
	var problem *protocol.Problem
	require.ErrorAs(t, err, &problem)
	require.Equal(t, code, problem.Code, problem.Message)
}
