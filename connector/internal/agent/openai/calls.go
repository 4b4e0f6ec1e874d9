package openai

import (
	"bytes"
	"cmp"
	"encoding/json"
)

// callDelta is a piece of a call. An absent index reads as 0.
type callDelta struct {
	Index    int    `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name      string    `json:"name"`
		Arguments arguments `json:"arguments"`
	} `json:"function"`
	ExtraContent *json.RawMessage `json:"extra_content"`
}

// arguments should be a string that holds JSON. Some servers send the JSON itself: github.com/ggml-org/llama.cpp/issues/20198.
type arguments string

func (a *arguments) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(a)) != nil {
		*a = arguments(data)
	}
	return nil
}

type call struct {
	id, name     string
	arguments    []byte
	extraContent *json.RawMessage
}

// calls puts pieces together, in the order in which the calls began.
type calls struct {
	all  []*call
	open map[int]*call
}

func (c *calls) add(piece callDelta) {
	current := c.open[piece.Index]
	if current == nil || current.isFollowedBy(piece) {
		if c.open == nil {
			c.open = map[int]*call{}
		}
		current = &call{}
		c.open[piece.Index], c.all = current, append(c.all, current)
	}
	current.id = cmp.Or(current.id, piece.ID)
	current.name = cmp.Or(current.name, piece.Function.Name)
	current.arguments = append(current.arguments, piece.Function.Arguments...)
	current.extraContent = cmp.Or(piece.ExtraContent, current.extraContent)
}

// isFollowedBy reports whether a piece with c's index begins another call.
// Some servers give every call the same index or none; others repeat the id
// and name in every piece of one call: github.com/NousResearch/hermes-agent/pull/11984.
func (c *call) isFollowedBy(piece callDelta) bool {
	if piece.Function.Name == "" || c.name == "" {
		return false
	}
	if piece.Function.Name != c.name || piece.ID != "" && c.id != "" && piece.ID != c.id {
		return true
	}
	repeatsID := piece.ID != "" && piece.Function.Arguments == ""
	return !repeatsID && bytes.HasSuffix(bytes.TrimSpace(c.arguments), []byte("}")) && json.Valid(c.arguments)
}
