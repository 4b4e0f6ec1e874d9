package access

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// company has a support group, and no provider to reach: its sign-ins go straight to the store.
type company struct {
	*testing.T
	*Service
	cfg config.Config
}

func newCompany(t *testing.T) *company {
	c := &company{T: t, cfg: config.Config{DataDir: t.TempDir(), Environments: catalogs, SSO: &config.SSO{
		Issuer: "https://login.test", Lifetime: time.Hour, Unattended: time.Hour,
		Groups: []config.Group{{Name: "support", Environments: []string{"live"}, Keys: []string{"eu-*"}}},
	}}}
	records, err := store.Open(t.Context(), &c.cfg)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, records.Close()) })
	c.Service = New(records, &c.cfg)
	return c
}

// with reloads a changed copy of the first config.
func (c *company) with(change func(*config.Config)) {
	next := c.cfg
	next.SSO = new(*c.cfg.SSO)
	change(&next)
	c.Reconfigure(&next)
}

func (c *company) signIn(groups ...string) (token string, _ error) {
	token = newToken()
	_, err := c.store.SignIn(c.Context(), store.SignIn{
		Account: store.Account{Issuer: c.cfg.SSO.Issuer, Subject: "1"}, Name: "u", Verified: true, Groups: groups,
		Nonce: newToken(), Expires: time.Now(), TokenHash: hash(token),
	})
	return token, err
}

func (c *company) pair(grant Grant) string {
	code, err := c.NewCode(c.Context(), grant)
	require.NoError(c, err)
	paired, err := c.Pair(c.Context(), protocol.PairRequest{Code: code})
	require.NoError(c, err)
	return paired.Token
}

func (c *company) requireRefused(want string) func(Identity, error) {
	return func(_ Identity, err error) {
		c.Helper()
		var problem *protocol.Problem
		require.ErrorAs(c, err, &problem)
		require.Equal(c, protocol.ProblemUnauthorized, problem.Code)
		require.Contains(c, problem.Message, want)
	}
}

func TestASignInLastsAsTheConfigSays(t *testing.T) {
	c, ctx := newCompany(t), t.Context()
	c.requireRefused("no access")(c.Standing(ctx, "u"))
	token, err := c.signIn("support")
	require.NoError(t, err)
	admitted, err := c.Identify(ctx, token)
	require.NoError(t, err)

	c.with(func(cfg *config.Config) { cfg.SSO.Lifetime = time.Nanosecond })
	c.requireRefused("expired")(c.Identify(ctx, token))
	_, err = admitted.Recheck(ctx)
	require.NoError(t, err, "a request that was admitted may finish")
	standing, err := c.Standing(ctx, "u")
	require.NoError(t, err, "a schedule outlasts the token")
	require.Equal(t, []string{"eu-*"}, standing.KeysIn(catalogs["live"]))
	colleagues, err := Colleagues(ctx, c.store, c.policy().Config)
	require.NoError(t, err)
	require.Equal(t, []Grant{standing.Grant}, colleagues)

	c.with(func(cfg *config.Config) { cfg.SSO.Lifetime = -expiryGrace })
	c.requireRefused("expired")(admitted.Recheck(ctx))
	c.with(func(cfg *config.Config) { cfg.SSO.Lifetime, cfg.SSO.Unattended = time.Nanosecond, time.Nanosecond })
	c.requireRefused("has not signed in since")(standing.Recheck(ctx))

	for want, change := range map[string]func(*config.Config){
		"None of your groups": func(cfg *config.Config) {
			cfg.SSO.Groups = []config.Group{{Name: "sales", Environments: []string{"live"}}}
		},
		"any more":   func(cfg *config.Config) { cfg.SSO.Issuer = "https://another.test" },
		"turned off": func(cfg *config.Config) { cfg.SSO = nil },
	} {
		c.with(change)
		c.requireRefused(want)(admitted.Recheck(ctx))
		c.requireRefused("no access")(standing.Recheck(ctx))
	}

	c.with(func(*config.Config) {})
	_, err = c.signIn()
	require.ErrorIs(t, err, store.ErrNoGroup)
	c.requireRefused("None of your groups")(c.Identify(ctx, token))
	c.requireRefused("no access")(c.Standing(ctx, "u"))
}

func TestPairingsCanExpireOrBeTurnedOff(t *testing.T) {
	c, ctx := newCompany(t), t.Context()
	token := c.pair(Grant{User: "u"})
	code, err := c.NewCode(ctx, Grant{User: "u"})
	require.NoError(t, err)
	c.with(func(cfg *config.Config) { cfg.Pairing.Lifetime = time.Hour })
	_, err = c.Identify(ctx, token)
	require.NoError(t, err)

	for want, pairing := range map[string]config.Pairing{"expired": {Lifetime: time.Nanosecond}, "turned off": {Off: true}} {
		c.with(func(cfg *config.Config) { cfg.Pairing = pairing })
		c.requireRefused(want)(c.Identify(ctx, token))
		c.requireRefused("no access")(c.Standing(ctx, "u"))
	}
	c.with(func(cfg *config.Config) { cfg.Pairing.Off = true })
	_, err = c.Pair(ctx, protocol.PairRequest{Code: code})
	require.ErrorContains(t, err, "turned off")
}

func TestAPairingEndsAfterNinetyIdleDays(t *testing.T) {
	c, ctx := newCompany(t), t.Context()
	token := c.pair(Grant{User: "u"})
	file := sqlx.MustOpen("sqlite", filepath.Join(c.cfg.DataDir, store.FileName))
	defer file.Close()
	lastUsed := func(daysAgo int) {
		file.MustExec("UPDATE browsers SET paired_at = ?, last_seen_at = ?",
			time.Now().AddDate(-3, 0, 0).UnixMicro(), time.Now().AddDate(0, 0, -daysAgo).UnixMicro())
	}
	lastUsed(89)
	_, err := c.Identify(ctx, token)
	require.NoError(t, err)
	browsers, err := c.store.Browsers(ctx)
	require.NoError(t, err)
	require.WithinDuration(t, time.Now().UTC().AddDate(0, 0, 90), Expiry(&c.cfg, browsers[0]), time.Hour, "each use starts the count again")

	lastUsed(91)
	for range 2 {
		c.requireRefused(`add lifetime = "3650d" under [pairing]`)(c.Identify(ctx, token))
		c.requireRefused(`add lifetime = "3650d" under [pairing]`)(c.Standing(ctx, "u"))
	}
	c.with(func(cfg *config.Config) { cfg.Pairing.Lifetime = 3650 * 24 * time.Hour })
	_, err = c.Identify(ctx, token)
	require.NoError(t, err)
}

func TestTheCommandLineHasAStandingOnceEnrolled(t *testing.T) {
	c, ctx := newCompany(t), t.Context()
	paired, err := c.Identify(ctx, c.pair(Grant{User: "Root", Environments: []string{"live"}}))
	require.NoError(t, err)
	require.NoError(t, c.Enrol(ctx, paired))
	require.NoError(t, c.Unpair(ctx, paired))
	c.requireRefused("no access")(c.Standing(ctx, "Root"))

	operator, err := c.Operator(ctx, "root")
	require.NoError(t, err)
	require.NoError(t, c.Enrol(ctx, operator))
	standing, err := c.Standing(ctx, "Root")
	require.NoError(t, err)
	require.True(t, standing.MayUseKey(catalogs["archive"], "us-1"))

	require.NoError(t, c.store.SetScope(ctx, "root", func(scope *store.Scope) { scope.Environments = []string{"live"} }))
	require.NoError(t, c.Enrol(ctx, operator))
	standing, err = standing.Recheck(ctx)
	require.NoError(t, err)
	require.False(t, standing.MayUse("archive"))
	_, err = c.store.RevokeUser(ctx, "root")
	require.NoError(t, err)
	c.requireRefused("revoked")(standing.Recheck(ctx))
}

func TestALentTokenEndsAndCannotUnpairItsLender(t *testing.T) {
	c, ctx := newCompany(t), t.Context()
	lender, err := c.Identify(ctx, c.pair(Grant{User: "u"}))
	require.NoError(t, err)
	token, end := c.Lend(lender)
	borrower, err := c.Identify(ctx, token)
	require.NoError(t, err)
	require.Equal(t, lender.Grant, borrower.Grant)
	require.ErrorIs(t, c.Unpair(ctx, borrower), store.ErrNotFound)
	end()
	c.requireRefused("not paired")(c.Identify(ctx, token))
}

func TestSignInsThatCannotStartSaySo(t *testing.T) {
	c, ctx := newCompany(t), t.Context()
	_, err := c.StartSignIn(ctx, protocol.SignInStart{Redirect: "r", State: "s", Challenge: "short"})
	require.ErrorContains(t, err, "PKCE")
	c.with(func(cfg *config.Config) { cfg.SSO = nil })
	_, err = c.FinishSignIn(ctx, AnyDoor, protocol.SignInFinish{})
	require.ErrorContains(t, err, "has no sign-in")
	require.Equal(t, protocol.WaysIn{Codes: true}, c.WaysIn())
}
