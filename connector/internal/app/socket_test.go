package app

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"

	"reckon/connector/internal/database/testdb"
	"reckon/protocol"
)

// onSocket posts a message on a socket, and returns when the answer has begun.
func (f *fixture) onSocket(token, text string) (*websocket.Conn, protocol.SocketResponse) {
	conn, _, err := websocket.Dial(f.Context(), f.address+protocol.SocketPath, nil) //nolint:bodyclose // Dial takes the body over.
	require.NoError(f, err)
	f.Cleanup(func() { _ = conn.CloseNow() })
	head, err := json.Marshal(protocol.SocketRequest{Path: f.path + "/messages", Headers: map[string]string{"authorization": "Bearer " + token}})
	require.NoError(f, err)
	body, err := json.Marshal(protocol.Message{Driver: f.browser.Driver, ID: text[:min(len(text), 20)], Text: text})
	require.NoError(f, err)
	require.NoError(f, conn.Write(f.Context(), websocket.MessageText, []byte(string(head)+"\n"+string(body))))
	var response protocol.SocketResponse
	require.NoError(f, wsjson.Read(f.Context(), conn, &response))
	return conn, response
}

func TestARequestOnASocketIsLikeAnyOther(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	for _, c := range []struct {
		token, text string
		status      int
		ending      string
	}{
		{f.browser.Token, "/sql SELECT 1", http.StatusOK, `{"end":"idle"}`},
		{"revoked", "/sql SELECT 2", http.StatusUnauthorized, `"code":"unauthorized"`},
		{f.browser.Token, strings.Repeat("x", 2*protocol.MaxBodyBytes), http.StatusRequestEntityTooLarge, "at most 1000000 bytes"},
	} {
		conn, response := f.onSocket(c.token, c.text)
		require.Equal(t, c.status, response.Status)
		require.Equal(t, "2", response.Headers[protocol.VersionHeader])
		var last []byte
		for {
			kind, message, err := conn.Read(t.Context())
			require.NoError(t, err)
			if kind == websocket.MessageText {
				break
			}
			last = message
		}
		require.Contains(t, string(last), c.ending)
	}
	require.Equal(t, []protocol.Outcome{"ok"}, f.outcomes())

	status, _ := f.raw(http.MethodGet, protocol.SocketPath, "", "Origin", "https://page.test")
	require.Equal(t, http.StatusForbidden, status)
}

func TestClosingASocketEndsItsQuery(t *testing.T) {
	f := newFixture(t, testdb.SQLite(t))
	conn, _ := f.onSocket(f.browser.Token, "/sql WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT max(n) FROM up")
	require.NoError(t, conn.CloseNow())
	require.Eventually(t, func() bool { return f.outcomes()[0] == protocol.OutcomeInterrupted }, patience, often)
}
