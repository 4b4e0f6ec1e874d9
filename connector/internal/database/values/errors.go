package values

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"reckon/connector/internal/database"
	"reckon/protocol"
)

// ResultTooLarge is the error for a result that passed its limit after so many rows.
func ResultTooLarge(maxBytes, rows int64) error {
	raise := ""
	if maxBytes < protocol.MaxDatasetBytes {
		raise = " IT can also raise the limit, which is limits.dataset in the connector's config."
	}
	return &database.Error{Fault: database.FaultTooLarge, Message: fmt.Sprintf(
		"The result is larger than the limit of %s, which it passed at row %s. "+
			"Narrow the query: select fewer columns, add a tighter filter or a lower LIMIT, or aggregate in SQL.%s",
		humanize.SIWithDigits(float64(maxBytes), 6, "B"), humanize.Comma(rows+1), raise)}
}

// RowTooLarge is the error for a row past MaxRowBytes, wherever that is noticed.
func RowTooLarge() error {
	return &database.Error{Fault: database.FaultTooLarge, Message: fmt.Sprintf(
		"One row is larger than the limit of %s. Narrow the query: leave out the large column, or select its length or a substring.",
		humanize.Bytes(MaxRowBytes))}
}

func tooDeep(column string) error {
	return &database.Error{Fault: database.FaultTooLarge, Message: fmt.Sprintf(
		"Column %q holds JSON nested deeper than %d levels. Select a part of it, or cast it to text.", column, protocol.MaxValueDepth)}
}
