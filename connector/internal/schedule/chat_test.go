package schedule

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/config"
)

const reportLink = "https://reckon.example.com/r/abc?from=2025-03-01&to=2025-03-31"

// posted is what a service shows of a request.
type posted struct{ text, link string }

var (
	// These are acted on even in a code block: tags and mentions, and whatever looks like an address.
	actedOn     = regexp.MustCompile(`<[\w!@#/]|@\w|://|\w\.[a-z]{2}`)
	oneFence    = regexp.MustCompile("(?s)^```\n(.*)\n```(?:\n\nOpen this report: (\\S+))?$")
	withoutGaps = strings.NewReplacer("\u200b", "", "\u00a0", " ")
)

// chatServices read a request as each service's documentation, and its users, say that it does.
var chatServices = map[config.WebhookFormat]func(*testing.T, []byte) posted{
	config.FormatSlack: func(t *testing.T, body []byte) posted {
		var request map[string]string
		require.NoError(t, json.Unmarshal(body, &request))
		require.Len(t, request, 1)
		require.LessOrEqual(t, len(utf16.Encode([]rune(request["text"]))), 4000, "Slack splits it, and so breaks the fence")
		require.NotRegexp(t, "[<>]", request["text"])
		read := inCodeBlock(t, request["text"])
		read.text = html.UnescapeString(read.text)
		return read
	},
	config.FormatGoogleChat: func(t *testing.T, body []byte) posted {
		var request map[string]string
		require.NoError(t, json.Unmarshal(body, &request))
		require.Len(t, request, 1)
		require.LessOrEqual(t, len(request["text"]), 4096, "Google Chat answers 400")
		return inCodeBlock(t, request["text"])
	},
	config.FormatDiscord: func(t *testing.T, body []byte) posted {
		var request struct {
			Content  string
			Mentions json.RawMessage `json:"allowed_mentions"`
		}
		require.NoError(t, json.Unmarshal(body, &request))
		require.JSONEq(t, `{"parse": []}`, string(request.Mentions))
		require.LessOrEqual(t, len(utf16.Encode([]rune(request.Content))), 2000, "Discord answers 400")
		return inCodeBlock(t, request.Content)
	},
	config.FormatTeams: func(t *testing.T, body []byte) (read posted) {
		type element struct{ Type, Text, URL string }
		var request struct {
			Type        string
			Attachments []struct {
				ContentType string
				Content     struct {
					Type, Version string
					Actions       []element
					Body          []struct {
						Type    string
						Inlines []element
					}
				}
			}
		}
		require.NoError(t, json.Unmarshal(body, &request))
		escaped := regexp.MustCompile(`[^\x00-\x7f]`).ReplaceAllStringFunc(string(body), func(character string) string {
			return strings.Repeat(`\u0000`, len(utf16.Encode([]rune(character))))
		})
		require.LessOrEqual(t, len(escaped), 28_672, "the workflow fails after its 202")
		require.Len(t, request.Attachments, 1)
		card := request.Attachments[0].Content
		require.Equal(t, []string{"message", "application/vnd.microsoft.card.adaptive", "AdaptiveCard", "1.4"},
			[]string{request.Type, request.Attachments[0].ContentType, card.Type, card.Version})
		for _, block := range card.Body {
			require.Equal(t, "RichTextBlock TextRun", block.Type+" "+block.Inlines[0].Type, "any other text is Markdown")
			read.text += block.Inlines[0].Text + "\n"
		}
		for _, action := range card.Actions {
			require.Equal(t, "Action.OpenUrl", action.Type)
			read.link = action.URL
		}
		require.NotRegexp(t, actedOn, read.text)
		require.NotContains(t, read.text, "{{")
		read.text = withoutGaps.Replace(read.text)
		return read
	},
	config.FormatJSON: func(t *testing.T, body []byte) posted {
		var request struct{ Text, Link string }
		require.NoError(t, json.Unmarshal(body, &request))
		return posted{request.Text, request.Link}
	},
}

func inCodeBlock(t *testing.T, text string) posted {
	parts := oneFence.FindStringSubmatch(text)
	require.NotNil(t, parts, text)
	require.NotContains(t, parts[1], "``")
	require.NotRegexp(t, actedOn, parts[1])
	return posted{withoutGaps.Replace(parts[1]), parts[2]}
}

func shownBy(t *testing.T, format config.WebhookFormat, l letter) posted {
	body, err := json.Marshal(chatFormats[format].request(l))
	require.NoError(t, err)
	return chatServices[format](t, body)
}

func linesOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

func TestACellStaysTextInAChatMessage(t *testing.T) {
	require.Len(t, chatServices, len(chatFormats))
	random := rand.New(rand.NewPCG(16, 4))
	for range 200 {
		cells := make([]string, 1+random.IntN(1<<random.IntN(7)))
		for i := range cells {
			cells[i] = "  " + strings.ReplaceAll(awkward(random), "\r", "")
		}
		l := letter{above: cells[:1], messages: []string{strings.Join(cells[1:], "\n")}, link: reportLink}
		whole := linesOf(strings.Join(cells, "\n"))
		for format := range chatFormats {
			read := shownBy(t, format, l)
			require.Equal(t, reportLink, read.link)
			if lines := linesOf(read.text); lines[len(lines)-1] == tooLong {
				require.Equal(t, whole[:len(lines)-1], lines[:len(lines)-1], format)
			} else {
				require.Equal(t, whole, lines, format)
			}
		}
	}
}

func TestEachServiceGetsTheLongestMessageThatItTakes(t *testing.T) {
	l := letter{above: []string{"Revenue is below 100,000. It is 35,039."}, below: []string{"Scheduled by owner."}, link: reportLink}
	for _, rows := range []int{500, 35, 15} {
		l.messages = append(l.messages, fmt.Sprint(strings.Repeat(strings.Repeat("x", 99)+"\n", rows), "First ", rows))
	}
	for format, rows := range map[config.WebhookFormat]int{"json": 500, "slack": 35, "google_chat": 35, "teams": 35, "discord": 15} {
		require.Regexp(t, fmt.Sprintf(`(?s)^Revenue is below.*First %d\s+Scheduled by owner`, rows), shownBy(t, format, l).text, format)
	}

	l.link += strings.Repeat("&a=b", 480)
	require.Empty(t, shownBy(t, config.FormatDiscord, l).link, "it would leave no room for the figures")
	require.Equal(t, l.link, shownBy(t, config.FormatTeams, l).link)
}

func TestOnlyAServiceThatHasPostedConfirms(t *testing.T) {
	requests := make(chan []byte, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- body
		switch {
		case r.URL.Path == "/workflow":
			w.WriteHeader(http.StatusAccepted)
		case r.URL.RawQuery == "thread_id=7&wait=true":
			w.WriteHeader(http.StatusBadRequest)
		default:
			// Unless it is told to wait, Discord reports no failure.
			w.WriteHeader(http.StatusNoContent)
		}
	}))
	defer server.Close()
	post := func(path string, format config.WebhookFormat) *refusal {
		cfg := &config.Config{Webhooks: map[string]config.Webhook{"team": {URL: server.URL + path, Format: format}}}
		refused := postWebhook(t.Context(), cfg, "team", "id", letter{messages: []string{"Revenue & costs"}})
		require.Equal(t, "Revenue & costs", strings.TrimSpace(chatServices[format](t, <-requests).text))
		return refused
	}
	require.Nil(t, post("/chat", config.FormatGoogleChat))
	require.Contains(t, post("/discord?thread_id=7", config.FormatDiscord).words, "answered 400")
	for format, advice := range map[config.WebhookFormat]string{config.FormatTeams: "run history", config.FormatSlack: `format = "teams"`} {
		refused := post("/workflow", format)
		require.Equal(t, assumeSent, refused.then)
		require.Contains(t, refused.words, advice)
	}
}
