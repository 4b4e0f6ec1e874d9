package mysql

import (
	"bytes"
	"fmt"
	"strings"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/values"
)

// decoder writes a value that the driver gives as bytes.
type decoder func(w *values.Writer, data []byte)

// cell scans one column straight into the encoder.
type cell struct {
	encoder *values.Encoder
	decode  decoder
}

func (c *cell) Scan(value any) error {
	switch value := value.(type) {
	case nil:
		c.encoder.Null()
	case []byte:
		c.decode(c.encoder.Cell(), value)
	case int64:
		c.encoder.Cell().Int(value)
	case float64:
		c.encoder.Cell().Float(value, 64)
	case float32:
		c.encoder.Cell().Float(float64(value), 32)
	default:
		return fmt.Errorf("the driver returned a %T", value)
	}
	return nil
}

func decoderFor(typeName string) (database.Kind, decoder) {
	switch strings.TrimPrefix(typeName, "unsigned ") {
	case "tinyint", "smallint", "mediumint", "int", "bigint", "year":
		return database.KindInteger, (*values.Writer).Integer // as digits only when too wide for int64
	case "bit":
		return database.KindInteger, bits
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

func bits(w *values.Writer, data []byte) {
	var n uint64
	for _, b := range data {
		n = n<<8 | uint64(b)
	}
	w.Uint(n)
}

// decimal drops ZEROFILL's padding, which JSON does not allow.
func decimal(w *values.Writer, text []byte) {
	for bytes.HasPrefix(text, []byte("0")) && len(text) > 1 && text[1] != '.' {
		text = text[1:]
	}
	w.Decimal(text)
}
