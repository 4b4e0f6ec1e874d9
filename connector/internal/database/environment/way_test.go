package environment

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database"
	"reckon/connector/internal/database/bastion/sshtest"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/testdb"
	"reckon/scripts/testdb/dbserver"
)

func eachServer(t *testing.T, test func(t *testing.T, engine string)) {
	for _, engine := range []string{"postgres", "mysql"} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			test(t, engine)
		})
	}
}

// registryWith has the one environment "prod".
func registryWith(t *testing.T, env config.Environment) *Registry {
	registry := New(&config.Config{Limits: config.DefaultLimits, Environments: map[string]config.Environment{"prod": env}})
	registry.resolverTimeout = 2 * time.Minute
	t.Cleanup(registry.Close)
	return registry
}

func selectOne(t *testing.T, env config.Environment) (string, error) {
	result, err := databaseOf(t, registryWith(t, env), "prod", "").Query(t.Context(), database.Query{SQL: "SELECT 1"}, nil)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s", result.Head[0]), nil
}

// tokens stand in for a cloud: the account takes only the latest, which the command prints.
type tokens struct {
	db   *testdb.DB
	user string
	env  config.Environment
}

func newTokens(t *testing.T, db *testdb.DB) *tokens {
	address, err := url.Parse(db.Reader(t))
	require.NoError(t, err)
	address.User = url.User(address.User.Username())
	cloud := &tokens{db, address.User.Username(), config.Environment{
		Connection: address.String(), Dir: t.TempDir(), PasswordCommand: []string{"sh", "-c", "printf x >> runs; cat token"},
	}}
	cloud.expire(t)
	return cloud
}

func (c *tokens) expire(t *testing.T) {
	token := dbserver.UniqueName("db:5432/?Action=connect&X-Amz-Signature=")
	c.db.MustExec(fmt.Sprintf("ALTER USER %s %s '%s'", c.user, map[string]string{"postgres": "PASSWORD", "mysql": "IDENTIFIED BY"}[c.db.Engine], token))
	require.NoError(t, os.WriteFile(filepath.Join(c.env.Dir, "token"), []byte(token+"\n"), 0o600))
}

func (c *tokens) runs(t *testing.T) int {
	marks, err := os.ReadFile(filepath.Join(c.env.Dir, "runs"))
	require.NoError(t, err)
	return len(marks)
}

// sleeper is a query that never ends of itself.
type sleeper struct {
	server *testdb.DB
	sql    string
}

func newSleeper(server *testdb.DB) sleeper {
	work := "pg_sleep(600)"
	if server.Engine == "mysql" {
		// Unlike its sleep, a join goes on when the client has gone.
		work = "COUNT(*) FROM digits a"
		for i := range 12 {
			work += fmt.Sprintf(" JOIN digits d%d ON d%[1]d.n + a.n >= 0", i)
		}
	}
	server.MustExec("CREATE TABLE digits (n int); INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)")
	return sleeper{server, fmt.Sprintf("SELECT '%s', %s", dbserver.UniqueName("sleeper"), work)}
}

func (s sleeper) await(t *testing.T, running int) {
	t.Helper()
	count := map[string]string{
		"postgres": "SELECT count(*) FROM pg_stat_activity WHERE state = 'active' AND query = $1",
		"mysql":    "SELECT count(*) FROM information_schema.processlist WHERE command <> 'Prepare' AND info = ?",
	}[s.server.Engine]
	require.Eventually(t, func() bool {
		var n int
		return s.server.Get(&n, count, s.sql) == nil && n == running
	}, time.Minute, 20*time.Millisecond)
}

// start returns once the server is running it. The server's own time limit is beyond any wait of the test's.
func (s sleeper) start(ctx context.Context, t *testing.T, db database.Database) <-chan error {
	ended := make(chan error, 1)
	go func() {
		_, err := db.Query(ctx, database.Query{SQL: s.sql, Timeout: 5 * time.Minute}, nil)
		ended <- err
	}()
	s.await(t, 1)
	return ended
}

func TestAnExpiredTokenCostsNobodyAnError(t *testing.T) {
	eachServer(t, func(t *testing.T, engine string) {
		server := newTenant(t, engine, 7)
		slow, cloud := newSleeper(server), newTokens(t, server)
		registry := registryWith(t, cloud.env)
		registry.Close() // A spare would have logged in before the token expired.
		db := databaseOf(t, registry, "prod", "")
		requireFigure(t, db, "7")
		requireFigure(t, db, "7")
		require.Equal(t, 1, cloud.runs(t))
		cloud.expire(t)
		requireFigure(t, db, "7")
		require.Equal(t, 2, cloud.runs(t))

		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		ended := slow.start(ctx, t, db)
		cloud.expire(t)
		stop()
		require.ErrorIs(t, <-ended, context.Canceled)
		slow.await(t, 0)

		cloud.env.PasswordCommand[2] = "printf x >> runs; echo hunter2$(cat runs)"
		before := cloud.runs(t)
		_, err := selectOne(t, cloud.env)
		require.Equal(t, database.FaultLogin, faultOf(err))
		require.NotContains(t, err.Error(), "hunter2")
		require.Equal(t, before+2, cloud.runs(t), "a refusal runs it again, once")
	})
}

func TestATenantGetsTheTokenOnlyWhereTheCatalogSendsIt(t *testing.T) {
	catalog, bastion := newTenant(t, "postgres", 7), sshtest.Start(t)
	catalog.MustExec("CREATE TABLE tenants (slug VARCHAR(20), url TEXT)")
	cloud := newTokens(t, catalog)
	env := cloud.env
	env.SSH, env.Resolver = &bastion.SSH, filepath.Join(env.Dir, "resolve.js")
	require.NoError(t, os.WriteFile(env.Resolver, []byte(lookUp), 0o600))
	registry := registryWith(t, env)

	setTenant(catalog, "same", env.Connection)
	requireFigure(t, databaseOf(t, registry, "prod", "same"), "7")
	setTenant(catalog, "own", newTenant(t, "mysql", 8).URL)
	requireFigure(t, databaseOf(t, registry, "prod", "own"), "8")
	own, err := registry.Target(t.Context(), "prod", "own")
	require.NoError(t, err)
	require.NotNil(t, own.Bastion)
	require.Nil(t, own.PasswordCommand)
	require.EqualValues(t, 1, bastion.Connections.Load())

	for key, other := range map[string]string{
		"host": strings.Replace(env.Connection, "127.0.0.1", "localhost", 1),
		"user": strings.Replace(env.Connection, cloud.user, "other", 1),
		"tls":  strings.Split(env.Connection, "?")[0] + "?sslmode=require",
	} {
		setTenant(catalog, key, other)
		_, err := registry.Target(t.Context(), "prod", key)
		require.ErrorContains(t, err, "password_command serves only the catalog's own", key)
	}
}

func TestWhatCannotGoWithSSHOrACommand(t *testing.T) {
	for want, env := range map[string]config.Environment{
		"this is a SQLite file":           {Connection: "sqlite:shop.db", SSH: &config.SSH{}},
		"are for a server":                {Connection: "sqlite:shop.db", PasswordCommand: []string{"true"}},
		"cannot go with password_command": {Connection: "postgres://reader:secret@localhost/shop", PasswordCommand: []string{"true"}},
	} {
		_, err := registryWith(t, env).OwnTarget("prod")
		require.ErrorContains(t, err, want)
	}
}

func TestQueriesThroughABastion(t *testing.T) {
	eachServer(t, func(t *testing.T, engine string) {
		server, bastion := newTenant(t, engine, 7), sshtest.Start(t)
		slow := newSleeper(server)
		registry := registryWith(t, config.Environment{Connection: server.URL, SSH: &bastion.SSH})
		db := databaseOf(t, registry, "prod", "")
		requireFigure(t, db, "7")
		// This is more than SSH's window of 2 MB.
		large, err := db.Query(t.Context(), database.Query{SQL: "SELECT repeat('x', 4000) FROM digits a, digits b, digits c"}, nil)
		require.NoError(t, err)
		require.EqualValues(t, 1000, large.Rows)
		_, err = db.Query(t.Context(), database.Query{SQL: slow.sql, Timeout: 300 * time.Millisecond}, nil)
		require.Equal(t, database.FaultTimeout, faultOf(err))
		slow.await(t, 0)
		require.EqualValues(t, 1, bastion.Connections.Load())

		bastion.Restart()
		requireFigure(t, db, "7")
		require.EqualValues(t, 2, bastion.Connections.Load())

		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		ended := slow.start(ctx, t, db)
		registry.Close() // as a reload does
		stop()
		require.ErrorIs(t, <-ended, context.Canceled)
		slow.await(t, 0)
		require.Eventually(t, func() bool { return bastion.Open.Load() == 0 }, time.Minute, 10*time.Millisecond)

		slow.sql = map[string]string{"postgres": "SELECT pg_sleep(59)", "mysql": "SELECT sleep(59)"}[engine]
		ended = slow.start(t.Context(), t, db)
		bastion.Restart()
		require.ErrorContains(t, <-ended, "broke during the query")
	})
}

func TestTLSThroughABastion(t *testing.T) {
	eachServer(t, func(t *testing.T, engine string) {
		server, err := dbserver.StartTLS(engine)
		require.NoError(t, err)
		defer server.Close()
		bastion := sshtest.Start(t)
		named := func(host string) config.Environment {
			address := strings.Replace(strings.Split(server.URL, "?")[0], "127.0.0.1", host, 1)
			return config.Environment{Connection: address + "?hostaddr=127.0.0.1", SSH: &bastion.SSH}
		}
		local, err := registryWith(t, named("localhost")).OwnTarget("prod")
		require.NoError(t, err)
		require.Equal(t, dsn.TLSPrefer, local.TLS, "SSH protects the way to the bastion itself")
		_, err = selectOne(t, named("localhost"))
		require.NoError(t, err)

		right, wrong := named(dbserver.RemoteName), named("other.test")
		_, err = selectOne(t, right)
		require.ErrorContains(t, err, "needs verified TLS", "it does not protect the way beyond")
		right.CAFile, wrong.CAFile = server.CAFile, server.CAFile
		_, err = selectOne(t, right)
		require.NoError(t, err)
		_, err = selectOne(t, wrong)
		require.ErrorContains(t, err, "another host name")

		if engine == "mysql" {
			checkCleartext(t, server, bastion)
		}
	})
}
