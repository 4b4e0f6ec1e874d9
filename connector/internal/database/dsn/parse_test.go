package dsn_test

import (
	"bytes"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engines"
)

func TestFormsThatPeoplePaste(t *testing.T) {
	postgres := dsn.Target{Engine: "postgres", Host: "db.example", Port: 5432, User: "ann", Password: "pw", Database: "shop", TLS: dsn.TLSPrefer}
	mysql := postgres
	mysql.Engine, mysql.Port = "mysql", 3306
	for want, texts := range map[dsn.Target][]string{
		postgres: {
			"postgres://ann:pw@db.example/shop",
			"  POSTGRESQL://ann:pw@db.example:5432/shop?application_name=a@b&connect_timeout=10\r\n",
			"postgresql+psycopg2://ann:pw@db.example/shop",
			"postgres:///shop?host=db.example&user=ann&password=pw",
			"postgres://ann:pw@db.example/shop?pgbouncer=true&connection_limit=1&",
			"host=db.example user=ann password=pw dbname=shop",
			"host = 'db.example'\n  port = 5432 user=ann password='pw' dbname=shop sslmode=allow",
			"jdbc:postgresql://db.example:5432/shop?user=ann&password=pw&ApplicationName=x",
			"Host=db.example;Database=shop;Username=ann;Password=pw;",
			"Host=db.example:5432; Database = shop; User Name=ann; Password=\"pw\";; Maximum Pool Size=20",
			"User ID=ann;Password=pw;Server=db.example;Port=5432;Initial Catalog=shop;Pooling=true",
			"Driver={PostgreSQL Unicode};Server=db.example;Database=shop;Uid=ann;Pwd={pw}",
			"Engine=postgres;Data Source=db.example;DB=shop;User Id=ann;PSW=pw",
		},
		mysql: {
			"mysql://ann:pw@db.example/shop",
			"mariadb://ann:pw@db.example:3306/shop?charset=utf8mb4",
			"mysql+pymysql://ann:pw@db.example/shop",
			"ann:pw@tcp(db.example:3306)/shop?parseTime=true&loc=Europe%2FLondon&multiStatements=false",
			"mysql://ann:pw@tcp(db.example)/shop",
			"jdbc:mysql://db.example/shop?user=ann&password=pw&serverTimezone=UTC&allowPublicKeyRetrieval=true",
			"jdbc:mariadb://ann:pw@db.example/shop",
			"Server=db.example;Database=shop;Uid=ann;Pwd=pw;",
			"server=db.example;user=ann;password=pw;database=shop;SslMode=Preferred",
			"Host=db.example;Port=3306;Database=shop;Username=ann;Password=pw",
			"Driver={MySQL ODBC 8.0 Unicode Driver};Server=db.example;Database=shop;User=ann;Password=pw",
		},
		{Engine: "postgres", Host: "::1", Port: 6432, User: "ann", Database: "ann", TLS: dsn.TLSPrefer}: {
			"postgres://ann@[::1]:6432", "host=::1 port=6432 user=ann",
		},
		{Engine: "postgres", Socket: "/run/pg", Port: 5432, User: "ann", Database: "shop", TLS: dsn.TLSDisable}: {
			"postgres://ann@%2Frun%2Fpg/shop", "postgres://ann@localhost/shop?host=/run/pg", "host=/run/pg user=ann dbname=shop",
		},
		{Engine: "mysql", Socket: "/run/my.sock", Port: 3306, User: "ann", TLS: dsn.TLSDisable}: {
			"ann@unix(/run/my.sock)/", "mysql://ann@localhost?socket=/run/my.sock",
		},
		{Engine: "postgres", Host: "h", Port: 5432, User: "ann@azure", Database: "my shop", TLS: dsn.TLSPrefer, SearchPath: "a,b"}: {
			"postgres://ann@azure@h/my%20shop?options=-c%20search_path%3Da,b",
			"jdbc:postgresql://h/my%20shop?user=ann@azure&currentSchema=a,b",
			`host=h user=ann@azure dbname=my\ shop options='-csearch_path=a,b'`,
			"Database=my shop;Host=h;Username=ann@azure;Search Path=a,b",
		},
		{Engine: "trino", Host: "h", Port: 443, User: "ann", Password: "pw", Database: "hive.sales", TLS: dsn.TLSPrefer}: {
			"trino://ann:pw@h/hive/sales", "trino://ann:pw@h:443/Hive/Sales/?source=x", "trino://ann:pw@h/hive.sales",
			"jdbc:trino://h/hive/sales?user=ann&password=pw", "trino://ann:pw@h?catalog=hive&schema=sales", "trino://ann:pw@h/hive?schema=sales",
		},
		{Engine: "trino", Host: "h", Port: 8443, User: "ann", Password: "a.b.c", Bearer: true, Database: "lake.a.b", TLS: dsn.TLSVerifyFull}: {
			"jdbc:trino://h:8443/lake/a.b?user=ann&SSL=true&accessToken=a.b.c", "trino://ann:a.b.c@h:8443/lake/a.b?accessToken&sslmode=verify-full",
		},
		{Engine: "postgres", Host: "h", Port: 443, User: "ann", Database: "ann", TLS: dsn.TLSPrefer}: {"host=h port=443 user=ann"},
		{Engine: "sqlite", Path: "/etc/reckon/my shop.db"}: {
			"sqlite:my shop.db", "sqlite://my shop.db", "sqlite:///etc/reckon/my shop.db", "jdbc:sqlite:./my shop.db", "sqlite3:my shop.db?mode=ro",
		},
	} {
		for _, text := range texts {
			got, err := engines.Parse(text, dsn.Options{Dir: "/etc/reckon", TLS: dsn.TLSPrefer})
			require.NoError(t, err, text)
			// TestEachOptionIsKeptOrListedAsUnused has these.
			got.Application, got.Encoding, got.ConnectTimeout, got.Unused = "", "", 0, ""
			require.Equal(t, want, got, text)
		}
	}
}

func TestEachOptionIsKeptOrListedAsUnused(t *testing.T) {
	for text, want := range map[string]dsn.Target{
		"postgres://u@h/d?options=endpoint%3Dep-1":                                               {Routing: "endpoint=ep-1"},
		"postgres://u@h/d?options=--cluster%3Dc-1%20-cwork_mem%3D1GB":                            {Routing: "--cluster=c-1", Settings: "work_mem=1GB"},
		"postgres://u@h/d?options=-c%20default_transaction_read_only%3Don%20-c%20TimeZone%3DUTC": {OwnZone: "UTC"},
		"postgres://u@h/d?connect_timeout=3&statement_timeout=2min":                              {ConnectTimeout: 3 * time.Second, QueryTimeout: 2 * time.Minute},
		"Host=h;Username=u;Database=d;Command Timeout=5;Application Name=x":                      {QueryTimeout: 5 * time.Second, Application: "x"},
		"postgres://u@h/d?pgbouncer=true&collation=C&client_encoding=LATIN1":                     {Encoding: "LATIN1", Unused: "pgbouncer, collation"},
		"mysql://u@h/d?schema=public&parseTime=true&timezone=local":                              {Unused: "parseTime, search_path"},
		"mysql://u@h/d?enabledTLSProtocols=TLSv1.2,TLSv1.3":                                      {MinTLS: tls.VersionTLS12, MaxTLS: tls.VersionTLS13},
	} {
		got, err := engines.Parse(text, dsn.Options{TLS: dsn.TLSPrefer})
		require.NoError(t, err, text)
		want.Engine, want.Port, want.Host, want.User, want.Database, want.TLS = got.Engine, got.Port, "h", "u", "d", dsn.TLSPrefer
		require.True(t, want == got, text)
	}
}

func TestDefaultEngineAppliesOnlyWhereNoneIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"Host=h;Username=u":                 "mysql",
		"host=h user=u":                     "mysql",
		"Driver={PostgreSQL};Host=h;User=u": "postgres",
		"postgres://u@h":                    "postgres",
	} {
		got, err := engines.Parse(text, dsn.Options{DefaultEngine: "mysql"})
		require.NoError(t, err)
		require.Equal(t, want, got.Engine, text)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		" ":                                                            "empty",
		"shop.db":                                                      "sqlite:FILE",
		"ann:hunter2@/shop":                                            "no known form",
		"jdbc:oracle:thin:ann/hunter2@h":                               "no known form",
		"mongodb+srv://ann:hunter2@h/shop":                             "mongodb:// is not supported",
		"postgres://ann:hunter2@/shop":                                 "no host",
		"ann:hunter2@tcp()/shop":                                       "no host",
		"user=ann password=hunter2":                                    "no host",
		"mysql://ann@h/shop;password=hunter2":                          "put ? before",
		"postgres://h/shop":                                            "no user",
		"postgres://ann:hunter2/shop":                                  "port",
		"postgres://ann:hunter2@h:65536":                               "port",
		"postgres://ann:hunter2@a:1,b:2/shop":                          "several hosts",
		"Host=a b;Username=ann":                                        "not a host name",
		"postgres://ann:hunter2%00x@h":                                 "NUL",
		"postgres://ann:12/hunter2@h/shop":                             "percent-encode",
		"postgres://ann:12?hunter2=x@h/shop":                           "percent-encode",
		"postgres://ann:hunter2%zz@h/shop":                             "percent-encode",
		"postgres://ann:k%zq@7/#? x@h/shop":                            "percent-encode",
		"postgres://ann:hunter2@h?sslmod=x":                            `"sslmod" is not known`,
		"postgres://ann:hunter2@h?sslmode=on":                          "TLS mode",
		"postgres://ann@h?sslcert=a.pem":                               "both sslcert and sslkey",
		"postgres://ann@h?options=-crole%3Dx":                          `"role" is not allowed`,
		"postgres://ann@h?options=-cDateStyle%3Dx":                     "sets it itself",
		"postgres://ann@h?options=hunter2%3Dx":                         "-c name=value",
		"postgres://ann@h?options=-cstandard_conforming_strings%3Doff": "not allowed",
		"postgres://ann@h?gssencmode=require":                          "Kerberos",
		"postgres://ann@[::1]?sslnegotiation=direct":                   "needs sslmode",
		"postgres://ann@h?timezone=Mars/hunter2":                       "IANA",
		"mysql://ann@h?options=endpoint%3Dx":                           `MySQL has no "options"`,
		"mysql://ann@h?collation=a'b":                                  "not a collation",
		"mysql://ann@h?tls-version=SSLv3":                              "TLS version",
		"ann@tcp(h)/shop?multiStatements=true":                         `"multiStatements" is not allowed`,
		"mysql://ann@h?allowAllFiles=1":                                `"allowAllFiles" is not allowed`,
		"mysql://ann@h?sql_mode=ANSI_QUOTES":                           `"sql_mode" is not allowed`,
		"Host=h;Colour=red;Password=hunter2":                           `"Colour" is not known`,
		"Host=h;Username=u;Password=a;hunter2=b":                       "single quotes",
		"Host=h;Username=u;Password=a;hunter2":                         "part 4",
		"host=h user=u password=a hunter2=b":                           "single quotes",
		"host=h user=u password='hunter2":                              "part 3",
		"Server=h;User Id=u;Password=hunter2":                          "Engine=postgres",
		"Driver={SQL Server};Server=h;Uid=u":                           "PostgreSQL, MySQL or Trino",
		"sqlite::memory:":                                              "no SQLite file",
		"sqlite:a.db?_pragma=query_only(0)":                            "no options",
		strings.Repeat("a", dsn.MaxBytes+1):                            "longer than",
	} {
		_, err := engines.Parse(text, dsn.Options{})
		require.ErrorContains(t, err, want, text)
		require.NotContains(t, err.Error(), "hunter2")
	}
}

func TestTLSModes(t *testing.T) {
	for query, want := range map[string]dsn.TLSMode{
		"": dsn.TLSVerifyFull, "sslmode=disable": dsn.TLSDisable, "tls=false": dsn.TLSDisable, "useSSL=false": dsn.TLSDisable,
		"tls=preferred": dsn.TLSPrefer, "sslmode=require": dsn.TLSRequire, "tls=skip-verify": dsn.TLSRequire,
		"useSSL=true": dsn.TLSRequire, "sslmode=prefer&requireSSL=true": dsn.TLSRequire,
		"ssl-mode=VERIFY_CA": dsn.TLSVerifyCA, "sslmode=require&sslrootcert=ca.pem": dsn.TLSVerifyCA,
		"useSSL=true&verifyServerCertificate=true": dsn.TLSVerifyCA, "sslMode=VERIFY_IDENTITY": dsn.TLSVerifyFull,
		"tls=true": dsn.TLSVerifyFull, "ssl=true": dsn.TLSVerifyFull, "ssl-ca=ca.pem": dsn.TLSVerifyFull,
		"sslrootcert=system": dsn.TLSVerifyFull, "sslmode=require&channel_binding=require": dsn.TLSVerifyFull,
		"ssl=true&sslmode=require": dsn.TLSRequire, "sslmode=verify-full&ssl=false": dsn.TLSVerifyFull,
		"sslmode=require&ssl=true": dsn.TLSRequire, "requiressl=1": dsn.TLSRequire, "sslaccept=strict": dsn.TLSVerifyFull,
		"sslmode=require&sslaccept=strict": dsn.TLSVerifyFull, "ssl_verify_cert=true&ssl_verify_identity=true": dsn.TLSVerifyFull,
	} {
		got, err := engines.Parse("mysql://u@h/d?"+query, dsn.Options{})
		require.NoError(t, err, query)
		require.Equal(t, want, got.TLS, query)
	}
}

func TestTheStringsCAFileComesBeforeTheConfigured(t *testing.T) {
	for query, want := range map[string]string{"": "/etc/all.pem", "sslrootcert=own.pem": "/dir/own.pem", "sslrootcert=system": ""} {
		got, err := engines.Parse("postgres://u@h?"+query, dsn.Options{Dir: "/dir", CAFile: "/etc/all.pem"})
		require.NoError(t, err)
		require.Equal(t, want, got.CAFile)
		require.Equal(t, dsn.TLSVerifyFull, got.TLS)
	}
}

func TestATargetNeverPrintsItsPassword(t *testing.T) {
	target, err := engines.Parse("postgres://ann:hunter2@h/shop", dsn.Options{})
	require.NoError(t, err)
	require.Equal(t, "postgres://ann:xxxxx@h:5432/shop?sslmode=verify-full", target.String())

	var printed bytes.Buffer
	fmt.Fprintf(&printed, "%v %+v %#v", target, &target, target)
	slog.New(slog.NewJSONHandler(&printed, nil)).Info("connecting", "target", target)
	require.NoError(t, json.NewEncoder(&printed).Encode(target))
	require.NotContains(t, printed.String(), "hunter2")
}

func TestWhoChoosesTLS(t *testing.T) {
	const assumed = "assumed"
	for _, c := range []struct {
		text    string
		options dsn.Options
		want    dsn.TLSMode
	}{
		{"postgres://u@db.example/d", dsn.Options{}, assumed},
		{"u@tcp(10.0.0.5)/d", dsn.Options{}, assumed},
		{"Host=localhost.example;Username=u;Encrypt=false", dsn.Options{}, assumed},
		{"host=localhost hostaddr=10.0.0.5 user=u", dsn.Options{}, assumed},
		{"host=db.example hostaddr=127.0.0.1 user=u", dsn.Options{}, assumed},
		{"postgres://u@LocalHost/d", dsn.Options{}, dsn.TLSPrefer},
		{"mysql://u@[::1]/d", dsn.Options{}, dsn.TLSPrefer},
		{"mysql://u@h/d", dsn.Options{TLS: dsn.TLSDisable}, dsn.TLSDisable},
		{"mysql://u@h/d", dsn.Options{TLS: dsn.TLSVerifyCA, CAFile: "ca.pem"}, dsn.TLSVerifyCA},
		{"mysql://u@h/d?sslmode=require", dsn.Options{TLS: dsn.TLSDisable}, dsn.TLSRequire},
		{"mysql://u@h/d?ssl-ca=ca.pem", dsn.Options{TLS: dsn.TLSDisable}, dsn.TLSVerifyFull},
		{"mysql://u@h/d?useSSL=true", dsn.Options{TLS: dsn.TLSVerifyFull}, dsn.TLSVerifyFull},
	} {
		got, err := engines.Parse(c.text, c.options)
		require.NoError(t, err, c.text)
		require.Equal(t, c.want == assumed, got.TLSAssumed, c.text)
		if c.want == assumed {
			c.want = dsn.TLSVerifyFull
		}
		require.Equal(t, c.want, got.TLS, c.text)
	}
}
