package schedule

import (
	"encoding/json"
	"regexp"
	"strings"
	"unicode/utf16"

	"reckon/connector/internal/config"
	"reckon/connector/internal/reference"
)

// messageLengths are those that a report's text is shortened to. A webhook gets the longest that fits once it is escaped and framed.
var messageLengths = []int{100_000, 50_000, 3_600, 3_000, 2_400, 1_700, 1_400, 1_100, 800, 500, 300}

const tooLong = "[This is too long for a chat message, and is cut short. Open the report to read it all.]"

// A chatFormat is what one service wants.
type chatFormat struct {
	// body gives the request for a letter whose whole text is text, and its size as the service counts it.
	body func(l letter, text string) (request any, size int)
	// Past limit, the service splits a message, refuses it or drops it.
	limit int
}

var chatFormats = map[config.WebhookFormat]chatFormat{
	config.FormatSlack: {limit: 4_000, body: func(l letter, text string) (any, int) {
		// Slack reads <…> as a link or a mention even in a code block.
		text = fenced(inert(slackEscapes.Replace(text))) + l.linkLine()
		return object{"text": text}, utf16Length(text)
	}},
	config.FormatGoogleChat: {limit: 4_096, body: func(l letter, text string) (any, int) {
		text = fenced(inert(text)) + l.linkLine()
		return object{"text": text}, len(text)
	}},
	config.FormatDiscord: {limit: 2_000, body: func(l letter, text string) (any, int) {
		const suppressEmbeds = 1 << 2
		text = fenced(inert(text)) + l.linkLine()
		return object{"content": text, "allowed_mentions": object{"parse": []string{}}, "flags": suppressEmbeds}, utf16Length(text)
	}},
	// Teams takes 28 KB, counted after it has encoded the card again. Escapes can make that three times as long.
	config.FormatTeams: {limit: 9_000, body: func(l letter, text string) (any, int) {
		message := teamsMessage(inert(text), l.link)
		encoded, _ := json.Marshal(message)
		return message, len(encoded)
	}},
	config.FormatJSON: {limit: 200_000, body: func(l letter, text string) (any, int) {
		return object{"subject": l.subject, "text": text, "link": l.link, "failed": l.investigation == ""}, len(text)
	}},
}

type object = map[string]any

var (
	slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	// live is the start of whatever a service acts on even in a code block or a card's plain text:
	// a fence, a tag, a mention, a card's {{DATE()}}, a URL or a bare domain.
	live = regexp.MustCompile("[`<@{]|:/|\\.\\pL[\\pL\\pM]")
)

// inert breaks each of those with a zero-width space.
func inert(text string) string {
	return live.ReplaceAllStringFunc(text, func(start string) string { return start[:1] + "\u200b" + start[1:] })
}

// fenced makes one code block, where no other markup applies and a table's columns line up.
func fenced(text string) string { return "```\n" + text + "\n```" }

func utf16Length(text string) int { return len(utf16.Encode([]rune(text))) }

// teamsMessage is what the Workflows template posts. A TextBlock would read Markdown, and a TextRun does not.
func teamsMessage(text, link string) object {
	var blocks []object
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		for i, line := range strings.Split(paragraph, "\n") {
			run := object{"type": "TextRun", "text": line}
			if strings.HasPrefix(line, "  ") {
				// It is a table's line, whose spaces would collapse.
				run["text"], run["fontType"] = strings.ReplaceAll(line, "  ", "\u00a0 "), "Monospace"
			}
			block := object{"type": "RichTextBlock", "inlines": []object{run}}
			if i > 0 {
				block["spacing"] = "None"
			}
			if line != "" {
				blocks = append(blocks, block)
			}
		}
	}
	card := object{"type": "AdaptiveCard", "version": "1.4", "body": blocks, "msteams": object{"width": "Full"}}
	if link != "" {
		card["actions"] = []object{{"type": "Action.OpenUrl", "title": "Open this report", "url": link}}
	}
	return object{"type": "message", "attachments": []object{{"contentType": "application/vnd.microsoft.card.adaptive", "content": card}}}
}

// request is one message within the service's limit.
func (f chatFormat) request(l letter) any {
	if len(l.link) > f.limit/2 {
		l.link = ""
	}
	text := l.around("")
	for _, message := range l.messages {
		text = l.around(message)
		if request, size := f.body(l, reference.Harmless(text, "\n\t")); size <= f.limit {
			return request
		}
	}
	// Even the shortest is too long, or there is no report. Whole lines go, so that no figure loses a digit or its mark.
	lines := strings.Split(reference.Harmless(text, "\n\t"), "\n")
	request, size := f.body(l, strings.Join(lines, "\n"))
	for end := len(lines) - 1; size > f.limit; end-- {
		request, size = f.body(l, strings.Join(append(lines[:end], tooLong), "\n"))
	}
	return request
}
