package api

import "reckon/protocol"

func (s *Server) history(c *call) error {
	query := c.r.URL.Query()
	return c.reply(s.Investigations.History(c.ctx, c.who, query.Get("search"), query.Get("after"), query.Get("shared") == "true"))
}

func (s *Server) tables(c *call) error {
	query := c.r.URL.Query()
	return c.reply(s.Investigations.Outline(c.ctx, c.who, query.Get("environment"), query.Get("key")))
}

func (s *Server) tenants(c *call) error {
	return c.reply(s.Investigations.Tenants(c.ctx, c.who, c.r.URL.Query().Get("environment")))
}

func (s *Server) leaveOut(c *call) error {
	var request protocol.TenantKeys
	if err := c.decode(&request); err != nil {
		return err
	}
	return c.reply(s.Investigations.LeaveOut(c.ctx, c.who, c.pathValue("id"), request))
}

func (s *Server) create(c *call) error {
	var request protocol.NewInvestigation
	if err := c.decode(&request); err != nil {
		return err
	}
	return c.reply(s.Investigations.Create(c.ctx, c.who, request))
}

func (s *Server) thread(c *call) error {
	return c.reply(s.Investigations.Thread(c.ctx, c.who, c.pathValue("id")))
}

func (s *Server) schema(c *call) error {
	return c.reply(s.Investigations.Schema(c.ctx, c.who, c.pathValue("id")))
}

func (s *Server) sent(c *call) error {
	return c.reply(s.Investigations.Sent(c.ctx, c.who, c.pathValue("id")))
}

func (s *Server) rename(c *call) error {
	var request protocol.Rename
	if err := c.decode(&request); err != nil {
		return err
	}
	return c.reply(s.Investigations.Rename(c.ctx, c.who, c.pathValue("id"), request.Title))
}

func (s *Server) delete(c *call) error {
	err := s.Investigations.Delete(c.ctx, c.who, c.pathValue("id"))
	if err == nil {
		// An outside agent's rows need not wait in memory for their time to run out.
		s.MCP.Headless.Drop(c.pathValue("id"))
	}
	return c.done(err)
}

func (s *Server) export(c *call) error {
	var request protocol.Export
	if err := c.decode(&request); err != nil {
		return err
	}
	return c.done(s.Investigations.Export(c.ctx, c.who, c.pathValue("id"), request))
}
