package openai

import (
	"regexp"

	"reckon/connector/internal/agent/upstream"
)

// quirk is a set of ways in which a server needs its requests changed. Its refusals say which.
type quirk uint32

const (
	noReasoningWithTools quirk = 1 << iota
	noStreamOptions
	noUserAfterTool
	reasoningRequired
	reasoningRefused
)

var refusals = []struct {
	quirk quirk
	words *regexp.Regexp
}{
	// OpenAI's newer models: github.com/openai/openai-openapi/issues/541.
	{noReasoningWithTools, regexp.MustCompile(`reasoning_effort to 'none'`)},
	// Servers from before that field, which call it an unknown parameter.
	{noStreamOptions, regexp.MustCompile(`stream_options`)},
	// Mistral's API, and its models' chat templates.
	{noUserAfterTool, regexp.MustCompile(`role 'user' after role 'tool'|roles must alternate`)},
	// DeepSeek and Kimi.
	{reasoningRequired, regexp.MustCompile(`(?i)reasoning_content.{0,40}(passed back|missing)|missing .?reasoning_content`)},
	// Groq and Cerebras: github.com/janhq/jan/issues/8136.
	{reasoningRefused, regexp.MustCompile(`(?i)\breasoning(_content)?\b.{0,40}(unsupported|not permitted)`)},
}

func (q quirk) has(other quirk) bool { return q&other != 0 }

// lessonOf returns the quirk that err shows and q lacks, or 0.
func (q quirk) lessonOf(err error) quirk {
	for _, refusal := range refusals {
		if !q.has(refusal.quirk) && upstream.Rejected(err, refusal.words) {
			return refusal.quirk
		}
	}
	return 0
}
