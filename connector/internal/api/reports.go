package api

import (
	"net/http"

	"reckon/protocol"
)

func (s *Server) reportRoutes(handle func(method, path string, serve route)) {
	const one = "/v1/reports/{id:[a-z0-9]+}"
	handle(http.MethodGet, "/v1/reports", s.listReports)
	handle(http.MethodPost, "/v1/reports", s.createReport)
	handle(http.MethodPost, "/v1/reports/drafts", s.draftReport)
	handle(http.MethodPost, "/v1/reports/reviews", s.reviewRecipe)
	handle(http.MethodPost, "/v1/reports/rewrites", s.rewriteRecipe)
	handle(http.MethodPost, "/v1/reports/trials", s.tryRecipe)
	handle(http.MethodGet, one, s.getReport)
	handle(http.MethodPatch, one, s.changeReport)
	handle(http.MethodDelete, one, s.deleteReport)
	handle(http.MethodPost, one+"/runs", s.runReport)
	handle(http.MethodPost, one+"/filters", s.reportFilters)
}

func (s *Server) listReports(c *call) error {
	return c.reply(s.Reports.List(c.ctx, c.who))
}

func (s *Server) createReport(c *call) error {
	var recipe protocol.Recipe
	if err := c.decode(&recipe); err != nil {
		return err
	}
	return c.reply(s.Reports.Create(c.ctx, c.who, recipe))
}

func (s *Server) draftReport(c *call) error {
	var request protocol.NewDraft
	if err := c.decode(&request); err != nil {
		return err
	}
	return c.reply(s.Reports.Draft(c.ctx, c.who, request.Investigation))
}

func (s *Server) reviewRecipe(c *call) error {
	var recipe protocol.Recipe
	if err := c.decode(&recipe); err != nil {
		return err
	}
	review := s.Reports.Review(recipe)
	var err error
	if id := c.r.URL.Query().Get("report"); id != "" {
		review.Breaks, err = s.Schedules.Breaks(c.ctx, c.who, id, recipe, review)
	}
	return c.reply(review, err)
}

func (s *Server) rewriteRecipe(c *call) error {
	var request protocol.NewRewrite
	if err := c.decode(&request); err != nil {
		return err
	}
	return c.reply(s.Reports.Rewrite(c.ctx, c.who, request))
}

func (s *Server) tryRecipe(c *call) error {
	var recipe protocol.Recipe
	if err := c.decode(&recipe); err != nil {
		return err
	}
	return c.reply(s.Reports.Try(c.ctx, c.who, recipe, c.r.URL.Query().Has("dry")))
}

func (s *Server) getReport(c *call) error {
	return c.reply(s.Reports.Get(c.ctx, c.who, c.pathValue("id")))
}

func (s *Server) changeReport(c *call) error {
	var change protocol.ReportChange
	if err := c.decode(&change); err != nil {
		return err
	}
	changed, err := s.Reports.Change(c.ctx, c.who, c.pathValue("id"), change)
	if err == nil && change.Recipe != nil {
		changed.Review.Breaks, err = s.Schedules.Breaks(c.ctx, c.who, changed.Summary.ID, changed.Recipe, *changed.Review)
	}
	return c.reply(changed, err)
}

func (s *Server) deleteReport(c *call) error {
	return c.done(s.Reports.Delete(c.ctx, c.who, c.pathValue("id")))
}

func (s *Server) reportFilters(c *call) error {
	var request protocol.NewRun
	if err := c.decode(&request); err != nil {
		return err
	}
	return c.reply(s.Reports.Filters(c.ctx, c.who, c.pathValue("id"), request))
}

func (s *Server) runReport(c *call) error {
	var request protocol.NewRun
	if err := c.decode(&request); err != nil {
		return err
	}
	return c.reply(s.Reports.Run(c.ctx, c.who, c.pathValue("id"), request))
}
