package readers

import (
	"context"
	"regexp"
	"slices"

	"reckon/connector/internal/access"
	"reckon/protocol"
)

// forAuthors finds, in a saved page, what headless/for-readers.ts leaves out of a live one: the method, a check's fix
// and a step's error. Such a page escapes all its text, so each < starts a tag. The groups are what stays.
var forAuthors = regexp.MustCompile(`(?s)<details[^>]* class="method".*(</main>)|(⚠ Doubtful): [^<]*|` +
	`(<div class="notice danger".*?</b>)<p>[^<]*</p>|(<details class="muted"><summary>[^<]*</summary>)[^<]*`)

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
	opened.Page = forAuthors.ReplaceAllString(opened.Page, "$1$2$3$4")
	page.Title, page.KeptPage = opened.Run.Title, &opened
	return page, nil
}
