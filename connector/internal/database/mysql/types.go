package mysql

import (
	"bytes"
	"database/sql/driver"
	"strings"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/values"
)

// decoder writes a value that the driver gives as bytes.
type decoder func(w *values.Writer, data []byte)

func encode(encoder *values.Encoder, value driver.Value, decode decoder) {
	switch value := value.(type) {
	case nil:
		encoder.Null()
	case []byte:
		decode(encoder.Cell(), value)
	case int64:
		encoder.Cell().Int(value)
	case float64:
		encoder.Cell().Float(value, 64)
	case float32:
		encoder.Cell().Float(float64(value), 32)
	default:
		encoder.Cell().Unreadable("a type that Reckon does not know. Cast it to CHAR")
	}
}

func decoderFor(typeName string, rows driver.Rows, column int) (database.Kind, decoder) {
	switch strings.TrimPrefix(typeName, "unsigned ") {
	case "tinyint", "smallint", "mediumint", "int", "bigint", "year":
		return database.KindInteger, (*values.Writer).Integer // as digits only when too wide for int64
	case "bit":
		return database.KindInteger, bitDecoder(rows, column)
	case "decimal":
		return database.KindDecimal, decimal
	case "float", "double":
		return database.KindFloat, (*values.Writer).FloatText
	case "datetime", "timestamp":
		return database.KindTimestamp, (*values.Writer).Timestamp
	case "date":
		return database.KindDate, (*values.Writer).Text
	case "json":
		return database.KindJSON, (*values.Writer).JSON
	case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob", "geometry", "vector":
		return database.KindBinary, (*values.Writer).Binary
	}
	return database.KindText, (*values.Writer).Text
}

// decimal drops ZEROFILL's padding, which JSON does not allow.
func decimal(w *values.Writer, text []byte) {
	for bytes.HasPrefix(text, []byte("0")) && len(text) > 1 && text[1] != '.' {
		text = text[1:]
	}
	w.Decimal(text)
}
