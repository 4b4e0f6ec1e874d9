package health_test

import (
	"fmt"
	"maps"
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

	now := *s.cfg
	now.Environments = maps.Clone(now.Environments)
	stranger := bastion.SSH
	stranger.KeyFile = bastion.NewKey("stranger", "ed25519", "")
	s.edit(func(env *config.Environment) { env.SSH = &stranger })
	require.ErrorContains(t, health.Breaks(t.Context(), &now, s.cfg), "prod ssh.login works now, and would fail")
}

func TestAChangeOfSSLModeIsTriedFirst(t *testing.T) {
	s := newSite(t, "postgres")
	s.editURL(func(u *url.URL) { u.RawQuery = "" })
	now := *s.cfg
	now.Environments = maps.Clone(now.Environments)
	s.edit(func(env *config.Environment) { env.SSLMode = "verify-full" })
	require.ErrorContains(t, health.Breaks(t.Context(), &now, s.cfg), "prod database.tls works now, and would fail")
}
