package config

import (
	"cmp"
	"net"
	"net/url"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files.

	"reckon/protocol"
)

// DefaultListen is where the extension looks first.
const DefaultListen = "127.0.0.1:7411"

var (
	hostPattern        = regexp.MustCompile(`^([\w.-]+|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:]*)$`)
	extensionIDPattern = regexp.MustCompile(`^[a-p]{32}$`)
)

// Load reads and checks the configuration at path or, when that is empty, in the first of the usual places.
func Load(path string) (*Config, error) {
	top, err := open(path)
	if err != nil {
		return nil, err
	}
	cfg := &Config{
		Path:         top.doc.path,
		EnvFile:      top.doc.envFile,
		Files:        top.doc.files,
		Hosts:        top.list("hosts", hostPattern, `a list of names with no scheme or port, such as ["reckon.example.com"]`),
		ExtensionIDs: top.list("extension_ids", extensionIDPattern, "a list of ids as chrome://extensions shows them: 32 letters from a to p"),
		DataDir:      cmp.Or(top.location("data_dir"), filepath.Join(filepath.Dir(top.doc.path), "data")),
		Store:        top.address("store"),
		Browser:      readBrowser(top.section("browser")),
		Limits:       readLimits(top.section("limits")),
		Environments: map[string]Environment{},
	}
	if top.has("store") && !strings.HasPrefix(cfg.Store, "postgres://") && !strings.HasPrefix(cfg.Store, "postgresql://") {
		top.reject("store", "must be a postgres:// URL. Leave it out to use SQLite in data_dir")
	}
	cfg.Listen, cfg.TLSCert, cfg.TLSKey = readListener(top, DefaultListen, false)
	readPublicURL(top, cfg)
	cfg.Proxy, cfg.CAFile = readOutbound(top)
	if agent := top.section("agent"); top.has("agent") {
		cfg.Agent = readAgent(agent)
	}
	cfg.Mail, cfg.Webhooks = readMail(top), readWebhooks(top)
	retention := top.section("retention")
	cfg.Retention = Retention{Conversations: retention.days("conversations"), Audit: retention.days("audit")}
	top.each("environments", `Add [environments.prod] with connection = "postgres://…"`, func(name string, section *table) {
		cfg.Environments[name] = readEnvironment(name, section)
	})
	readPeople(top, cfg)
	if err := top.doc.finish(); err != nil {
		return nil, err
	}
	return cfg, nil
}

func readListener(top *table, fallback string, behindProxy bool) (listen, cert, key string) {
	listen, cert, key = cmp.Or(top.text("listen"), fallback), top.file("tls_cert"), top.file("tls_key")
	host, port, err := net.SplitHostPort(listen)
	_, portErr := strconv.ParseUint(port, 10, 16)
	switch {
	case err != nil || portErr != nil:
		top.reject("listen", "must be an address and a port, such as %q", fallback)
	case top.has("tls_cert") || top.has("tls_key"):
		top.require("tls_cert", "TLS needs both tls_cert and tls_key")
		top.require("tls_key", "TLS needs both tls_cert and tls_key")
	case !IsLoopback(host) && !behindProxy:
		top.reject("listen", "can be reached from other machines, so it needs TLS. Set tls_cert and tls_key, or use %q", fallback)
	}
	return listen, cert, key
}

// readPublicURL spells the origin as a browser does, and admits its host.
func readPublicURL(top *table, cfg *Config) {
	public, err := url.Parse(top.url("public_url", "https", "http"))
	if err != nil || public.Host == "" {
		return
	}
	host := strings.TrimSuffix(strings.ToLower(public.Host), map[string]string{"https": ":443", "http": ":80"}[public.Scheme])
	switch {
	case public.User != nil || strings.Trim(public.RequestURI(), "/")+public.Fragment != "":
		top.reject("public_url", `must end after its host and port, as "https://reckon.example.com" does`)
	case public.Scheme == "http" && !IsLoopback(public.Hostname()):
		top.reject("public_url", "must start with https://, unless it is on this machine")
	}
	cfg.PublicURL, cfg.Hosts = public.Scheme+"://"+host, append(cfg.Hosts, public.Hostname())
}

// IsLoopback says whether a host is surely this machine.
func IsLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

func readOutbound(top *table) (proxy, caFile string) {
	return top.url("proxy", "http", "https", "socks5"), top.file("ca_file")
}

func readLimits(t *table) Limits {
	return Limits{
		Dataset: t.size("dataset", DefaultLimits.Dataset, protocol.MaxDatasetBytes),
		RunJS:   t.duration("run_js", DefaultLimits.RunJS, 10*time.Minute),
		Query:   t.duration("query", DefaultLimits.Query, time.Hour),
		Release: t.size("release", DefaultLimits.Release, 100_000_000),
		Steps:   t.count("steps", DefaultLimits.Steps, 1000),
		Queries: t.count("queries", DefaultLimits.Queries, 1000),
		Tokens:  t.count("tokens", 0, 2_000_000_000),
	}
}
