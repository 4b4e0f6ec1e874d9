package health_test

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/admin/health"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/bastion/sshtest"
	"reckon/protocol"
)

func (s *site) useBastion() *sshtest.Server {
	bastion := sshtest.Start(s.T)
	s.edit(func(env *config.Environment) { env.SSH = &bastion.SSH })
	return bastion
}

func (s *site) usePasswordCommand(script string) {
	s.editURL(func(u *url.URL) { u.User = url.User(u.User.Username()) })
	s.edit(func(env *config.Environment) { env.PasswordCommand = []string{"sh", "-c", script} })
}

// try says why a reload would refuse a change, and leaves the site as it was.
func (s *site) try(change func(*config.Environment)) error {
	env := s.cfg.Environments["prod"]
	change(&env)
	next := *s.cfg
	next.Environments = map[string]config.Environment{"prod": env}
	return health.Breaks(s.Context(), s.cfg, &next)
}

func TestABastionAndACommandHaveTheirOwnLines(t *testing.T) {
	s := newSite(t, "mysql")
	password, _ := parse(t, s.cfg.Environments["prod"].Connection).User.Password()
	s.file("token", password)
	s.usePasswordCommand("cat token")
	bastion := s.useBastion()

	report := health.Connections(t.Context(), s.cfg)
	for _, code := range []string{"ssh.files", "ssh.connect", "ssh.host_key", "ssh.login", "password.command", "database.tcp", "database.read"} {
		require.Equal(t, protocol.CheckOK, statuses(report)[code], "%s in %v", code, report)
	}
	require.NotContains(t, fmt.Sprint(report), password)

	stranger := bastion.SSH
	stranger.KeyFile = bastion.NewKey("stranger", "ed25519", "")
	require.ErrorContains(t, s.try(func(env *config.Environment) { env.SSH = &stranger }), "prod ssh.login works now, and would fail")
}

func TestAChangeOfSSLModeIsTriedFirst(t *testing.T) {
	s := newSite(t, "postgres")
	s.editURL(func(u *url.URL) { u.RawQuery = "" })
	require.ErrorContains(t, s.try(func(env *config.Environment) { env.SSLMode = "verify-full" }), "prod database.tls works now, and would fail")
}

func TestAChangeOfResolverOrDefaultTenantIsTriedFirst(t *testing.T) {
	s := newSite(t, "postgres")
	script := fmt.Sprintf("if (resolveKey === 'acme') return %q", s.cfg.Environments["prod"].Connection)
	s.resolveWith(script)
	const broken = "prod resolver.run works now, and would fail"
	require.NoError(t, s.try(func(env *config.Environment) { env.Resolver = s.file("moved.js", script) }))
	require.ErrorContains(t, s.try(func(env *config.Environment) { env.Resolver = s.file("typo.js", "return nowhere") }), broken)
	require.ErrorContains(t, s.try(func(env *config.Environment) { env.ResolveKey = "gone" }), broken)
}
