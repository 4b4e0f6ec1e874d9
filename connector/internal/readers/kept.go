package readers

import (
	"context"
	"slices"

	"reckon/connector/internal/access"
	"reckon/protocol"
)

// ListKept is the page of a report's kept runs that who may open.
func (s *Service) ListKept(ctx context.Context, who access.Identity, id string) (Page, error) {
	_, page, err := s.find(ctx, who, id)
	page.ListsKept = err == nil
	return page, err
}

// OpenKept is the page of one of those.
func (s *Service) OpenKept(ctx context.Context, who access.Identity, id, run string) (Page, error) {
	_, page, err := s.find(ctx, who, id)
	if err != nil {
		return page, err
	}
	if !slices.ContainsFunc(page.Kept, func(listed protocol.KeptRun) bool { return listed.ID == run }) {
		return page, protocol.Problemf(protocol.ProblemNotFound, "There is no such kept run. It may have been deleted.")
	}
	if _, err := s.Turns.count(who.User); err != nil {
		return page, err
	}
	opened, err := s.Kept.Open(ctx, who, run)
	if err != nil {
		return page, err
	}
	page.Title, page.KeptPage = opened.Run.Title, &opened
	return page, nil
}
