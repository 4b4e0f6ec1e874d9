package api

import (
	"errors"

	"reckon/connector/internal/access"
	"reckon/connector/internal/version"
	"reckon/protocol"
)

func (s *Server) pair(c *call) error {
	var request protocol.PairRequest
	if err := c.decode(&request); err != nil {
		return err
	}
	door := access.AnyDoor
	if s.knowsOrigin(c.r.Header.Get("Origin")) {
		door = access.PanelDoor
	}
	paired, err := s.Auth.PairAt(c.ctx, door, request)
	if errors.Is(err, access.ErrReadersCode) {
		return protocol.Problemf(protocol.ProblemForbidden,
			"That code is for reading shared reports, which needs no extension. Open %s%s in any browser, and type it there.",
			s.originOf(c.r), protocol.ReadersPath)
	}
	return c.reply(paired, err)
}

func (s *Server) unpair(c *call) error { return c.done(s.Auth.Unpair(c.ctx, c.who)) }

func (s *Server) session(c *call) error {
	session := protocol.Session{
		Protocol:     protocol.Version,
		Version:      version.Version,
		User:         c.who.User,
		Environments: s.Investigations.Environments(c.who),
		DatasetBytes: s.Investigations.Config.Limits.Dataset,
		Example:      s.Example,
		Features: []string{
			"replay", "definitions", "sockets", "tables", "chart_formats", "hand_over", "sharing", "environments", "files", "schedules", "sent", "terms",
		},
	}
	for i, environment := range session.Environments {
		waiting, err := s.Feedback.Waiting(c.ctx, c.who, environment.Name)
		if err != nil {
			return err
		}
		session.Environments[i].Curator, session.Environments[i].Feedback = c.who.MayCurate(environment.Name), len(waiting)
	}
	if s.Investigations.Agent != nil {
		session.Model = s.Investigations.Agent.Name()
	}
	// A session must be had even while the store fails, so that Status can say why.
	session.Unread, _ = s.Investigations.Unread(c.ctx, c.who)
	return c.reply(session, nil)
}
