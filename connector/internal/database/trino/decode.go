package trino

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/values"
	"reckon/connector/internal/database/zones"
	"reckon/protocol"
)

type resultColumn struct {
	Name, Type    string
	TypeSignature signature
}

// signature is a type. Each argument's value is a number, another signature, or a row's field.
type signature struct {
	RawType   string
	Arguments []struct{ Value json.RawMessage }
}

// decoder appends one value, which is given as JSON and is not null.
type decoder func(w *values.Writer, cell []byte)

func (d decoder) orNull(w *values.Writer, cell []byte) {
	if isNull(cell) {
		w.Literal("null")
	} else {
		d(w, cell)
	}
}

func isNull(cell []byte) bool { return cell[0] == 'n' }

// form is how one type's values are read and described.
type form struct {
	kind     database.Kind
	declared protocol.ColumnType
	decode   decoder
}

func (t signature) form() form {
	switch t.RawType {
	case "tinyint", "smallint", "integer", "bigint":
		return form{database.KindInteger, protocol.ColumnInteger, (*values.Writer).Integer}
	case "decimal":
		return form{database.KindDecimal, protocol.ColumnDecimal, unquoted((*values.Writer).Decimal)}
	case "real":
		return form{database.KindFloat, protocol.ColumnFloat, unquoted(float(32))}
	case "double":
		return form{database.KindFloat, protocol.ColumnFloat, unquoted(float(64))}
	case "boolean":
		return form{database.KindBoolean, protocol.ColumnBoolean, (*values.Writer).JSON}
	case "varchar", "char":
		return form{database.KindText, protocol.ColumnText, plain}
	case "varbinary": // base64 already
		return form{database.KindBinary, protocol.ColumnOther, plain}
	case "date":
		return form{database.KindDate, protocol.ColumnDate, plain}
	case "time", "time with time zone":
		return form{database.KindText, protocol.ColumnTime, plain}
	case "timestamp":
		return form{database.KindTimestamp, protocol.ColumnTimestamp, unquoted((*values.Writer).Timestamp)}
	case "timestamp with time zone":
		return form{database.KindTimestamp, protocol.ColumnInstant, unquoted(instants())}
	case "json":
		return form{database.KindJSON, protocol.ColumnOther, unquoted((*values.Writer).JSON)}
	case "array":
		return form{database.KindJSON, protocol.ColumnOther, t.array()}
	case "map":
		return form{database.KindJSON, protocol.ColumnOther, t.object()}
	case "row":
		return form{database.KindJSON, protocol.ColumnOther, t.row()}
	}
	return form{database.KindText, protocol.ColumnOther, plain}
}

// argument is the zero value if the type has none there.
func argument[T any](t signature, at int) (value T) {
	if at < len(t.Arguments) {
		_ = json.Unmarshal(t.Arguments[at].Value, &value)
	}
	return value
}

// plain gives a string as it is, and any other value as its JSON text.
var plain = unquoted((*values.Writer).Text)

func unquoted(decode decoder) decoder {
	return func(w *values.Writer, cell []byte) { decode(w, unquote(cell)) }
}

func unquote(cell []byte) []byte {
	if cell[0] != '"' {
		return cell
	}
	var text string
	if bytes.IndexByte(cell, '\\') < 0 || json.Unmarshal(cell, &text) != nil {
		return cell[1 : len(cell)-1]
	}
	return []byte(text)
}

func float(bits int) decoder {
	return func(w *values.Writer, text []byte) {
		if f, err := strconv.ParseFloat(string(text), bits); err == nil {
			w.Float(f, bits)
		} else {
			w.Unreadable("a number that cannot be read. Cast it to varchar")
		}
	}
}

const inUTC = ". Select it AT TIME ZONE 'UTC'"

// instants reads a wall clock and its zone: an offset, or a name with no offset beside it.
func instants() decoder {
	known := map[string]*time.Location{}
	return func(w *values.Writer, text []byte) {
		space := bytes.LastIndexByte(text, ' ')
		wall, name := text[:max(space, 0)], text[space+1:]
		switch {
		case bytes.IndexByte(wall, '-') != len("2025"): // a year before 0 or after 9999
			w.Text(text)
		case string(name) == "UTC":
			w.Timestamp(wall)
		case bytes.IndexAny(name, "+-") == 0:
			w.Timestamp(slices.Concat(wall, name))
		default:
			zone := known[string(name)]
			if zone == nil {
				zone, _ = time.LoadLocation(string(name))
				known[string(name)] = zone
			}
			if zone == nil {
				w.Unreadable("a time in a zone that Reckon does not know" + inUTC)
				return
			}
			w.LocalTimestamp(wall, func(wall time.Time) time.Time {
				instant, twice := zones.Instant(wall, zone)
				if twice || wall.Unix()-instant.Unix() != int64(zones.Offset(instant.In(zone))) {
					w.Unreadable("a time near a change of the clocks, and Trino does not say on which side of it" + inUTC)
				}
				return instant
			})
		}
	}
}

func list(w *values.Writer, elements [][]byte, decoderAt func(int) decoder) {
	w.Literal("[")
	for i, element := range elements {
		if i > 0 {
			w.Literal(",")
		}
		decoderAt(i).orNull(w, element)
	}
	w.Literal("]")
}

func (t signature) array() decoder {
	decode := argument[signature](t, 0).form().decode
	return func(w *values.Writer, cell []byte) { list(w, members(nil, cell), func(int) decoder { return decode }) }
}

// object reads a map, whose keys Trino has made text.
func (t signature) object() decoder {
	decode := argument[signature](t, 1).form().decode
	return func(w *values.Writer, cell []byte) {
		pairs := members(nil, cell)
		keys := make([]string, len(pairs)/2)
		for i := range keys {
			keys[i] = string(unquote(pairs[2*i]))
		}
		w.Object(keys, func(i int) { decode.orNull(w, pairs[2*i+1]) })
	}
}

// row gives an object if each field has a name of its own, and otherwise an array.
func (t signature) row() decoder {
	var names []string
	var decoders []decoder
	for at := range t.Arguments {
		field := argument[struct {
			FieldName     struct{ Name string }
			TypeSignature signature
		}](t, at)
		if name := field.FieldName.Name; name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
		decoders = append(decoders, field.TypeSignature.form().decode)
	}
	return func(w *values.Writer, cell []byte) {
		switch fields := members(nil, cell); {
		case len(fields) != len(decoders):
			w.Unreadable("a row that does not match its type. Select its fields")
		case len(names) == len(fields):
			w.Object(names, func(i int) { decoders[i].orNull(w, fields[i]) })
		default:
			list(w, fields, func(i int) decoder { return decoders[i] })
		}
	}
}
