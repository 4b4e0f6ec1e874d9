package engine

import (
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
)

// No message here names the host, the account or the database: the agent and
// the browser read them, and neither may learn a connection string.

// MaxMessageBytes bounds what is kept of a server's error, which may quote a whole cell.
const MaxMessageBytes = 2000

const narrow = "Narrow the query: add a tighter filter on an indexed column, join fewer tables or aggregate in SQL. EXPLAIN shows where the time goes."

func fault(kind database.Fault, code, message string) error {
	return &database.Error{Fault: kind, Code: code, Message: message}
}

func timedOut(limit time.Duration) error {
	return fault(database.FaultTimeout, "", fmt.Sprintf("The query was stopped at the time limit of %s. %s", limit, narrow))
}

func noAnswer(limit time.Duration) error {
	return fault(database.FaultConnect, "", fmt.Sprintf("The database did not answer within %s. Check the host and port, and any firewall or VPN on the way.", limit))
}

// ServerTimedOut is for a limit that the database's administrator set lower than Reckon's.
func ServerTimedOut(code string) error {
	return fault(database.FaultTimeout, code, "The query was stopped at the database's own time limit. "+narrow)
}

// QueryFailed carries the server's own words about the user's SQL.
func QueryFailed(code, message string) error {
	return fault(database.FaultQuery, code, shorten(strings.ToValidUTF8(message, "\uFFFD"), MaxMessageBytes))
}

// ConnectionLost is for a connection that broke after the login.
func ConnectionLost() error {
	return fault(database.FaultConnect, "", "The connection to the database broke during the query; the server may have restarted. Try again.")
}

// DriverFailed explains an error, after the login, that did not come from the server.
func DriverFailed(err error) error {
	if is[net.Error](err) || errors.Is(err, driver.ErrBadConn) || errors.Is(err, sql.ErrConnDone) {
		return ConnectionLost()
	}
	return QueryFailed("", err.Error())
}

// LoginFailed is for a wrong user name or password.
func LoginFailed(code string) error {
	return fault(database.FaultLogin, code, "The database rejected the login. Check the user name and password, and that the account may connect from this machine.")
}

// NoSuchDatabase is for a database that is missing, or closed to the account.
func NoSuchDatabase(code string) error {
	return fault(database.FaultLogin, code, "The database does not exist, or the account may not use it. Check its name in the connection string, and the account's grants.")
}

// ServerFull is for a server, or an account, with no connection to spare.
func ServerFull(code string) error {
	return fault(database.FaultBusy, code, "The database has no connection to spare. Try again shortly, or raise its connection limit.")
}

// TLSRequired is for a server that turns away an unencrypted connection.
func TLSRequired(code string) error {
	return fault(database.FaultTLS, code, "The database accepts no unencrypted connection from this account and machine. Set sslmode=verify-full or require, or have the server's rules admit it.")
}

// CleartextRefused is for an account whose password must be sent as it is, as a cloud's token must, to a server that is not verified.
func CleartextRefused() error {
	return fault(database.FaultTLS, "", "The database asks for the password in clear text, which Reckon sends only over verified TLS. "+
		"Set ca_file to its certificate's authority, and sslmode to verify-full or verify-ca.")
}

// TLSUnavailable is for a server without TLS when the connection string demands it.
func TLSUnavailable() error {
	return fault(database.FaultTLS, "", "TLS is required, and the database does not offer it. "+
		"Turn it on at the server, or set sslmode=disable on a trusted network.")
}

// withTLSChoices puts the choices in place of a TLS fault's own next step, if nobody has made one.
func withTLSChoices(err error, target dsn.Target) error {
	failure, ok := errors.AsType[*database.Error](err)
	if !ok || failure.Fault != database.FaultTLS || !target.TLSAssumed {
		return err
	}
	cause, _, _ := strings.Cut(failure.Message, ". ")
	return fault(database.FaultTLS, failure.Code, strings.TrimSuffix(cause, ".")+
		`. A database on another machine needs verified TLS, so add one of these lines to the environment: `+
		`ca_file = "ca.pem" to trust its certificate's authority, sslmode = "require" to encrypt without checking who answers, `+
		`or sslmode = "disable" to send rows in clear text.`)
}

// TLSSetup is for certificate files that cannot be used.
func TLSSetup(err error) error {
	return fault(database.FaultTLS, "", fmt.Sprintf("TLS could not be set up: %v.", err))
}

// TurnedAway is for any other refusal by the server at login.
func TurnedAway(code string) error {
	return fault(database.FaultConnect, code, fmt.Sprintf("The database turned the connection away (%s). Its log has the reason.", code))
}

// SetupFailed carries the server's own words about a setting of the session, which hold no data.
func SetupFailed(code, message string) error {
	return fault(database.FaultConnect, code, fmt.Sprintf("The database took the login, and then refused a setting: %s (%s). "+
		"Check the connection string's options and the environment's timezone, and that Reckon supports this server.", shorten(message, MaxMessageBytes), code))
}

// OptionUnmet is for an option of the connection string that this server cannot satisfy.
func OptionUnmet(message string) error { return fault(database.FaultConnect, "", message) }

const allowOldTLS = "Upgrade the server, or allow its TLS with ssl_min_protocol_version=TLSv1 in the connection string, or set sslmode=disable on a trusted network."

// Unreachable explains a failure to connect that the server gave no code for.
func Unreachable(err error) error {
	if known, ok := errors.AsType[*database.Error](err); ok {
		return known
	}
	network, _ := errors.AsType[*net.OpError](err)
	// crypto/tls gives most of its errors no type.
	says := func(words string) bool { return strings.Contains(err.Error(), words) }
	switch {
	case is[x509.HostnameError](err):
		return fault(database.FaultTLS, "", "The database's certificate is for another host name. Connect by the name in the certificate, or set sslmode=verify-ca.")
	case is[x509.CertificateInvalidError](err):
		return fault(database.FaultTLS, "", "The database's certificate has expired or is not valid for a server. Renew it, and check this machine's clock.")
	case is[*tls.CertificateVerificationError](err):
		return fault(database.FaultTLS, "", "The database's certificate is not from a trusted authority. Name the authority's file with sslrootcert in the connection string.")
	case says("tls: ") && says("protocol version"):
		return fault(database.FaultTLS, "", "The database offers no version of TLS that this connection allows, which by default is 1.2 or later. "+allowOldTLS)
	case says("tls: handshake failure"):
		return fault(database.FaultTLS, "", "The database refused the TLS handshake: its ciphers are too old, as MySQL 5.7's are, "+
			"or it wants a client certificate (sslcert and sslkey). "+allowOldTLS)
	case says("tls: "):
		return fault(database.FaultTLS, "", "The TLS handshake with the database failed. Check whether it wants a client certificate (sslcert and sslkey), "+
			"or has TLS so old that it needs ssl_min_protocol_version=TLSv1 or sslmode=disable.")
	case is[*net.DNSError](err):
		return fault(database.FaultConnect, "", "The database's host name was not found. Check its spelling, and this machine's DNS or VPN.")
	case network != nil && network.Op == "dial":
		return fault(database.FaultConnect, "", fmt.Sprintf("Could not reach the database (%v). Check that it is running, and that the host and port are right.", network.Err))
	}
	return fault(database.FaultConnect, "", "The server ended the connection before the login was complete. Check that the port belongs to this kind of database, and that the account logs in with a password.")
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// shorten cuts text to about limit bytes, and marks the cut.
func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
