package api

import (
	"net/http"

	"reckon/connector/internal/kept"
	"reckon/protocol"
)

func (s *Server) keptRoutes(handle func(method, path string, serve route), investigation string) {
	const one = "/v1/kept/{id:[a-z0-9]+}"
	handle(http.MethodPost, investigation+"/kept", s.keep)
	handle(http.MethodGet, "/v1/kept", s.listKept)
	handle(http.MethodGet, one, s.openKept)
	handle(http.MethodDelete, one, s.deleteKept)
}

func (s *Server) keep(c *call) error {
	var request protocol.NewKeptRun
	// JSON spells each quote of the two pages with two bytes.
	if err := c.decodeUpTo(&request, 4*protocol.MaxKeptBytes, kept.ErrTooLarge); err != nil {
		return err
	}
	return c.reply(s.Kept.Keep(c.ctx, c.who, c.pathValue("id"), request))
}

func (s *Server) listKept(c *call) error {
	switch query := c.r.URL.Query(); {
	case query.Has("report"):
		return c.reply(s.Kept.OfReport(c.ctx, c.who, query.Get("report")))
	case query.Has("investigation"):
		return c.reply(s.Kept.OfInvestigation(c.ctx, c.who, query.Get("investigation")))
	}
	return c.reply(s.Kept.Own(c.ctx, c.who))
}

func (s *Server) openKept(c *call) error {
	return c.reply(s.Kept.Open(c.ctx, c.who, c.pathValue("id")))
}

func (s *Server) deleteKept(c *call) error {
	return c.done(s.Kept.Delete(c.ctx, c.who, c.pathValue("id")))
}
