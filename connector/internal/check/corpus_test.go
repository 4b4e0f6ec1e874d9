package check

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/testdb"
	"reckon/protocol"
)

// subject is a database, with each of its tables described once.
type subject struct {
	testing.TB
	Schema
	db database.Database
}

func newSubject(t testing.TB, db *testdb.DB, schemaFile string) *subject {
	statements := read(t, schemaFile)
	if db.Engine == "mysql" {
		statements = strings.NewReplacer(" TIMESTAMP", " DATETIME", `"`, "`").Replace(statements)
	}
	db.MustExec(statements)
	target, err := engines.Parse(db.URL, dsn.Options{})
	require.NoError(t, err)
	s, known := &subject{TB: t, db: engines.Open(target)}, map[string]*database.Table{}
	s.Schema = Schema{Engine: engines.Named(db.Engine), Table: func(name string) *database.Table {
		if _, asked := known[name]; !asked {
			known[name] = nil
			if described, err := s.db.DescribeTables(t.Context(), []string{name}); err == nil {
				known[name] = &described.Tables[0]
			}
		}
		return known[name]
	}}
	return s
}

func read(t testing.TB, file string) string {
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	return string(text)
}

func (s *subject) rows(sql string) *database.Result {
	result, err := s.db.Query(s.Context(), database.Query{SQL: sql}, nil)
	if !assert.NoError(s, err, sql) {
		return &database.Result{}
	}
	return result
}

// codes are those of the checks that hold. A probe that the database refuses is our mistake.
func (s *subject) codes(sql string) (codes []protocol.CheckCode, probes int) {
	for _, suspicion := range s.Suspect(sql, false) {
		if suspicion.Probe != "" {
			probes++
		}
		if suspicion.Probe == "" || s.rows(suspicion.Probe).Rows > 0 {
			codes = append(codes, suspicion.Code)
		}
	}
	return codes, probes
}

// pair is one question, answered carelessly and with care.
type pair struct {
	code              protocol.CheckCode
	engines           []string
	careless, careful string
}

// readPairs reads paragraphs of "-- CODE [ENGINE…]: the question", the careless query, "-- careful" and the careful one.
func readPairs(t testing.TB, file string) (pairs []pair) {
	for paragraph := range strings.SplitSeq(strings.TrimSpace(read(t, file)), "\n\n") {
		head, body, _ := strings.Cut(paragraph, "\n")
		head, _, _ = strings.Cut(head, ":")
		if careless, careful, isPair := strings.Cut(body, "\n-- careful\n"); isPair {
			words := strings.Fields(head)
			pairs = append(pairs, pair{protocol.CheckCode(words[1]), words[2:], careless, careful})
		}
	}
	return pairs
}

func TestCarelessQueriesAreCaughtAndCarefulOnesAreNot(t *testing.T) {
	schemas, err := filepath.Glob("testdata/*.schema.sql")
	require.NoError(t, err)
	// These queries compare dates with text, which Trino refuses, so it has trino_test.go.
	testdb.EachOf(t, []string{"postgres", "mysql", "sqlite"}, func(t *testing.T, ordinary *testdb.DB) {
		var asked, caught, quiet, alarms, probed int
		hush := func(s *subject, sql string) {
			codes, probes := s.codes(sql)
			if quiet, probed = quiet+1, probed+min(probes, 1); codes != nil {
				alarms++
				t.Logf("false alarm %v: %s", codes, sql)
			}
		}
		for _, schema := range schemas {
			s := newSubject(t, testdb.New(t, ordinary.Engine), schema)
			for _, p := range readPairs(t, strings.Replace(schema, ".schema", ".pairs", 1)) {
				if len(p.engines) > 0 && !slices.Contains(p.engines, ordinary.Engine) {
					continue
				}
				assert.NotEqual(t, s.rows(p.careful).Head, s.rows(p.careless).Head, "this is not wrong: %s", p.careless)
				asked++
				if codes, _ := s.codes(p.careless); slices.Contains(codes, p.code) {
					caught++
				} else {
					t.Logf("missed %s: %s", p.code, p.careless)
				}
				hush(s, p.careful)
			}
		}
		s := newSubject(t, ordinary, "../database/guard/testdata/schema.sql")
		for _, file := range []string{"common", ordinary.Engine} {
			for sql := range strings.SplitSeq(read(t, "../database/guard/testdata/"+file+".sql"), "\n\n") {
				hush(s, sql)
			}
		}
		t.Logf("caught %d of %d; %d false alarms in %d, of which %d asked the database", caught, asked, alarms, quiet, probed)
		require.GreaterOrEqual(t, asked, 150)
		require.GreaterOrEqual(t, caught*100, asked*90)
		require.LessOrEqual(t, alarms*100, quiet*2)
	})
}
