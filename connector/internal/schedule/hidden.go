package schedule

import (
	"context"
	"slices"
	"strings"

	"reckon/connector/internal/database"
)

// checkRowsAreVisible fails an alert that read a table of which it can see nothing, since its silence would pass for good news.
func (s *Service) checkRowsAreVisible(ctx context.Context, investigation string) error {
	_, steps, err := s.Store.Transcript(ctx, investigation)
	for _, step := range steps {
		if slices.ContainsFunc(step.Notes, func(note string) bool { return strings.HasPrefix(note, database.EveryRowHidden) }) {
			return invalid("This alert cannot be trusted: row-level security hides every row of a table that step %s (%s) reads. "+
				"Ask whoever runs the connector to run reckon health, which gives the fix.", step.ID, step.Title)
		}
	}
	return err
}
