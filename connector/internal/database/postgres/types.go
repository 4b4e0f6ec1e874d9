package postgres

import (
	"bytes"
	_ "embed" // for the SQL
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/lib/pq"
	"github.com/lib/pq/oid"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/values"
)

//go:embed sql/types.sql
var typesSQL string

// decoder writes a value that the server sent as text. It may overwrite the text.
type decoder func(w *values.Writer, text []byte)

type field struct {
	name     string
	modifier int32
	dataType
}

type dataType struct {
	OID      oid.Oid
	TypeName string `db:"type_name"`
	// Element and Delimiter are set for an array.
	Element   oid.Oid
	Delimiter string
}

// lookUpTypes completes each field's type. Only arrays and the database's own types cost a query.
func (s *backend) lookUpTypes(fields []field) error {
	var unknown []int64
	for i, f := range fields {
		if name := oid.TypeName[f.OID]; name != "" && name[0] != '_' {
			fields[i].TypeName = strings.ToLower(name)
		} else {
			unknown = append(unknown, int64(f.OID))
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	var types []dataType
	if err := s.conn.Select(&types, typesSQL, pq.Array(unknown)); err != nil {
		return err
	}
	for _, found := range types {
		for i := range fields {
			if fields[i].OID == found.OID {
				fields[i].dataType = found
			}
		}
	}
	return nil
}

func (f field) decoder() (database.Kind, decoder) {
	if f.Delimiter == "" {
		return scalar(f.OID, f.modifier)
	}
	_, element := scalar(f.Element, f.modifier)
	return database.KindJSON, array(element, f.Delimiter[0])
}

func scalar(id oid.Oid, modifier int32) (database.Kind, decoder) {
	switch id {
	case oid.T_int2, oid.T_int4, oid.T_int8, oid.T_oid:
		return database.KindInteger, (*values.Writer).Integer
	case oid.T_numeric:
		return database.KindDecimal, (*values.Writer).Decimal
	case oid.T_float4, oid.T_float8:
		return database.KindFloat, (*values.Writer).FloatText
	case oid.T_bool:
		return database.KindBoolean, boolean
	case oid.T_timestamp, oid.T_timestamptz:
		return database.KindTimestamp, (*values.Writer).Timestamp
	case oid.T_date:
		return database.KindDate, (*values.Writer).Text
	case oid.T_json, oid.T_jsonb:
		return database.KindJSON, (*values.Writer).JSON
	case oid.T_bytea:
		return database.KindBinary, bytea
	case oid.T_bit:
		// Where the width is unknown or huge, the digits are a string and not a quantity.
		if 1 <= modifier && modifier <= 64 {
			return database.KindInteger, bits
		}
	}
	return database.KindText, (*values.Writer).Text
}

func boolean(w *values.Writer, text []byte) { w.Literal(strconv.FormatBool(string(text) == "t")) }

func bytea(w *values.Writer, text []byte) {
	digits, isHex := bytes.CutPrefix(text, []byte(`\x`))
	size, err := hex.Decode(text, digits)
	if !isHex || err != nil {
		w.Unreadable("bytea that is not in hex. Select encode(column, 'base64')")
	}
	w.Binary(text[:size])
}

func bits(w *values.Writer, text []byte) {
	var n uint64
	for _, digit := range text {
		n = n<<1 | uint64(digit-'0')
	}
	w.Uint(n)
}
