package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/access"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database/testdb"
	"reckon/connector/internal/mcp"
	"reckon/protocol"
)

// The limits of Claude's clients. The numbers are of issues in github.com/anthropics/claude-code.
const (
	// Code cuts instructions and descriptions (39106, 41593). Desktop drops the instructions (43749).
	keptOfDescription = 2048
	// Code shows only the start of a longer result, unless the tool asks for more in its _meta.
	keptOfResult, previewOfResult = 50_000, 2000
	// Desktop ends a call (22542), even one that reports progress (58687). Code ends one that has gone quiet.
	longestSilence = 60 * time.Second
)

const inPence = "Amounts are in pence."

// standIn has the worst of both: it drops the instructions, cuts long results, and gives up on a silent call.
type standIn struct {
	mcpClient
	tools  map[string]*sdk.Tool
	pulses chan *sdk.ProgressNotificationParams
}

func (f *fixture) standIn(transport sdk.Transport) standIn {
	s := standIn{tools: map[string]*sdk.Tool{}, pulses: make(chan *sdk.ProgressNotificationParams, 100)}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "stand-in", Version: "1"}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, heard *sdk.ProgressNotificationClientRequest) { s.pulses <- heard.Params },
	}).Connect(f.Context(), transport, nil)
	require.NoError(f, err)
	f.Cleanup(func() { _ = session.Close() })
	for tool, err := range session.Tools(f.Context(), nil) {
		require.NoError(f, err)
		s.tools[tool.Name] = tool
	}
	s.mcpClient = mcpClient{session, f.T}
	return s
}

// query returns what the model gets to read. The client stands for so many notices of progress, and then ends the call.
func (s standIn) query(pulses int, sql, investigation string) (string, error) {
	ctx, giveUp := context.WithCancelCause(s.t.Context())
	defer giveUp(nil)
	go func() {
		for range pulses {
			select {
			case <-s.pulses:
			case <-time.After(longestSilence):
				giveUp(errors.New("no progress"))
			case <-ctx.Done():
				return
			}
		}
		giveUp(errors.New("too long, despite progress"))
	}()
	result, err := s.CallTool(ctx, &sdk.CallToolParams{
		Meta: sdk.Meta{"progressToken": "call"}, Name: "query", Arguments: map[string]any{"sql": sql, "investigation": investigation},
	})
	if err != nil {
		return "", errors.Join(err, context.Cause(ctx))
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if asked, _ := s.tools["query"].Meta["anthropic/maxResultSizeChars"].(float64); len(text) > max(int(asked), keptOfResult) {
		return text[:previewOfResult], nil
	}
	return text, nil
}

func (s standIn) sum(investigation string) (read string, reply mcpReply) {
	read, err := s.query(100, "SELECT sum(total) AS total FROM sold", investigation)
	require.NoError(s.t, err)
	require.NoError(s.t, json.Unmarshal([]byte(read), &reply))
	return read, reply
}

func TestAClientWithNoInstructionsReadsWhatDecidesAFigureFirst(t *testing.T) {
	f := withMetrics(t, testdb.SQLite(t), withShop(func(shop *config.Environment) {
		shop.Notes, shop.Currency = strings.Repeat("A long note. ", 2400)+inPence, "GBP"
		shop.Timezone, shop.Calendar = time.FixedZone("Europe/London", 0), protocol.Calendar{FiscalYearStart: 4}
	}))
	for i := range 40 {
		f.turn(fmt.Sprintf("/remember word_%d means %s", i, strings.Repeat("x", 470)))
	}
	for name, transport := range map[string]sdk.Transport{
		"stdio": f.overStdio(mcp.Choice{}), "http": overHTTP(f.address+"/mcp", f.agentToken(firstUser)),
	} {
		client := f.standIn(transport)
		require.Contains(t, client.InitializeResult().Instructions, "briefing")
		require.LessOrEqual(t, len(client.InitializeResult().Instructions), keptOfDescription)
		require.Subset(t, slices.Collect(maps.Keys(client.tools)), []string{"measure", "run_js", "run_report"})
		for _, tool := range client.tools {
			require.LessOrEqual(t, len(tool.Description), keptOfDescription, tool.Name)
		}

		read, first := client.sum("")
		require.Greater(t, len(read), keptOfResult)
		ahead, _, found := strings.Cut(read, "361111")
		require.True(t, found, name)
		for _, decides := range []string{
			inPence, "word_29", "metric revenue = sum(total)", "Europe/London", "GBP", "starts in April", "SQLite", ":until", "{{s2.rows}}",
		} {
			require.Contains(t, ahead, decides)
		}
		id := first.Investigation
		_, second := client.sum(id)
		require.Empty(t, second.Briefing)

		meaning := "A buyer is one who came by " + name
		f.turn("/remember " + meaning)
		_, changed := client.sum(id)
		require.Contains(t, changed.Briefing, meaning)
		_, settled := client.sum(id)
		require.Empty(t, settled.Briefing)
		_, anotherChat := client.sum("")
		require.Equal(t, changed.Briefing, anotherChat.Briefing)

		var account protocol.SentAccount
		require.NoError(t, f.browser.Do(t.Context(), http.MethodGet, "/v1/investigations/"+id+"/sent", nil, &account))
		var notes []string
		for _, delivery := range account.Sent {
			if delivery.Part.Kind == protocol.SentNotes {
				notes = append(notes, delivery.Part.Text)
			}
		}
		require.Len(t, notes, 3, "the notes, the definitions, and the notes with the new word")
		require.Contains(t, first.Briefing, notes[0])
		require.Contains(t, notes[2], meaning)
		require.Subset(t, f.sentTexts(), notes)
	}
}

func TestALongCallReportsProgressAndLosesNoBriefing(t *testing.T) {
	for _, name := range []string{"stdio", "http"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newMCPFixture(t, testdb.SQLite(t), func(cfg *config.Config) { cfg.Limits.Query = 2 * longestSilence },
				withShop(func(shop *config.Environment) { shop.Notes = inPence }))
			transport := overHTTP(f.address+"/mcp", f.agentToken(firstUser))
			if name == "stdio" {
				transport = f.overStdio(mcp.Choice{})
			}
			client := f.standIn(transport)
			_, err := client.query(1, "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n", "")
			require.ErrorContains(t, err, "despite progress")
			require.Contains(t, client.call("query", "sql", "SELECT 1").Briefing, inPence)
		})
	}
}

func TestARefusedClientIsToldWhatToChange(t *testing.T) {
	f := newMCPFixture(t, testdb.SQLite(t), func(cfg *config.Config) {
		for _, name := range []string{"a", "b", "c", "d"} {
			noted := cfg.Environments["shop"]
			noted.Name, noted.Notes = name, strings.Repeat(name, 32_000)
			cfg.Environments[name] = noted
		}
	})
	revoked := f.agentToken(access.Grant{User: "gone"})
	_, err := f.app.Store.RevokeUser(t.Context(), "gone")
	require.NoError(t, err)
	for _, c := range []struct {
		client     *http.Client
		path, want string
		status     int
	}{
		{http.DefaultClient, "/mcp", "`reckon mcp token`", http.StatusUnauthorized},
		{http.DefaultClient, "/register", "`reckon mcp token`", http.StatusUnauthorized},
		{&http.Client{Transport: bearer("wrong")}, "/mcp", "`reckon mcp token`", http.StatusUnauthorized},
		{&http.Client{Transport: revoked}, "/mcp", "`reckon mcp token`", http.StatusUnauthorized},
		{&http.Client{Transport: f.agentToken(firstUser)}, "/mcp", "Choose fewer environments", http.StatusRequestEntityTooLarge},
	} {
		response, err := c.client.Post(f.address+c.path, "application/json", strings.NewReader("{}"))
		require.NoError(t, err)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, errors.Join(err, response.Body.Close()))
		require.Equal(t, c.status, response.StatusCode)
		require.Contains(t, string(body), c.want)
	}
	require.Contains(t, f.agent(firstUser, "?env=d").call("find_tables").Briefing, strings.Repeat("d", 32_000))
}
