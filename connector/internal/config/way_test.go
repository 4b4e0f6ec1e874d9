package config

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSSHAndPasswordCommand(t *testing.T) {
	load := func(lines string) (*Config, error) { return Load(write(t, prod+lines, "id", "", "known", "")) }
	ssh := func(host string) string {
		return "ssh = { host = '" + host + "', user = 'reckon', key = 'id', known_hosts = 'known' }\n"
	}
	for host, want := range map[string]string{"Jump.internal": "jump.internal:22", "jump:2222": "jump:2222", "::1": "[::1]:22", "[::1]:23": "[::1]:23"} {
		cfg, err := load(ssh(host) + "password_command = ['az', 'two words']")
		require.NoError(t, err)
		env := cfg.Environments["prod"]
		require.Equal(t, &SSH{want, "reckon", filepath.Join(env.Dir, "id"), filepath.Join(env.Dir, "known")}, env.SSH)
		require.Equal(t, []string{"az", "two words"}, env.PasswordCommand)
		require.Len(t, cfg.Files, 1, "an edit to either file needs no reload")
	}
	for lines, want := range map[string]string{
		ssh("me@jump"):    "ssh.host must be a host",
		ssh("ssh://jump"): "ssh.host must be a host",
		ssh("jump:0"):     "ssh.host must be a host",
		ssh(""):           "ssh.host is empty",
		"ssh = 'jump'":    "ssh must be a section",
		"ssh = { host = 'jump', user = 'me', key = 'id' }":                          "ssh.known_hosts is missing",
		"ssh = { host = 'jump', user = 'me', key = 'hunter2', known_hosts = 'id' }": "ssh.key names no file",
		"password_command = 'echo hunter2'":                                         "password_command must be a program and its arguments",
		"password_command = []":                                                     "password_command must be a program and its arguments",
		"password_command = ['hunter2', 5432]":                                      "password_command must be a program and its arguments",
	} {
		_, err := load(lines)
		require.ErrorContains(t, err, "line 3: environments.prod."+want)
		require.NotRegexp(t, "\n|hunter2", err.Error())
	}
}
