package providers

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/agent/modeltest"
	"reckon/protocol"
)

func TestCallsAndResultsCrossTheWireUnchanged(t *testing.T) {
	const arguments = `{"code":"9007199254740993n < 1 && 'é'","n":9007199254740993}`
	results := []string{" {\"a\": \"<b>&\u2028 \\u00e9 \\\\ 😀\", \"n\":1.10}\n", "\x00\x1b\t"}
	modeltest.Each(t, func(t *testing.T, format modeltest.Format) {
		server := modeltest.New(t, format,
			modeltest.Say("Counting.").And(protocol.ToolRunJS, arguments).And(protocol.ToolFindTables, ""),
			modeltest.Say("It is {{s1.n}}."))
		c := newChat(t, server.Config())

		reply := c.reply(results...)
		if format == modeltest.Responses {
			reply.Opaque = nil // its items, which a test of its own follows
		}
		require.Equal(t, protocol.AgentReply{
			Text:  "Counting.",
			Calls: []protocol.ToolCall{{ID: "call_1", Name: "run_js", Arguments: arguments}, {ID: "call_2", Name: "find_tables", Arguments: "{}"}},
			Usage: protocol.Usage{Input: modeltest.InputTokens, Cached: modeltest.CachedTokens, Output: modeltest.OutputTokens},
		}, reply)
		require.Equal(t, "It is {{s1.n}}.", c.reply().Text)

		sent := server.Last()
		require.Equal(t, results, sent.Results())
		require.Contains(t, sent.Messages[1].Calls[0].Arguments, `"n":9007199254740993`)
		require.Equal(t, []string{"describe_table", "find_tables", "query", "run_js", "render_chart"}, sent.Tools)
		require.Contains(t, sent.System, "Today is 2025-03-01")
		require.Contains(t, string(sent.Body), `"required":["dataset","type","x"]`)
		require.Contains(t, string(sent.Body), `"stream":true`)
	})
}

func TestAFailureInsideTheStreamIsRetriedWithNoRepeatedText(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, format modeltest.Format) {
		for ending, saying := range map[modeltest.Ending]string{modeltest.Overloaded: "overloaded (Overloaded)", modeltest.Dropped: "ended before the reply was complete"} {
			broken := modeltest.Reply{Text: "It is", Ending: ending}.And(protocol.ToolQuery, `{"sql":"SELECT 1"}`)
			server := modeltest.New(t, format, broken, modeltest.Say("It is fine."))
			c := newChat(t, server.Config())
			reply := c.reply()
			require.Equal(t, "It is fine.", reply.Text)
			require.Empty(t, reply.Calls)
			require.Equal(t, 1, c.restarts)

			server.Handle(func(modeltest.Request) modeltest.Reply { return broken })
			c.ask("Again?").fails(protocol.ProblemModelDown, saying)
			require.Len(t, server.Requests(), 2+4)
		}
	})
}

func TestPassingHTTPErrorsAreRetried(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, format modeltest.Format) {
		server := modeltest.New(t, format, modeltest.Fail(529, "Overloaded"), modeltest.Fail(408, ""), modeltest.Fail(429, "Slow down"), modeltest.Say("Fine."))
		c := newChat(t, server.Config())
		require.Equal(t, "Fine.", c.reply().Text)
		require.Zero(t, c.restarts)
	})
}

func TestALongRetryAfterIsReportedAndNotWaitedFor(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, format modeltest.Format) {
		server := modeltest.New(t, format, modeltest.Limited("3600"), modeltest.Limited(time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)))
		c := newChat(t, server.Config())
		c.fails(protocol.ProblemRateLimited, "Try again in 1h0m0s")
		c.fails(protocol.ProblemRateLimited, "Slow down")
		require.Len(t, server.Requests(), 2)
	})
}

func TestAStalledStreamIsGivenUp(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, format modeltest.Format) {
		server := modeltest.New(t, format)
		server.Handle(func(modeltest.Request) modeltest.Reply { return modeltest.Reply{Text: "It", Ending: modeltest.Stalled} })
		c := newChat(t, server.Config())
		c.model.Server.Silence = 50 * time.Millisecond
		c.fails(protocol.ProblemModelDown, "sent nothing for 50ms")
		require.LessOrEqual(t, len(server.Requests()), 2)
	})
}

func TestStoppingEndsTheRequest(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, format modeltest.Format) {
		server := modeltest.New(t, format, modeltest.Reply{Text: "It", Ending: modeltest.Stalled})
		c := newChat(t, server.Config())
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		_, err := c.model.Reply(ctx, c.request, func(protocol.Delta) { stop() })
		require.Equal(t, context.Canceled, err)
		require.Len(t, server.Requests(), 1)
	})
}

func TestACutOffAnswerIsKeptAndMarked(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, format modeltest.Format) {
		server := modeltest.New(t, format, modeltest.Reply{Text: "The late ones are", Ending: modeltest.CutOff})
		require.Regexp(t, `^The late ones are\n\n.*cut off`, newChat(t, server.Config()).reply().Text)
	})
}

func TestAnUnusableReplyGetsOneMoreChance(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, format modeltest.Format) {
		for _, test := range []struct {
			saying string
			reply  modeltest.Reply
		}{
			{"cut off twice", modeltest.Reply{Text: "Querying.", Ending: modeltest.CutOff}.And(protocol.ToolQuery, `{"sql":"SELECT 1"}`).And(protocol.ToolQuery, `{"sql":"SEL`)},
			{"cut off twice", modeltest.Reply{Thinking: "Hmm", Ending: modeltest.CutOff}},
			{"empty reply twice", modeltest.Say("")},
			{"empty reply twice", modeltest.Say("\n\n")},
		} {
			server := modeltest.New(t, format, test.reply, modeltest.Say("Fine."), test.reply, test.reply)
			c := newChat(t, server.Config())
			reply := c.reply()
			require.Equal(t, "Fine.", reply.Text)
			require.Empty(t, reply.Calls)
			require.EqualValues(t, 2*modeltest.OutputTokens, reply.Usage.Output)
			require.Contains(t, server.Last().Messages[0].Text, "empty or cut off")
			c.ask("Again?").fails(protocol.ProblemModelDown, test.saying)
		}
	})
}

func TestAnEnormousReplyIsRefused(t *testing.T) {
	server := modeltest.New(t, modeltest.OpenAI, modeltest.Say(strings.Repeat("a", 1_000_001)))
	newChat(t, server.Config()).fails(protocol.ProblemTooLarge, "over 1 MB")
}

func TestMalformedCallsReachTheConnectorButDoNotSpoilTheHistory(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, format modeltest.Format) {
		server := modeltest.New(t, format, modeltest.Call("no such.tool", `{"sql": SELECT`).And(protocol.ToolQuery, `[1]`), modeltest.Say("Sorry."))
		c := newChat(t, server.Config())
		require.Equal(t, []protocol.ToolCall{{ID: "call_1", Name: "no such.tool", Arguments: `{"sql": SELECT`}, {ID: "call_2", Name: "query", Arguments: `[1]`}}, c.reply().Calls)
		c.reply()
		require.Equal(t, []protocol.ToolCall{{ID: "call_1", Name: "unknown", Arguments: "{}"}, {ID: "call_2", Name: "query", Arguments: "{}"}}, server.Last().Messages[1].Calls)
	})
}

func TestRepeatedCallIDsAreReplaced(t *testing.T) {
	call := protocol.ToolCall{ID: "call_0", Name: "find_tables", Arguments: "{}"}
	twice := modeltest.Reply{Calls: []protocol.ToolCall{call, call}}
	modeltest.Each(t, func(t *testing.T, format modeltest.Format) {
		server := modeltest.New(t, format, twice, twice, modeltest.Say("Done."))
		c := newChat(t, server.Config())
		ids := map[string]bool{}
		for _, call := range append(c.reply().Calls, c.reply().Calls...) {
			ids[call.ID] = true
		}
		require.Len(t, ids, 4)
		c.reply()
	})
}

func TestARateLimitIsWaitedOutInTheOpen(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, format modeltest.Format) {
		server := modeltest.New(t, format, modeltest.Limited(""), modeltest.Limited("0.05"), modeltest.Fail(503, "Loading model"), modeltest.Say("Fine."), modeltest.Limited("25"))
		c := newChat(t, server.Config())
		require.Equal(t, "Fine.", c.reply().Text)
		require.Len(t, c.waits, 3)
		require.Equal(t, protocol.Wait{Reason: "The model's provider is limiting the rate of requests.", MS: 50}, c.waits[1])
		require.Equal(t, "The model is still loading.", c.waits[2].Reason)

		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		_, err := c.model.Reply(ctx, c.ask("And?").request, func(delta protocol.Delta) {
			require.EqualValues(t, 25_000, delta.Wait.MS)
			stop()
		})
		require.Equal(t, context.Canceled, err)
		require.Len(t, server.Requests(), 5)
	})
}
