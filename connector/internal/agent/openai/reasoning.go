package openai

import (
	"encoding/json"
	"slices"
	"strings"
)

// reasoningDelta is a piece of reasoning, under each name that servers give it.
type reasoningDelta struct {
	Content *string  `json:"reasoning_content"`
	Plain   string   `json:"reasoning"`
	Details []detail `json:"reasoning_details"`
}

// detail is one of OpenRouter's blocks, or a fragment of one. Its fields vary with the model behind it.
type detail map[string]json.RawMessage

// growingField is the field that arrives in pieces, for each type of detail that has one.
var growingField = map[string]string{`"reasoning.text"`: "text", `"reasoning.summary"`: "summary"}

// block is a detail whose text may be yet to end.
type block struct {
	fields detail
	text   strings.Builder
}

// reasoning gathers a reply's.
type reasoning struct {
	content, plain strings.Builder
	hasContent     bool
	blocks         []*block
}

func (r *reasoning) add(piece reasoningDelta) {
	if piece.Content != nil {
		r.hasContent = true
		r.content.WriteString(*piece.Content)
	}
	r.plain.WriteString(piece.Plain)
	for _, fragment := range piece.Details {
		if len(r.blocks) == 0 || !r.blocks[len(r.blocks)-1].continuesWith(fragment) {
			r.blocks = append(r.blocks, &block{fields: detail{}})
		}
		r.blocks[len(r.blocks)-1].add(fragment)
	}
}

// continuesWith does not go by the index alone, which some models give to all their blocks.
// A signature covers a block's whole text, and so ends it.
func (b *block) continuesWith(fragment detail) bool {
	differs := func(name string) bool {
		return isSet(b.fields[name]) && isSet(fragment[name]) && string(b.fields[name]) != string(fragment[name])
	}
	grows := growingField[string(b.fields["type"])]
	return grows != "" && !slices.ContainsFunc([]string{"type", "index", "id", "signature"}, differs) &&
		(!isSet(b.fields["signature"]) || isSet(fragment["signature"]) || !isSet(fragment[grows]))
}

func (b *block) add(fragment detail) {
	for name, value := range fragment {
		if !isSet(b.fields[name]) {
			b.fields[name] = value
		}
	}
	var text string
	_ = json.Unmarshal(fragment[growingField[string(b.fields["type"])]], &text) // many fragments have none
	b.text.WriteString(text)
}

func isSet(value json.RawMessage) bool {
	return value != nil && string(value) != "null" && string(value) != `""`
}

func (r *reasoning) fields() (fields vendorFields) {
	if r.hasContent {
		fields.ReasoningContent = new(r.content.String())
	}
	if r.blocks == nil { // or it is a copy of them
		fields.Reasoning = r.plain.String()
	}
	for _, b := range r.blocks {
		if b.text.Len() > 0 {
			b.fields[growingField[string(b.fields["type"])]], _ = json.Marshal(b.text.String())
		}
		fields.ReasoningDetails = append(fields.ReasoningDetails, b.fields)
	}
	return fields
}

// withReasoning gives every reply a reasoning_content once any has one, as DeepSeek needs.
func withReasoning(messages []message, known quirk) []message {
	used := slices.ContainsFunc(messages, func(m message) bool { return m.ReasoningContent != nil })
	for i := range messages {
		switch m := &messages[i]; {
		case m.Role != "assistant":
		case known.has(reasoningRefused):
			m.ReasoningContent, m.Reasoning = nil, ""
		case known.has(reasoningRequired) && (m.ReasoningContent == nil || *m.ReasoningContent == ""):
			m.ReasoningContent = new(" ") // Kimi takes an empty one for none
		case used && m.ReasoningContent == nil:
			m.ReasoningContent = new("")
		}
	}
	return messages
}
