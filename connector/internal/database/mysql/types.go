package mysql

import (
	"bytes"
	"strings"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/values"
)

// decoder writes a value that is not a binary number.
type decoder func(w *values.Writer, data []byte)

func decoderFor(typeName string) (database.Kind, decoder) {
	switch strings.TrimPrefix(typeName, "unsigned ") {
	case "tinyint", "smallint", "mediumint", "int", "bigint", "year", "bit":
		return database.KindInteger, (*values.Writer).Integer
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
