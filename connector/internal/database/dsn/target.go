// Package dsn reads connection strings in the forms that people paste.
//
// Its errors never repeat a value from the string: in a string that does not
// parse, any value may be part of the password.
package dsn

import (
	"cmp"
	"log/slog"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"reckon/connector/internal/database/bastion"
	"reckon/connector/internal/database/password"
)

// Target is a database and the way into it. A server has a Host or a Socket,
// and always a Port and a User; a file has only a Path.
type Target struct {
	Engine string
	Host   string
	// HostAddress, if set, is dialled in place of Host, which still names the certificate.
	HostAddress string
	Port        int
	// Socket is a Unix socket: its directory for PostgreSQL, the file itself for MySQL.
	Socket   string
	User     string
	Password string `json:"-"`
	// Bearer is set if the password is a token.
	Bearer bool
	// Database may be empty for MySQL.
	Database string
	Path     string

	// Bastion, if set, is the machine from which the host or socket is reached.
	Bastion *bastion.Tunnel `json:"-"`
	// PasswordCommand, if set, gives the Password at each login.
	PasswordCommand *password.Command `json:"-"`

	TLS TLSMode
	// TLSAssumed is set if nobody chose TLS, which is then TLSVerifyFull because the server is on another machine.
	TLSAssumed bool
	CAFile     string
	CertFile   string
	KeyFile    string
	// MinTLS and MaxTLS are versions of crypto/tls, or 0 for its own.
	MinTLS, MaxTLS uint16
	// DirectTLS starts the handshake without first asking the server.
	DirectTLS bool

	// SearchPath is PostgreSQL's search_path as written. It is untrusted text: bind or quote it.
	SearchPath string
	// Routing is what of libpq's "options" a host's proxy reads at the login. ServerSettings reads Settings.
	Routing  string
	Settings string `json:"-"`
	// ServerRole is libpq's target_session_attrs.
	ServerRole                       string
	Encoding, Collation, Application string
	// Zone is the environment's, and OwnZone the string's.
	Zone, OwnZone string
	// ConnectTimeout and QueryTimeout, if set, shorten Reckon's own limits.
	ConnectTimeout, QueryTimeout time.Duration
	// Unused names the options that have nothing to act on, for health to show.
	Unused string
}

// IsFile reports whether the database is a file on this machine.
func (t Target) IsFile() bool { return t.Path != "" }

// IsLocal reports whether a server's host is surely this machine, or the bastion itself, up to which SSH protects it.
// A name beside a loopback hostaddr is a tunnel's far end.
func (t Target) IsLocal() bool {
	isLoopback := func(host string) bool { return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback() }
	return isLoopback(t.Host) && isLoopback(cmp.Or(t.HostAddress, t.Host))
}

// Address is host:port, or the socket.
func (t Target) Address() string {
	if t.Socket != "" {
		return t.Socket
	}
	return net.JoinHostPort(cmp.Or(t.HostAddress, t.Host), strconv.Itoa(t.Port))
}

// String is the target as a URL, with the password hidden.
func (t Target) String() string {
	if t.IsFile() {
		return t.Engine + ":" + t.Path
	}
	address := url.URL{Scheme: t.Engine, User: url.User(t.User), Host: t.Address(), Path: "/" + t.Database}
	if t.Password != "" {
		address.User = url.UserPassword(t.User, t.Password)
	}
	query := url.Values{"sslmode": {string(t.TLS)}}
	if t.Socket != "" {
		address.Host = ""
		query = url.Values{"socket": {t.Socket}}
	}
	address.RawQuery = query.Encode()
	return address.Redacted()
}

// GoString keeps the password out of %#v.
func (t Target) GoString() string { return t.String() }

// LogValue keeps the password out of structured logs.
func (t Target) LogValue() slog.Value { return slog.StringValue(t.String()) }
