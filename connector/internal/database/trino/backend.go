package trino

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	client "github.com/trinodb/trino-go-client/trino"

	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/database/engine"
)

// maxAttempts is for a request that a gateway, or a busy coordinator, asks to have again.
const maxAttempts = 5

// connect leaves the time limit to Abort. A session's own would replace a lower one of the cluster's, and many accounts may set none.
// If the connector dies, Trino ends the query once nobody has asked for its rows for query.client.timeout.
func connect(ctx context.Context, target dsn.Target, _ time.Duration) (engine.Backend, error) {
	w, err := dial(ctx, target)
	if err != nil {
		return nil, err
	}
	s := &backend{target: target, wire: w, schemas: []string{target.Database}}
	s.catalog, s.schema, _ = strings.Cut(target.Database, ".")
	connector, err := client.NewConnector(&client.Config{
		ServerURI: (&url.URL{Scheme: w.scheme, User: url.User(target.User), Host: w.host}).String(),
		Source:    cmp.Or(target.Application, "reckon"), Catalog: s.catalog, Schema: s.schema, TimeZone: target.SessionZone().String(),
		HTTPClient: &http.Client{Transport: w}, RequestRetryMaxAttempts: new(maxAttempts),
	})
	if err != nil {
		w.close()
		return nil, engine.SetupFailed("client", err.Error())
	}
	s.db = sql.OpenDB(connector)
	s.running, s.stop = context.WithCancel(context.Background())
	return s, nil
}

type backend struct {
	target          dsn.Target
	catalog, schema string
	wire            *wire
	db              *sql.DB
	running         context.Context
	stop            func()
	// schemas are those that look-ups cover, in full.
	schemas []string
	// known has the columns of all their tables, once SchemaVersion has read them.
	known []column
}

// Begin only proves the login. Trino's read-only transaction would stop nothing that the guard lets through, and cannot cross a gateway.
func (s *backend) Begin(ctx context.Context) error { return s.wire.logIn(ctx) }

// run sends one statement, and returns once the reader has had the whole of its result.
func (s *backend) run(statement string, reader resultReader, headers ...any) error {
	s.wire.expect(reader)
	_, err := s.db.ExecContext(s.running, statement, headers...)
	if err != nil {
		s.wire.cancel()
		return fault(err)
	}
	if !s.wire.isWhole() {
		return engine.ConnectionLost()
	}
	return nil
}

// texts is a small result of Reckon's own SQL. A null is empty.
type texts [][]string

func (*texts) begin([]resultColumn) error { return nil }

func (t *texts) row(text []byte) error {
	var cells []any
	if json.Unmarshal(text, &cells) != nil {
		return errMalformed
	}
	row := make([]string, len(cells))
	for i, cell := range cells {
		if number, is := cell.(float64); is {
			row[i] = strconv.FormatFloat(number, 'f', 0, 64)
		} else {
			row[i], _ = cell.(string)
		}
	}
	*t = append(*t, row)
	return nil
}

func (s *backend) selectTexts(statement string, headers ...any) (rows texts, err error) {
	err = s.run(statement, &rows, headers...)
	return rows, err
}

func (s *backend) Abort() {
	s.stop()
	s.wire.cancel()
}

func (s *backend) Close() {
	s.stop()
	s.db.Close()
	s.wire.close()
}
