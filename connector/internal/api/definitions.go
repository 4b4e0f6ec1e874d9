package api

import (
	"net/http"

	"reckon/protocol"
)

func (s *Server) definitionRoutes(handle func(method, path string, serve route)) {
	const one = "/v1/definitions/{id:[a-z0-9]+}"
	handle(http.MethodGet, "/v1/definitions", s.listDefinitions)
	handle(http.MethodPost, "/v1/definitions", s.proposeDefinition)
	handle(http.MethodPost, "/v1/definitions/trials", s.tryDefinition)
	handle(http.MethodPost, one+"/approval", s.approveDefinition)
	handle(http.MethodPatch, one, s.changeDefinition)
	handle(http.MethodDelete, one, s.removeDefinition)
}

func (s *Server) listDefinitions(c *call) error {
	return c.reply(s.Definitions.List(c.ctx, c.who, c.r.URL.Query().Get("environment")))
}

func (s *Server) proposeDefinition(c *call) error {
	var draft protocol.DefinitionDraft
	if err := c.decode(&draft); err != nil {
		return err
	}
	return c.reply(s.Definitions.Propose(c.ctx, c.who, draft))
}

func (s *Server) tryDefinition(c *call) error {
	var draft protocol.DefinitionDraft
	if err := c.decode(&draft); err != nil {
		return err
	}
	return c.reply(s.Definitions.Try(c.ctx, c.who, draft))
}

func (s *Server) approveDefinition(c *call) error {
	var approval protocol.DefinitionApproval
	if err := c.decode(&approval); err != nil {
		return err
	}
	return c.reply(s.Definitions.Approve(c.ctx, c.who, c.pathValue("id"), approval))
}

func (s *Server) changeDefinition(c *call) error {
	var change protocol.DefinitionChange
	if err := c.decode(&change); err != nil {
		return err
	}
	return c.done(s.Definitions.Change(c.ctx, c.who, c.pathValue("id"), change))
}

func (s *Server) removeDefinition(c *call) error {
	return c.done(s.Definitions.Remove(c.ctx, c.who, c.pathValue("id")))
}
