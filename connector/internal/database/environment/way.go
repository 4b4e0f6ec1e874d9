package environment

import (
	"errors"
	"fmt"

	"reckon/connector/internal/config"
	"reckon/connector/internal/database/bastion"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engines"
	"reckon/connector/internal/database/password"
)

// way is what all of an environment's connections share. Either part may be nil.
type way struct {
	bastion *bastion.Tunnel
	command *password.Command
}

func waysOf(environments map[string]config.Environment) map[string]way {
	ways := map[string]way{}
	for name, environment := range environments {
		var w way
		if environment.SSH != nil {
			w.bastion = bastion.New(bastion.Settings(*environment.SSH))
		}
		if environment.PasswordCommand != nil {
			w.command = password.New(environment.PasswordCommand, environment.Dir)
		}
		ways[name] = w
	}
	return ways
}

// lead sends the environment's own connection this way.
func (w way) lead(own *dsn.Target) error {
	switch {
	case own.IsFile() && w != way{}:
		return fmt.Errorf("ssh and password_command are for a server, and this is a %s file; remove them", engines.Named(own.Engine).Product)
	case own.Password != "" && w.command != nil:
		return errors.New("it has a password, and so cannot go with password_command; remove one of them")
	}
	own.Bastion, own.PasswordCommand = w.bastion, w.command
	return nil
}

// followCatalog sends a tenant through the catalog's bastion. The command's password goes only where the catalog's
// own login sends it, or else whoever can write to the catalog could have it sent to them.
func followCatalog(tenant *dsn.Target, catalog dsn.Target) error {
	tenant.Bastion = catalog.Bastion
	if catalog.PasswordCommand == nil || tenant.Password != "" {
		return nil
	}
	login := func(t dsn.Target) dsn.Target {
		return dsn.Target{
			Engine: t.Engine, Host: t.Host, HostAddress: t.HostAddress, Port: t.Port, Socket: t.Socket, Routing: t.Routing,
			User: t.User, TLS: t.TLS, CAFile: t.CAFile, MinTLS: t.MinTLS,
		}
	}
	if login(*tenant) != login(catalog) {
		return errors.New("it has no password, and password_command serves only the catalog's own host, port, user and TLS settings; " +
			"return those, or a password")
	}
	tenant.PasswordCommand = catalog.PasswordCommand
	return nil
}
