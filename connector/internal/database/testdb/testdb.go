// Package testdb gives tests real, throw-away databases.
package testdb

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jmoiron/sqlx"
	"github.com/stretchr/testify/require"

	"reckon/scripts/testdb/dbserver"
)

// DB is an empty database that is dropped when its test ends.
type DB struct {
	Engine string
	// URL is the connection string of an account that may do anything.
	URL string
	// DB uses that account, and takes several statements at once.
	*sqlx.DB
}

// Postgres makes a database on the shared PostgreSQL server.
func Postgres(t testing.TB) *DB { return New(t, "postgres") }

// MySQL makes a database on the shared MariaDB or MySQL server.
func MySQL(t testing.TB) *DB { return New(t, "mysql") }

// SQLite makes a database in a temporary file.
func SQLite(t testing.TB) *DB { return New(t, "sqlite") }

// AndTrino adds Trino to some engines, if this run has it.
func AndTrino(engines ...string) []string {
	if dbserver.HasTrino() {
		return append(engines, "trino")
	}
	return engines
}

// Each runs a test once per engine.
func Each(t *testing.T, test func(t *testing.T, db *DB)) {
	EachOf(t, AndTrino("postgres", "mysql", "sqlite"), test)
}

// EachOf runs a test once for each of some engines.
func EachOf(t *testing.T, engines []string, test func(t *testing.T, db *DB)) {
	for _, engine := range engines {
		t.Run(engine, func(t *testing.T) { test(t, New(t, engine)) })
	}
}

// New makes a database on the named engine.
func New(t testing.TB, engine string) *DB {
	t.Helper()
	if engine == "sqlite" {
		path := filepath.Join(t.TempDir(), "test.db")
		require.NoError(t, os.WriteFile(path, nil, 0o600))
		return open(t, engine, "sqlite:"+path)
	}
	server, err := dbserver.Shared(engine)
	require.NoError(t, err)
	if engine == "trino" {
		return behindTrino(t, server)
	}
	return On(t, engine, server)
}

// behindTrino makes a schema in the PostgreSQL database that Trino reads as pg. A test fills it directly, in PostgreSQL's SQL.
func behindTrino(t testing.TB, server string) *DB {
	source, err := url.Parse(os.Getenv(dbserver.Variable("postgres")))
	require.NoError(t, err)
	schema := dbserver.UniqueName("test")
	source.RawQuery += "&search_path=" + schema
	db := open(t, "trino", source.String())
	db.MustExec("CREATE SCHEMA " + schema)
	t.Cleanup(func() { db.MustExec("DROP SCHEMA " + schema + " CASCADE") })
	db.URL = strings.Replace(server, "/tpch/sf1", "/pg/"+schema, 1)
	return db
}

// On makes a database on a server of the test's own.
func On(t testing.TB, engine, server string) *DB {
	t.Helper()
	address, err := dbserver.Create(server)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, dbserver.Drop(server, address)) })
	return open(t, engine, address)
}

func open(t testing.TB, engine, address string) *DB {
	t.Helper()
	admin, err := dbserver.Connect(address)
	require.NoError(t, err)
	t.Cleanup(func() { admin.Close() })
	return &DB{Engine: engine, URL: address, DB: admin}
}

const grantSelect = `
	CREATE ROLE %[1]s LOGIN PASSWORD '%[2]s';
	ALTER DEFAULT PRIVILEGES GRANT USAGE ON SCHEMAS TO %[1]s;
	ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO %[1]s;
	DO $$ DECLARE s name; BEGIN
		FOR s IN SELECT nspname FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema)' LOOP
			EXECUTE format('GRANT USAGE ON SCHEMA %%1$I TO %[1]s; GRANT SELECT ON ALL TABLES IN SCHEMA %%1$I TO %[1]s', s);
		END LOOP;
	END $$`

// Reader makes a SELECT-only account and returns its connection string. SQLite has no accounts.
func (db *DB) Reader(t testing.TB) string {
	t.Helper()
	if db.Engine == "sqlite" {
		return db.URL
	}
	if db.Engine == "trino" {
		return strings.Replace(db.URL, "//admin@", "//reader@", 1)
	}
	address, err := url.Parse(db.URL)
	require.NoError(t, err)
	user, secret := dbserver.UniqueName("reader"), dbserver.UniqueName("secret")
	create := fmt.Sprintf(grantSelect, user, secret)
	remove := fmt.Sprintf("DROP OWNED BY %[1]s; DROP ROLE %[1]s", user)
	if db.Engine == "mysql" {
		create = fmt.Sprintf("CREATE USER %[1]s IDENTIFIED BY '%[2]s'; GRANT SELECT ON %[3]s.* TO %[1]s", user, secret, address.Path[1:])
		remove = "DROP USER " + user
	}
	db.MustExec(create)
	t.Cleanup(func() { db.MustExec(remove) })
	address.User = url.UserPassword(user, secret)
	return address.String()
}

// Start starts a private "postgres" or "mysql" server, for a test that stops or restarts it. The caller must Close it.
func Start(engine string) (*dbserver.Server, error) { return dbserver.Start(engine) }
