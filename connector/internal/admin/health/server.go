package health

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/netip"
	"strings"
	"time"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/bastion"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/fence"
)

// server is a database being reached one layer at a time. The check before its chain sets target.
type server struct {
	target dsn.Target
	fence  *fence.Fence
	db     database.Database
	// tlsChoices, if set, replaces the remedy that is written for an environment.
	tlsChoices string
	// refusal is how the first connection ended. It is not repeated, since failed logins can lock an account.
	refusal error
}

// add appends kind.dns, .tcp, .tls and .login, and returns the last.
func (s *server) add(p *plan, kind, name string, after ...*check) *check {
	for _, c := range []check{
		{code: ".dns", probe: s.lookUp, ifSlow: "Check this machine's DNS servers, and its VPN."},
		{code: ".tcp", probe: s.dial, ifSlow: "Check the host and port, and open them in any firewall or security group on the way."},
		{code: ".tls", probe: s.secure},
		{code: ".login", probe: s.logIn, ifSlow: stalled},
	} {
		c.code, c.target, c.needs = kind+c.code, name, after
		after = []*check{p.add(c)}
	}
	return after[0]
}

const stalled = "Check that the port belongs to this kind of database, and that the server is not overloaded."

func (s *server) lookUp(ctx context.Context) finding {
	if _, err := netip.ParseAddr(s.target.Host); s.target.Host == "" || s.target.HostAddress != "" || s.target.Bastion != nil || err == nil {
		return unneeded
	}
	addresses, err := net.DefaultResolver.LookupHost(ctx, s.target.Host)
	if err != nil {
		return fail("the host's name was not found", "Check its spelling, and this machine's DNS or VPN.").with(err)
	}
	return ok("the host's name resolves").with(strings.Join(addresses, ", "))
}

func (s *server) dial(ctx context.Context) finding {
	if s.target.Host == "" {
		return unneeded
	}
	conn, err := engine.Dial(ctx, s.target, "tcp", s.target.Address())
	if fault, ok := errors.AsType[*bastion.Fault](err); ok {
		return bastionFailed(fault)
	} else if err != nil {
		return fail("the server cannot be reached", "Start the database, or correct the host and port in the connection string.").with(err)
	}
	conn.Close()
	return ok("the port is open").with(s.target.Address())
}

func knock(ctx context.Context, address string) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	return conn.Close()
}

// secure lets the driver shake hands, since each engine has its own way into TLS.
func (s *server) secure(ctx context.Context) finding {
	if s.db = engines.OpenWith(s.target, engine.Options{Fence: s.fence}); s.target.Host == "" {
		return unneeded
	}
	// A server that says nothing is reported as a failed login, not as a fault of TLS.
	ctx, cancel := context.WithTimeout(ctx, checkTime-time.Second/2)
	defer cancel()
	s.refusal = ping(ctx, s.db)
	fault, _ := errors.AsType[*database.Error](s.refusal)
	switch {
	case fault != nil && fault.Fault == database.FaultTLS:
		if _, err := s.target.TLSConfig(); err != nil {
			return fail("the certificate files cannot be used", "Correct ca_file, sslrootcert, sslcert or sslkey, and let the service's account read them.").with(err)
		}
		failed := failWith(fault.Message, "Check sslmode and the certificate files.")
		if s.target.TLSAssumed {
			failed.remedy = cmp.Or(s.tlsChoices, failed.remedy)
		}
		return failed
	case s.refusal != nil && (fault == nil || fault.Fault != database.FaultLogin):
		return unneeded
	case s.target.TLS.Verifies():
		return ok("the certificate is verified")
	case s.target.IsLocal():
		return unneeded
	}
	return warn("with sslmode="+string(s.target.TLS)+", nothing proves the server's identity",
		"Set sslmode=verify-full, and ca_file if your own authority signed its certificate.")
}

func (s *server) logIn(ctx context.Context) finding {
	if s.refusal == nil {
		s.refusal = ping(ctx, s.db)
	}
	switch fault, known := errors.AsType[*database.Error](s.refusal); {
	case s.refusal == nil:
		return ok("connected").with(s.target)
	case known:
		return failWith(fault.Message, "Check the connection string.").with(s.target)
	case errors.Is(s.refusal, context.DeadlineExceeded):
		return fail("the server took the connection and did not answer", stalled).with(s.target)
	}
	return fail("the database cannot be opened", "Check the connection string.").with(s.refusal)
}

func ping(ctx context.Context, db database.Database) error {
	_, err := db.Query(ctx, database.Query{SQL: "SELECT 1"}, nil)
	return err
}
