// Package config reads and checks reckon.toml.
package config

import (
	"net/http"
	"time"

	"reckon/protocol"
)

// Config is a checked configuration: defaults filled in, ${NAME} expanded and paths absolute.
type Config struct {
	// Path is the file that it was read from.
	Path string
	// EnvFile holds the secrets. It is empty when there is none.
	EnvFile string
	// Files has a digest of each file that only a reload would read again, by path.
	Files   map[string]string
	Listen  string
	TLSCert string
	TLSKey  string
	// Hosts are the names by which browsers reach the connector, besides
	// loopback and the names in its certificate.
	Hosts []string
	// PublicURL is the origin at which people reach the connector, or empty if it is not known.
	PublicURL string
	// ExtensionIDs are admitted as origins, besides the built-in extension's id.
	ExtensionIDs []string
	DataDir      string
	// Store is a PostgreSQL connection string, or empty for SQLite in DataDir.
	Store string
	// Proxy and CAFile apply to requests to the model or hosted agent.
	Proxy  string
	CAFile string
	// Agent is nil when there is no model.
	Agent        *Agent
	Browser      Browser
	Limits       Limits
	Retention    Retention
	Environments map[string]Environment
	// Mail is nil when schedules send none. Webhooks are by name.
	Mail     *Mail
	Webhooks map[string]Webhook
	Pairing  Pairing
	// SSO is nil when nobody signs in.
	SSO *SSO
}

// Agent is a provider called from this process, or (with URL) a hosted agent.
type Agent struct {
	Provider string
	Model    string
	BaseURL  string
	APIKey   string
	// API is "responses" or "chat", for the provider openai. Empty leaves it to the address.
	API string
	// Headers go with every request. Any of their values may be a secret.
	Headers http.Header
	// Context is the most bytes of transcript to send; older turns become stubs.
	Context int64
	URL     string
	Token   string
}

// DefaultContext is about 100,000 tokens, which hosted models hold with room to spare.
const DefaultContext = 400_000

// Limits bound each step and turn.
type Limits struct {
	Dataset int64
	RunJS   time.Duration
	Query   time.Duration
	Release int64
	// Steps is the most that one turn may run.
	Steps int
	// Queries is the most that run at once on one database.
	Queries int
	// Tokens is the most that one user's day may take of the model, in and out. Zero is no limit.
	Tokens int
}

// DefaultLimits apply where the file sets none.
var DefaultLimits = Limits{
	Dataset: 5_000_000,
	RunJS:   5 * time.Second,
	Query:   30 * time.Second,
	Release: 128_000,
	Steps:   40,
	Queries: 4,
}

// Retention is how long records are kept. Zero keeps them for ever.
type Retention struct {
	Conversations time.Duration
	Audit         time.Duration
}

// Environment is one database, or with a Resolver a catalog of them.
type Environment struct {
	Name string
	// Connection is the string as written. Paths in it are relative to Dir.
	Connection string
	Dir        string
	// CAFile verifies the database's certificate, when the string names none.
	CAFile string
	// SSLMode applies to a string that says nothing of TLS, a tenant's included.
	SSLMode string
	// SSH and PasswordCommand are nil unless set.
	SSH             *SSH
	PasswordCommand []string
	Privacy         protocol.Privacy
	Timezone        *time.Location
	Currency        string
	// Locale is empty for the default.
	Locale   string
	Calendar protocol.Calendar
	Notes    string
	// Code is a folder of a git checkout that the agent may read, or empty.
	Code string
	// OpenColumns are each table.column. Their distinct values go to the agent at any level of Privacy.
	OpenColumns    []string
	PrivateColumns PrivateColumns
	Export         bool
	// Resolver is the script's path. ResolveKey is set whenever it is.
	Resolver   string
	ResolveKey string
	// Tenants is the path of a script that returns every key, if the catalog has one.
	Tenants string
	// SharedSchemas are all that a query may name beside the tenant's own schema. If nil, a single database has no such limit.
	SharedSchemas []string
}
