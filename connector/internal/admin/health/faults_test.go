package health_test

import (
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/admin/health"
	"reckon/connector/internal/agent/modeltest"
	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// Each fault gives one complaint, written "status code: words of its detail / words of its remedy".
var faults = map[string]func(*site){
	"fail service.running: not running / reckon service start": (*site).stop,
	"fail service.port: another program / change listen":       func(s *site) { s.impersonate("<h1>It works</h1>") },
	"fail service.version: 0.0.1 / Restart":                    func(s *site) { s.impersonate(`{"service":"reckon","version":"0.0.1"}`) },
	"fail service.certificate: expired / Renew":                func(s *site) { s.serveTLS(-time.Hour) },
	"warn service.certificate: expires on / Renew":             func(s *site) { s.serveTLS(time.Hour) },
	"warn service.config: has changed / reckon reload": func(s *site) {
		s.start()
		edited := *s.cfg
		edited.Files = map[string]string{s.cfg.Path: "another digest"}
		s.cfg = &edited
	},
	"warn service.config: cannot be asked / service's account": func(s *site) {
		s.start()
		ways, _ := filepath.Glob(filepath.Join(s.cfg.DataDir, "control-*"))
		require.NoError(s, os.Remove(ways[0]))
	},
	"warn config.secrets: every user / chmod": func(s *site) {
		s.cfg.EnvFile = s.file("reckon.env", "A=hunter2")
		require.NoError(s, os.Chmod(s.cfg.EnvFile, 0o644))
	},

	"fail mail.login: turned off: 535 5.7.139 Authentication unsuccessful, basic / Set mail.oauth": func(s *site) {
		s.mailRejects("535 5.7.139 Authentication unsuccessful, basic authentication is disabled.")
	},

	"fail store.files: cannot be written / account owns": func(s *site) { s.stop(); s.cfg.DataDir = s.file("data", "") },
	"fail store.files: damaged / backup": func(s *site) {
		s.stop()
		s.cfg.DataDir = filepath.Dir(s.file(store.FileName, strings.Repeat("not a database", 100)))
	},
	"fail store.files: locked / holds the lock": func(s *site) {
		s.stop()
		require.NoError(s, store.Upgrade(s.Context(), s.cfg))
		s.tamperWithStore("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; CREATE TABLE held (n)")
	},
	"fail store.write: not ready / Free space": func(s *site) {
		s.start()
		// SQLite reports a table that is out of row ids as it does a full disk.
		s.tamperWithStore(`CREATE TABLE spent (id INTEGER PRIMARY KEY AUTOINCREMENT); INSERT INTO spent VALUES (9223372036854775807);
			CREATE TRIGGER full BEFORE UPDATE ON write_check BEGIN INSERT INTO spent VALUES (NULL); END`)
	},
	"fail store.write: failed unexpectedly / log": func(s *site) {
		s.start()
		s.tamperWithStore("CREATE TRIGGER odd BEFORE UPDATE ON write_check BEGIN SELECT raise(ABORT, 'odd'); END")
	},
	"fail store.tcp: cannot be reached / Start the database": func(s *site) {
		s.stop()
		s.cfg.Store = "postgres://reckon:hunter2@" + deadAddress(s.T) + "/reckon"
	},

	"fail database.address: cannot be read / Correct": func(s *site) {
		s.edit(func(env *config.Environment) { env.Connection = "oracle://reader:hunter2@db/shop" })
	},
	// No resolver sends a query for a label this long.
	"fail database.dns: not found / spelling": func(s *site) { s.editURL(func(u *url.URL) { u.Host = strings.Repeat("x", 70) }) },
	"fail database.tcp: cannot be reached / Start the database": func(s *site) {
		s.editURL(func(u *url.URL) { u.Host = deadAddress(s.T) })
	},
	"fail database.tls: certificate / sslmode=verify-ca": func(s *site) {
		s.editURL(func(u *url.URL) { u.Host, u.RawQuery = s.misnamedPostgres(), "sslmode=verify-full" })
	},
	"fail database.login: rejected the login / password": func(s *site) {
		s.editURL(func(u *url.URL) { u.User = url.UserPassword(u.User.Username(), "hunter2") })
	},
	"fail database.login: does not exist / its name": func(s *site) { s.editURL(func(u *url.URL) { u.Path = "/absent" }) },
	"fail database.login: answer / overloaded": func(s *site) {
		s.editURL(func(u *url.URL) { u.Host = listen(s.T).Addr().String() })
	},
	"warn database.read: no tables / grant": func(s *site) { s.db.MustExec("DROP TABLE orders") },
	"warn database.privileges: more than read / SELECT-only": func(s *site) {
		s.db.MustExec("GRANT DELETE ON orders TO PUBLIC")
	},
	"warn database.row_security: row_security_active on orders / CREATE POLICY": func(s *site) {
		s.db.MustExec("INSERT INTO orders (id) VALUES (77); ALTER TABLE orders ENABLE ROW LEVEL SECURITY; CREATE POLICY one ON orders USING (id = 77)")
	},
	"fail database.row_security: row_security_active on orders / revoke its SELECT": func(s *site) {
		s.db.MustExec("ALTER TABLE orders ENABLE ROW LEVEL SECURITY")
	},
	"warn database.timezone: UTC and the environment's is Asia/Tokyo / Set the environment's timezone": func(s *site) {
		tokyo, err := time.LoadLocation("Asia/Tokyo")
		require.NoError(s, err)
		s.edit(func(env *config.Environment) { env.Timezone = tokyo })
	},
	"warn database.timezone: string sets the time zone / remove it": func(s *site) {
		s.editURL(func(u *url.URL) { u.RawQuery += "&TimeZone=Asia/Tokyo" })
	},

	"fail ssh.files: passphrase / ssh-keygen": func(s *site) {
		bastion := s.useBastion()
		bastion.KeyFile = bastion.NewKey("locked", "ed25519", "hunter2")
	},
	"fail ssh.connect: cannot be reached / ssh.host":                   func(s *site) { s.useBastion().Address = deadAddress(s.T) },
	"fail ssh.host_key: SHA256: / ssh-keyscan":                         func(s *site) { s.useBastion().KnownHosts = s.file("known_hosts", "") },
	"fail ssh.host_key: another machine / only if the key has changed": func(s *site) { s.useBastion().Trust("id") },
	"fail ssh.login: rejected the login / authorized_keys": func(s *site) {
		bastion := s.useBastion()
		bastion.KeyFile = bastion.NewKey("stranger", "ed25519", "")
	},
	"fail database.tcp: does not allow forwarding / PermitOpen": func(s *site) { s.useBastion().Authorize("restrict") },
	"fail database.tcp: bastion cannot reach / as seen from the bastion": func(s *site) {
		s.useBastion()
		s.editURL(func(u *url.URL) { u.Host = deadAddress(s.T) })
	},
	"fail password.command: exit status 3 / service's account": func(s *site) { s.usePasswordCommand("echo hunter2; echo hunter2 >&2; exit 3") },

	"fail resolver.run: nowhere / reckon resolve prod": func(s *site) { s.resolveWith("return nowhere") },
	"fail catalog.tcp: cannot be reached / Start": func(s *site) {
		s.resolveWith("return ''")
		s.editURL(func(u *url.URL) { u.Host = deadAddress(s.T) })
	},
	"fail database.tcp: cannot be reached / correct the host": func(s *site) {
		s.resolveWith(fmt.Sprintf("return 'postgres://tenant:hunter2@%s/' + resolveKey", deadAddress(s.T)))
	},

	"fail model.reply: key / Check the key":              func(s *site) { s.cfg.Agent.APIKey = "hunter2" },
	"fail model.reply: could not be reached / base_url":  func(s *site) { s.cfg.Agent.BaseURL = "http://" + deadAddress(s.T) },
	"fail model.proxy: cannot be reached / remove proxy": func(s *site) { s.cfg.Proxy = "http://it:hunter2@" + deadAddress(s.T) },
	"fail model.reply: cannot be trusted / ca_file": func(s *site) {
		server := httptest.NewTLSServer(s.model)
		s.Cleanup(server.Close)
		s.cfg.Agent.BaseURL = server.URL + "/v1"
	},
	"fail model.reply: rejected the request / supports tool calls": func(s *site) { s.modelRejects("gemma does not support tools") },
	"fail model.reply: declined even a test / Loosen the filter":   func(s *site) { s.modelRejects("content_filter") },
	"fail model.reply: does not fit / Raise the server's context":  func(s *site) { s.modelRejects("prompt is too long") },
	"fail model.reply: gate [hidden] is closed / Check that the key": func(s *site) {
		s.cfg.Agent.Headers = http.Header{"X-Gate": {"hunter2"}}
		s.model.Script(modeltest.Fail(http.StatusForbidden, "gate hunter2 is closed"))
	},
	"fail model.window: read only 4,096 tokens / OLLAMA_CONTEXT_LENGTH": func(s *site) { s.model.Handle(modeltest.Ollama(4096, "OK")) },
	"fail model.window: does not fit / Raise the server's context": func(s *site) {
		s.model.Script(modeltest.Say("OK"), modeltest.Fail(http.StatusBadRequest, "the request exceeds the available context size"))
	},
	"fail model.ca_file: no PEM certificate / PEM": func(s *site) { s.stop(); s.cfg.CAFile = s.file("ca.pem", "hunter2") },
}

func TestEachFaultHasOneRootCauseAndARemedy(t *testing.T) {
	for want, inject := range faults {
		t.Run(want, func(t *testing.T) {
			s := newSite(t, "postgres")
			inject(s)
			s.start()

			report := health.Run(t.Context(), health.Subject{Config: s.cfg})

			var complaints []protocol.Check
			for _, c := range report.Checks {
				if c.Remedy != "" && c.Code != "browser.seen" {
					complaints = append(complaints, c)
				}
			}
			require.Len(t, complaints, 1)
			verdict, words, _ := strings.Cut(want, ": ")
			detail, remedy, _ := strings.Cut(words, " / ")
			require.Equal(t, verdict, string(complaints[0].Status)+" "+complaints[0].Code)
			require.Contains(t, complaints[0].Detail, detail)
			require.Contains(t, complaints[0].Remedy, remedy)
			require.NotRegexp(t, "investigation|question", complaints[0].Remedy, "its reader has asked nothing")
			require.Equal(t, complaints[0].Status == protocol.CheckWarning, report.Healthy)
			for _, secret := range s.secrets {
				require.NotContains(t, fmt.Sprint(report), secret)
			}
		})
	}
}

// tamperWithStore runs SQL as another program would, which stays connected until the test ends.
func (s *site) tamperWithStore(sql string) {
	require.NoError(s, os.MkdirAll(s.cfg.DataDir, 0o700))
	records := sqlx.MustOpen("sqlite", filepath.Join(s.cfg.DataDir, store.FileName)+"?_pragma=busy_timeout(10000)")
	s.Cleanup(func() { records.Close() })
	records.MustExec(sql)
}

func (s *site) modelRejects(message string) {
	s.model.Handle(func(modeltest.Request) modeltest.Reply { return modeltest.Fail(http.StatusBadRequest, message) })
}

// mailRejects has a mail server give that reply to the login, and to all that follows.
func (s *site) mailRejects(reply string) {
	listener := listen(s.T)
	s.cfg.Mail = &config.Mail{URL: parse(s.T, "smtp://reckon:hunter2@"+listener.Addr().String())}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			fmt.Fprint(conn, "220 ready\r\n250-hello\r\n250 AUTH LOGIN XOAUTH2\r\n", strings.Repeat(reply+"\r\n", 3))
			s.Cleanup(func() { conn.Close() })
		}
	}()
}

// impersonate answers every request on the connector's port with one page.
func (s *site) impersonate(page string) {
	s.down = true
	go func() {
		_ = http.Serve(s.listener, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, page) }))
	}()
}

// misnamedPostgres agrees to TLS as PostgreSQL does, and then shows another host's certificate.
func (s *site) misnamedPostgres() string {
	path := s.certificate(time.Hour)
	pair, err := tls.LoadX509KeyPair(path, path)
	require.NoError(s, err)
	listener := listen(s.T)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			if _, err := io.CopyN(io.Discard, conn, 8); err == nil {
				fmt.Fprint(conn, "S")
				_ = tls.Server(conn, &tls.Config{Certificates: []tls.Certificate{pair}}).Handshake()
			}
			conn.Close()
		}
	}()
	return listener.Addr().String()
}
