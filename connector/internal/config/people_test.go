package config

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const signIn = prod + `[sso]
issuer = "https://login.example.com"
client_id = "reckon"
[[sso.groups]]
name = "support"
environments = ["prod"]
[[sso.groups]]
name = "finance"
keys = ["eu-*"]
environments = [ "prod" ]
curator = true
[pairing]
lifetime = "90d"
`

func TestSignInAndPairing(t *testing.T) {
	cfg, err := Load(write(t, signIn))
	require.NoError(t, err)
	require.Equal(t, Pairing{Lifetime: 90 * day}, cfg.Pairing)
	require.Equal(t, &SSO{
		Issuer: "https://login.example.com", ClientID: "reckon", NameClaim: "email", GroupsClaim: "groups", Lifetime: 12 * time.Hour, Unattended: 30 * day,
		Groups: []Group{{Name: "support", Environments: []string{"prod"}}, {"finance", []string{"prod"}, []string{"eu-*"}, true, false}},
	}, cfg.SSO)

	for _, c := range []struct{ old, next, want string }{
		{`environments = [ "prod" ]`, "", "line 9: sso.groups.2.environments is missing"},
		{`[ "prod" ]`, "[]", "line 12: sso.groups.2.environments is empty"},
		{`[ "prod" ]`, `["prd"]`, `line 12: sso.groups.2.environments names "prd"`},
		{"keys", "key", `line 11: sso.groups.2.key is not a known key. The nearest is "keys"`},
		{"https://", "http://", "line 4: sso.issuer must start with https://"},
		{".com", ".com/.well-known/openid-configuration", "must end before /.well-known/"},
		{"curator = true", "curator = true\nreader = true", "sso.groups.2.reader only opens shared reports"},
		{signIn, "public_url = 'https://example.com/reckon'\n" + prod, "public_url must end after its host"},
		{signIn, "public_url = 'http://example.com'\n" + prod, "public_url must start with https://"},
		{"90d", "3 months", "line 15: pairing.lifetime must be a time"},
		{"90d", "65535d", "pairing.lifetime must be a time"},
		{signIn, prod + "[pairing]\nenabled = false", "nobody could get in"},
		{signIn, prod + "[sso]\n[sso.groups]\nname = 'a'", "two brackets"},
	} {
		_, err := Load(write(t, strings.Replace(signIn, c.old, c.next, 1)))
		require.ErrorContains(t, err, c.want)
	}
}

func TestThePublicURLIsAnOriginAndAHost(t *testing.T) {
	cfg, err := Load(write(t, "public_url = 'https://Reckon.example.com:443/'\n"+prod))
	require.NoError(t, err)
	require.Equal(t, "https://reckon.example.com", cfg.PublicURL)
	require.Equal(t, []string{"Reckon.example.com"}, cfg.Hosts)
}

func TestTheStoreIsFoundPastAnyMistakeButItsOwn(t *testing.T) {
	const where = "env_file = 'reckon.env'\n# data_dir = 'old'\ndata_dir = 'state'\nstore = 'postgres://reckon:${STORE_SECRET}@db/reckon'\n"
	const secrets = "not an assignment\nSTORE_SECRET=p@ss"
	for _, broken := range []string{"listen = “:1”\n" + where, where + "[agent\nstore = 1", where + "hosts = [\n" + prod, where + prod + prod, "[\n" + where} {
		path := write(t, broken, "reckon.env", secrets)
		cfg, err := LoadStore(path)
		require.NoError(t, err, broken)
		require.Equal(t, &Config{Path: path, DataDir: filepath.Join(filepath.Dir(path), "state"), Store: "postgres://reckon:p%40ss@db/reckon"}, cfg)
	}
	for _, broken := range []string{"store 'postgres://db'", "\"store = 'postgres://db'", "data_dir = state", "store = '${UNSET_SECRET}'"} {
		_, err := LoadStore(write(t, broken+"\n"+prod))
		require.ErrorContains(t, err, "line 1", broken)
	}
}
