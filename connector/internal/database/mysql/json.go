package mysql

import (
	"encoding/json"
	"fmt"
	"strings"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/engine"
	"reckon/connector/internal/database/guard"
	"reckon/connector/internal/database/values"
)

// jsonProbe finds a MariaDB result's JSON columns, which the driver reports as text.
// Looks are not enough, since "42" may be a postcode; but a value that is not JSON saves asking.
type jsonProbe struct {
	backend   *backend
	statement guard.Statement
	columns   []database.Column
	encoder   *values.Encoder
	// answers has an object for each JSON column. It is nil until the server has been asked.
	answers []json.RawMessage
}

func mayBeJSON(column database.Column) bool {
	return column.Type == "varchar" || strings.HasSuffix(column.Type, "text")
}

// decideAtFirstValue puts off the choice of a column's decoder until there is a value to look at.
func (p *jsonProbe) decideAtFirstValue(decode *decoder, column int) {
	*decode = func(w *values.Writer, text []byte) {
		*decode = (*values.Writer).Text
		if json.Valid(text) && p.isJSON(column) {
			*decode = (*values.Writer).JSON
			p.encoder.SetKind(column, database.KindJSON)
		}
		(*decode)(w, text)
	}
}

func (p *jsonProbe) isJSON(column int) bool {
	if p.answers == nil {
		p.answers = []json.RawMessage{}
		// Where the server cannot say, as for SHOW, the columns stay the text that it called them.
		_ = p.backend.aside(engine.AbortTimeout, p.ask)
	}
	return column < len(p.answers) && string(p.answers[column]) == "{}"
}

// ask reads no row of the query. COALESCE has the JSON type only if its column
// has, and JSON_ARRAY nests a value of that type where it would quote any other.
func (p *jsonProbe) ask(second *backend) error {
	names, tests := make([]string, len(p.columns)), make([]string, len(p.columns))
	for i, column := range p.columns {
		names[i], tests[i] = fmt.Sprint("c", i), "NULL"
		if mayBeJSON(column) {
			tests[i] = fmt.Sprintf("COALESCE(MAX(%s), JSON_OBJECT())", names[i])
		}
	}
	if err := second.readAs(p.backend); err != nil {
		return err
	}
	prepared, err := second.conn.Prepare(fmt.Sprintf("WITH reckon_probe (%s) AS (%s) SELECT JSON_ARRAY(%s) FROM reckon_probe WHERE FALSE",
		strings.Join(names, ", "), p.statement.SQL, strings.Join(tests, ", ")))
	if err != nil {
		return err
	}
	defer prepared.Close()
	var answer []byte
	if err := prepared.QueryRow(p.statement.Args...).Scan(&answer); err != nil {
		return err
	}
	return json.Unmarshal(answer, &p.answers)
}
