package store

import (
	"context"
	"crypto/tls"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/lib/pq"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/postgres"
)

var tlsVersions = map[uint16]pq.SSLProtocolVersion{
	tls.VersionTLS10: pq.SSLProtocolVersionTLS10, tls.VersionTLS11: pq.SSLProtocolVersionTLS11,
	tls.VersionTLS12: pq.SSLProtocolVersionTLS12, tls.VersionTLS13: pq.SSLProtocolVersionTLS13,
}

// login opens the store's connections. Its password and certificates can change while it runs.
type login struct{ current atomic.Pointer[server] }

type server struct {
	*pq.Connector
	// connection is the string as written, and place is which database it leads to.
	connection, place string
}

func (l *login) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := l.current.Load().Connect(ctx)
	switch {
	case err != nil && Diagnose(err) == Unverified:
		return nil, fmt.Errorf("%w. %s", err, strings.TrimSuffix(Unverified.Remedy, "."))
	case err != nil:
		return nil, err
	}
	return preparing(conn), nil
}

func (l *login) Driver() driver.Driver { return l.current.Load().Driver() }

func openPostgres(cfg *config.Config) (*Store, error) {
	first, err := findServer(cfg)
	if err != nil {
		return nil, err
	}
	login := &login{}
	login.current.Store(first)
	db := pooled(sqlx.NewDb(sql.OpenDB(login), "postgres"), maxConnections)
	return &Store{db: db, writer: db, forUpdate: " FOR UPDATE", login: login}, nil
}

var errMoved = errors.New("moving the store needs a restart; a reload takes only a new login to the same database")

// Relogin makes later connections with cfg's login, once that has been seen to work.
func (s *Store) Relogin(ctx context.Context, cfg *config.Config) error {
	if (s.login == nil) != (cfg.Store == "") {
		return errMoved
	}
	if s.login == nil || s.login.current.Load().connection == cfg.Store {
		return nil
	}
	next, err := findServer(cfg)
	if err != nil {
		return err
	}
	if next.place != s.login.current.Load().place {
		return errMoved
	}
	conn, err := next.Connect(ctx)
	if err != nil {
		return fmt.Errorf("the store's new login does not work: %w", err)
	}
	s.login.current.Store(next)
	_ = conn.Close()
	return nil
}

func findServer(cfg *config.Config) (*server, error) {
	target, err := engines.Parse(cfg.Store, dsn.Options{Dir: filepath.Dir(cfg.Path), DefaultEngine: postgres.Engine.Name})
	if err != nil {
		return nil, err
	}
	if target.Engine != postgres.Engine.Name {
		return nil, errors.New("store must be a PostgreSQL connection string; leave it out to use SQLite in data_dir")
	}
	settings := pq.Config{
		Host: target.Host, Options: target.Routing, Port: uint16(target.Port), Database: target.Database, User: target.User, Password: target.Password,
		SSLMode: pq.SSLMode(target.TLS), SSLRootCert: target.CAFile, SSLCert: target.CertFile, SSLKey: target.KeyFile, SSLSNI: true,
		SSLMinProtocolVersion: tlsVersions[target.MinTLS], SSLMaxProtocolVersion: tlsVersions[target.MaxTLS],
		TargetSessionAttrs: pq.TargetSessionAttrs(target.ServerRole),
		ApplicationName:    "reckon store", ClientEncoding: "UTF8", ConnectTimeout: 5 * time.Second,
		// A replica that dies holding a row's lock must not hold it for long.
		Runtime: map[string]string{"idle_in_transaction_session_timeout": "15s"},
	}
	if target.Socket != "" {
		settings.Host, settings.SSLMode = target.Socket, pq.SSLModeDisable
	}
	if target.HostAddress != "" {
		settings.Hostaddr = netip.MustParseAddr(target.HostAddress)
	}
	if target.DirectTLS {
		settings.SSLNegotiation = pq.SSLNegotiationDirect
	}
	maps.Copy(settings.Runtime, target.ServerSettings())
	if target.SearchPath != "" {
		settings.Runtime["search_path"] = target.SearchPath
	}
	connector, err := pq.NewConnectorConfig(settings)
	if err != nil {
		return nil, err
	}
	return &server{connector, cfg.Store, fmt.Sprintln(settings.Host, settings.Port, settings.Database, target.SearchPath)}, nil
}
