package api

import (
	"net/http"

	"reckon/protocol"
)

func (s *Server) definitionRoutes(handle func(method, path string, serve route)) {
	const one = "/v1/definitions/{id:[a-z0-9]+}"
	handle(http.MethodGet, "/v1/definitions", s.listDefinitions)
	handle(http.MethodPatch, one, s.shareDefinition)
	handle(http.MethodDelete, one, s.removeDefinition)
}

func (s *Server) listDefinitions(c *call) error {
	return c.reply(s.Definitions.List(c.ctx, c.who, c.r.URL.Query().Get("environment")))
}

func (s *Server) shareDefinition(c *call) error {
	var change protocol.DefinitionChange
	if err := c.decode(&change); err != nil {
		return err
	}
	return c.done(s.Definitions.Share(c.ctx, c.who, c.pathValue("id"), change.Shared != nil && *change.Shared))
}

func (s *Server) removeDefinition(c *call) error {
	return c.done(s.Definitions.Remove(c.ctx, c.who, c.pathValue("id")))
}
