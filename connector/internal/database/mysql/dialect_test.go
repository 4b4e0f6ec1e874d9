package mysql

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database/testdb"
)

// A listed but harmless call is buried in random quotes. Whenever the server finds it, in any mode of quoting, the guard must.
func TestTheGuardQuotesAsTheServerDoes(t *testing.T) {
	db, random := testdb.MySQL(t), rand.New(rand.NewPCG(2, 9))
	db.SetMaxOpenConns(1)
	pieces := []string{"'", `"`, "`", `\`, `'\'`, `"\"`, `""`, "''", "a", "1", " ", ",", ".", "@", "#", " AS "}
	soup := func() (sql string) {
		for range random.IntN(5) {
			sql += pieces[random.IntN(len(pieces))]
		}
		return sql
	}
	for _, modes := range []string{"ANSI_QUOTES", "NO_BACKSLASH_ESCAPES", "ANSI_QUOTES,NO_BACKSLASH_ESCAPES"} {
		db.MustExec("SET sql_mode = '" + modes + "'")
		own, found := (&backend{modes: strings.Split(modes, ",")}).Dialect(), 0
		for range 1500 {
			call := []string{"release_all_locks", `"release_all_locks"`}[random.IntN(2)]
			sql, row := "SELECT 1 "+soup()+", "+call+"() AS found -- "+soup(), map[string]any{}
			if db.QueryRowx(sql).MapScan(row) == nil && row["found"] != nil {
				found++
				_, err := own.Check(sql, nil)
				require.Error(t, err, "%s: %q", modes, sql)
			}
		}
		require.Greater(t, found, 100)
	}
}
