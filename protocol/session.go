package protocol

// PairRequest is the body of POST /v1/pair, the one route that needs no token.
type PairRequest struct {
	Code string `json:"code"`
	// Browser is a label for `reckon users list`, such as "Chrome on macOS".
	Browser string `json:"browser,omitempty"`
}

// PairResponse holds the bearer token. The connector keeps only its hash.
type PairResponse struct {
	Token string `json:"token"`
	User  string `json:"user"`
}

// Session answers GET /v1/session: who is paired, and what they may use.
// DELETE /v1/session ends the pairing.
type Session struct {
	Protocol     int           `json:"protocol"`
	Version      string        `json:"version"`
	User         string        `json:"user"`
	Environments []Environment `json:"environments"`
	// Model names what answers questions. It is empty when there is no agent.
	Model   string   `json:"model,omitempty"`
	Example *Example `json:"example,omitempty"`
	// Unread are the IDs of up to 50 investigations that colleagues have shared with the user, who has not opened them.
	Unread []string `json:"unread,omitempty"`
	// DatasetBytes is limits.dataset, to which the browser holds a file's rows.
	DatasetBytes int64 `json:"dataset_bytes,omitempty"`
	// Features name the groups of routes that this connector has, for scripts.
	Features []string `json:"features"`
}

// Privacy is how much of an environment's data the agent may read.
type Privacy string

// The privacy levels, from most open to most closed.
const (
	PrivacyRows      Privacy = "rows"
	PrivacySummaries Privacy = "summaries"
	PrivacySealed    Privacy = "sealed"
)

// Environment is a database, or a catalog of them, as one pairing sees it.
type Environment struct {
	Name     string   `json:"name"`
	Privacy  Privacy  `json:"privacy"`
	Timezone string   `json:"timezone"`
	Calendar Calendar `json:"calendar,omitzero"`
	// OpenColumns have their distinct values sent to the agent, whatever the Privacy.
	OpenColumns []string `json:"open_columns,omitempty"`
	// PrivateColumns are names, where * is any text, whose cells the agent is not given.
	// @personal and @secret stand for the names that usually hold such cells.
	PrivateColumns []string `json:"private_columns,omitempty"`
	// Code says that the agent may read the application's source, unless an investigation is sealed.
	Code bool `json:"code,omitempty"`
	// Export says whether rows may be downloaded.
	Export bool `json:"export"`
	// Catalog environments take a tenant key that matches one of Keys, where * is any text.
	Catalog    bool     `json:"catalog"`
	DefaultKey string   `json:"default_key,omitempty"`
	Keys       []string `json:"keys,omitempty"`
	// ListsTenants says that its keys can be listed, so that the key may be EveryTenant.
	ListsTenants bool `json:"lists_tenants,omitempty"`
	// Curator says that this pairing curates it, and Feedback counts the answers that wait for them there.
	Curator  bool `json:"curator,omitempty"`
	Feedback int  `json:"feedback,omitempty"`
}

// Example is the demo's worked example: a question, and the typed steps that answer it.
type Example struct {
	Question string   `json:"question"`
	Steps    []string `json:"steps"`
}
