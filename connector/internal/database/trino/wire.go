package trino

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"

	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engine"
)

// maxAsideBytes bounds an answer that holds no rows.
const maxAsideBytes = 64_000

// wire carries the client's requests, and takes the rows out of each answer before the client sees it. The client would
// hold a page of any size, cut a time to nine places, and guess at one that a zone's clocks skip or show twice.
type wire struct {
	target       dsn.Target
	scheme, host string
	transport    *http.Transport

	// reader, begun and whole are the running statement's.
	reader       resultReader
	begun, whole bool

	// mu is held while the statement is cancelled, so that whoever else would cancel it waits for that.
	mu sync.Mutex
	// next is where its next page is. A DELETE there ends it.
	next string
}

// dial finds a coordinator at the target, and has sent no password when it fails.
func dial(ctx context.Context, target dsn.Target) (*wire, error) {
	config, err := target.TLSConfig()
	switch {
	case err != nil:
		return nil, engine.TLSSetup(err)
	case target.Socket != "":
		return nil, engine.OptionUnmet("Trino has no Unix socket. Name its host and port.")
	case target.Password != "" && !target.ProvesServer():
		return nil, engine.CleartextRefused()
	}
	w := &wire{target: target, scheme: "https", host: net.JoinHostPort(target.Host, strconv.Itoa(target.Port))}
	w.transport = &http.Transport{TLSClientConfig: config, DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return engine.Dial(ctx, target, network, target.Address())
	}}
	if config == nil {
		w.scheme = "http"
	}
	err = w.greet(ctx)
	if speaksNoTLS(err) && target.TLS == dsn.TLSPrefer {
		w.scheme = "http"
		err = w.greet(ctx)
	}
	if err != nil {
		w.close()
		return nil, connectFault(err)
	}
	return w, nil
}

func (w *wire) greet(ctx context.Context) error {
	var info struct{ Coordinator, Starting bool }
	switch status, body, err := w.ask(ctx, http.MethodGet, "/v1/info"); {
	case err != nil:
		return err
	case status != http.StatusOK:
		return statusFault(status, string(body))
	case json.Unmarshal(body, &info) != nil || !info.Coordinator:
		return errNotTrino
	case info.Starting:
		return engine.TurnedAway("SERVER_STARTING_UP")
	}
	return nil
}

// logIn asks after a query that does not exist. That takes a login on every version, and does not wait in the cluster's queue.
func (w *wire) logIn(ctx context.Context) error {
	switch status, body, err := w.ask(ctx, http.MethodGet, "/v1/query/reckon_login"); {
	case err != nil:
		return connectFault(err)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return statusFault(status, string(body))
	}
	return nil
}

// ask makes a request of Reckon's own.
func (w *wire) ask(ctx context.Context, method, address string) (status int, body []byte, _ error) {
	request, err := http.NewRequestWithContext(ctx, method, address, nil)
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("X-Trino-User", w.target.User)
	response, err := w.send(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxAsideBytes))
	return response.StatusCode, body, err
}

// send goes to the target, whatever address the server gave. One behind a proxy may name itself, or plain HTTP.
func (w *wire) send(request *http.Request) (*http.Response, error) {
	request.URL.Scheme, request.URL.Host, request.Host = w.scheme, w.host, ""
	if w.target.Password != "" && w.target.Bearer {
		request.Header.Set("Authorization", "Bearer "+w.target.Password)
	} else if w.target.Password != "" {
		request.SetBasicAuth(w.target.User, w.target.Password)
	}
	return w.transport.RoundTrip(request)
}

func (w *wire) expect(reader resultReader) { w.reader, w.begun, w.whole = reader, false, false }

// isWhole does not take the client's word, since to that any answer that it cannot read is the last page.
func (w *wire) isWhole() bool { return w.begun && w.whole }

// RoundTrip fails with no error that the client would retry, since some of the page's rows may have gone on.
func (w *wire) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method == http.MethodDelete {
		return nil, errors.ErrUnsupported // The client's way misses a query that is still queued, so cancel does it.
	}
	request = request.Clone(request.Context())
	// Rows then come in the answers, and not from an object store, and every value has a form that decode.go knows.
	request.Header.Del("X-Trino-Query-Data-Encoding")
	request.Header.Set("X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME")
	response, err := w.send(request)
	if err != nil {
		return nil, engine.ConnectionLost()
	}
	if response.StatusCode != http.StatusOK {
		return response, nil
	}
	defer response.Body.Close()
	rest, err := w.readPage(response.Body)
	if err != nil {
		return nil, stopped{err}
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(rest))}, nil
}

func (w *wire) follow(next string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.next = next
}

// cancel ends the statement on the cluster. One with no next page has ended, or has not started, which takes asking for a page.
func (w *wire) cancel() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.next == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), engine.AbortTimeout)
	defer cancel()
	_, _, _ = w.ask(ctx, http.MethodDelete, w.next) // failing that, Trino notices that nobody asks for its rows
	w.next = ""
}

func (w *wire) close() { w.transport.CloseIdleConnections() }
