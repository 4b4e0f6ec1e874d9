package mysql

import (
	"fmt"
	"slices"
	"strings"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/values"
)

// maxWarnings is how many kinds of warning become notes.
const maxWarnings = 3

// aboutWording are the warnings that some syntax is deprecated, which say nothing of the result.
var aboutWording = []uint16{1287, 1681, 3005, 3719, 3778, 3962}

// checkWarnings catches the values that the server cuts short, or turns into 0 or NULL, with only a warning.
func (s *backend) checkWarnings(encoder *values.Encoder) error {
	var warnings []struct {
		Level   string `db:"Level"`
		Code    uint16 `db:"Code"`
		Message string `db:"Message"`
	}
	if err := s.conn.Select(&warnings, "SHOW WARNINGS"); err != nil {
		return s.fault(err)
	}
	var noted []uint16
	for _, warning := range warnings {
		if err := warningFault(warning.Code); err != nil {
			return err
		}
		if warning.Level == "Note" || slices.Contains(aboutWording, warning.Code) || slices.Contains(noted, warning.Code) || len(noted) == maxWarnings {
			continue
		}
		noted = append(noted, warning.Code)
		encoder.Note(database.Note{FromData: true, Text: fmt.Sprintf("The database warned, so a value may have been cut short, or taken as 0 or NULL: %.200s (%s).",
			strings.ToValidUTF8(warning.Message, "\uFFFD"), codeOf(warning.Code))})
	}
	return nil
}

func warningFault(number uint16) error {
	switch number {
	case 1260, 1301, 1931:
		return &database.Error{Fault: database.FaultTooLarge, Code: codeOf(number), Message: "The database cut the result short at a limit of its own (" +
			codeOf(number) + "). Narrow the query: build shorter values, or read fewer rows."}
	}
	return nil
}
