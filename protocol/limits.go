package protocol

// Limits that both sides enforce. Sizes are bytes of UTF-8.
const (
	// MaxBodyBytes bounds any request to the connector.
	MaxBodyBytes = 1000000
	// MaxBodyDepth bounds the nesting of a request's JSON.
	MaxBodyDepth = 100
	// MaxMessageBytes bounds a question or a typed step.
	MaxMessageBytes = 100000
	// MaxSourceBytes bounds one query or snippet.
	MaxSourceBytes = 64000
	// MaxTitleLength bounds a title, in characters.
	MaxTitleLength = 200
	// MaxDatasetBytes is the highest that limits.dataset may be set.
	MaxDatasetBytes = 256000000
	// MaxValueDepth bounds the nesting of a JSON cell or a snippet's value.
	MaxValueDepth = 64
	// MaxPartBytes is the most of a snippet's value that the agent may read.
	// The extension describes anything larger and does not send it.
	MaxPartBytes = 4000
	// MaxParts bounds the top-level keys, and the log lines, in a SnippetResult.
	MaxParts = 100
	// MaxSampleRows is how many rows a summary shows.
	MaxSampleRows = 5
	// MaxDirectRows and MaxDirectBytes bound a result that is read without a dataset.
	MaxDirectRows  = 200
	MaxDirectBytes = 32000
)
