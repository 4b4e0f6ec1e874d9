package dbserver

import (
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/go-sql-driver/mysql"
	"github.com/jmoiron/sqlx"
	_ "github.com/lib/pq"                        // registers "postgres"
	_ "github.com/trinodb/trino-go-client/trino" // registers "trino"
	_ "modernc.org/sqlite"                       // registers "sqlite"
)

// Variable names the environment variable that holds the URL of an engine's shared server.
func Variable(engine string) string { return "RECKON_TEST_" + strings.ToUpper(engine) }

// Shared returns the administrator's URL for the server that a whole test run shares.
func Shared(engine string) (string, error) {
	if server := os.Getenv(Variable(engine)); server != "" {
		return server, nil
	}
	return "", fmt.Errorf("%s is not set; start the servers with: go run ./scripts/testdb run -- YOUR COMMAND", Variable(engine))
}

// Connect opens an unguarded connection that takes several statements at once, except on Trino.
func Connect(address string) (*sqlx.DB, error) {
	if path, ok := strings.CutPrefix(address, "sqlite:"); ok {
		return sqlx.Connect("sqlite", path+"?_pragma=busy_timeout(10000)&_pragma=synchronous(off)")
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	if parsed.Scheme == "trino" {
		parsed.Scheme = "http"
		return sqlx.Connect("trino", parsed.String())
	}
	if parsed.Scheme != "mysql" {
		return sqlx.Connect("postgres", address)
	}
	config := mysql.NewConfig()
	config.Net, config.Addr, config.DBName = "tcp", parsed.Host, strings.TrimPrefix(parsed.Path, "/")
	config.User = parsed.User.Username()
	config.Passwd, _ = parsed.User.Password()
	config.MultiStatements = true
	return sqlx.Connect("mysql", config.FormatDSN())
}

// Create makes an empty database on a server and returns its URL.
func Create(server string) (string, error) {
	address, err := url.Parse(server)
	if err != nil {
		return "", err
	}
	name := UniqueName("test")
	statement := "CREATE DATABASE " + name
	if address.Scheme == "mysql" {
		statement += " CHARACTER SET utf8mb4"
	}
	address.Path = "/" + name
	return address.String(), execute(server, statement)
}

// Drop removes a database that Create made.
func Drop(server, database string) error {
	address, err := url.Parse(database)
	if err != nil {
		return err
	}
	statement := "DROP DATABASE " + address.Path[1:]
	if address.Scheme != "mysql" {
		statement += " WITH (FORCE)"
	}
	return execute(server, statement)
}

func execute(address, statement string) error {
	db, err := Connect(address)
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.Exec(statement)
	return err
}

// UniqueName is a name for a database or an account that needs no quotes.
func UniqueName(prefix string) string { return prefix + strings.ToLower(rand.Text()[:12]) }
