package health_test

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/admin/health"
	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

func statuses(report protocol.Health) map[string]protocol.CheckStatus {
	byCode := map[string]protocol.CheckStatus{}
	for _, c := range report.Checks {
		byCode[c.Code] = c.Status
	}
	return byCode
}

func TestAHealthySiteOnEachEngine(t *testing.T) {
	for _, engine := range []string{"postgres", "mysql", "sqlite"} {
		t.Run(engine, func(t *testing.T) {
			s := newSite(t, engine)
			connector := s.start()
			report := health.Run(t.Context(), health.Subject{Config: s.cfg})
			require.True(t, report.Healthy, report)
			require.Equal(t, protocol.CheckWarning, statuses(report)["browser.seen"])

			code, err := connector.Auth.NewCode(t.Context(), access.Grant{User: "support"})
			require.NoError(t, err)
			_, err = connector.Auth.Pair(t.Context(), protocol.PairRequest{Code: code})
			require.NoError(t, err)
			report = health.Run(t.Context(), health.Subject{Config: s.cfg})
			for _, c := range report.Checks {
				require.Equal(t, protocol.CheckOK, c.Status, c)
			}
			for _, code := range []string{"service.version", "store.write", "browser.seen", "database.read", "database.privileges", "model.reply", "model.window"} {
				require.Contains(t, statuses(report), code)
			}
		})
	}
}

func TestAnOpenColumnThatIsNotThereIsAWarning(t *testing.T) {
	s := newSite(t, "sqlite")
	s.db.MustExec("CREATE TABLE parcels (status text)")
	for column, want := range map[string]protocol.CheckStatus{"parcels.status": protocol.CheckOK, "parcels.state": protocol.CheckWarning, "parcel.status": protocol.CheckWarning} {
		s.edit(func(e *config.Environment) { e.OpenColumns = []string{column} })
		require.Equal(t, want, statuses(health.Run(t.Context(), health.Subject{Config: s.cfg}))["database.open_columns"], column)
	}
}

func TestItNeverCreatesTheStore(t *testing.T) {
	for _, arrange := range []func(*site){(*site).stop, func(s *site) { s.impersonate(`{"service":"reckon","version":"0.0.1"}`) }} {
		s := newSite(t, "sqlite")
		arrange(s)
		report := health.Run(t.Context(), health.Subject{Config: s.cfg})
		require.Equal(t, protocol.CheckSkipped, statuses(report)["browser.seen"])
		files, err := filepath.Glob(filepath.Join(filepath.Dir(s.cfg.Path), "*"))
		require.NoError(t, err)
		require.Equal(t, []string{s.cfg.Path}, files)
	}
}

func TestThePanelSeesOnlyItsEnvironmentsAndNoAddress(t *testing.T) {
	s := newSite(t, "postgres")
	s.start()
	address, dir := parse(t, s.cfg.Environments["prod"].Connection), filepath.Dir(s.cfg.Path)
	s.editURL(func(u *url.URL) { u.User = url.UserPassword(u.User.Username(), "hunter2") })
	s.cfg.Environments["file"] = config.Environment{Name: "file", Connection: "sqlite:gone.db", Dir: dir}
	s.cfg.Environments["tls"] = config.Environment{Name: "tls", Connection: "postgres://reader@" + address.Host, CAFile: s.file("ca.pem", "")}
	s.cfg.Environments["payroll"] = config.Environment{Name: "payroll", Connection: s.db.URL}

	records, err := store.Open(t.Context(), s.cfg)
	require.NoError(t, err)
	defer records.Close()

	report := health.Run(t.Context(), health.Subject{Config: s.cfg, Environments: []string{"prod", "file", "tls"}, OwnStore: records.Check})

	require.Equal(t, protocol.CheckOK, statuses(report)["store.write"])
	require.Equal(t, protocol.CheckFailed, statuses(report)["database.tls"])
	require.Contains(t, fmt.Sprint(report), "rejected the login")
	for _, private := range []string{"payroll", dir, "gone.db", address.Host, address.User.Username(), address.Path[1:], "hunter2"} {
		require.NotContains(t, fmt.Sprint(report), private)
	}
}

func TestPrint(t *testing.T) {
	var text strings.Builder
	health.Print(&text, protocol.Health{Checks: []protocol.Check{
		{Code: "config.file", Status: protocol.CheckOK, Detail: "1 environment"},
		{Code: "database.tcp", Target: "prod", Status: protocol.CheckFailed, Detail: "refused\x1b[2J", Remedy: "Start it.", DurationMS: 3},
		{Code: "database.read", Target: "prod", Status: protocol.CheckSkipped, Detail: "needs database.tcp"},
	}}, false)
	require.Equal(t, `ok    config.file         1 environment (0 ms)
FAIL  prod database.tcp   refused [2J (3 ms)
      Start it.
skip  prod database.read  needs database.tcp
`, text.String())
}
