package api

import (
	"reckon/connector/internal/investigation"
	"reckon/protocol"
)

func (c *call) caller() investigation.Caller {
	return investigation.Caller{Identity: c.who, Investigation: c.pathValue("id"), Emit: c.emit}
}

func (s *Server) send(c *call) error {
	var message protocol.Message
	if err := c.decode(&message); err != nil {
		return err
	}
	return s.Investigations.Send(c.ctx, c.caller(), message)
}

func (s *Server) resume(c *call) error {
	var resume protocol.Resume
	if err := c.decode(&resume); err != nil {
		return err
	}
	return s.Investigations.Resume(c.ctx, c.caller(), resume)
}

func (s *Server) stop(c *call) error {
	return c.reply(s.Investigations.Stop(c.ctx, c.who, c.pathValue("id")))
}

func (s *Server) rows(c *call) error {
	var request protocol.RowsRequest
	if err := c.decode(&request); err != nil {
		return err
	}
	return s.Investigations.Rows(c.ctx, c.caller(), c.pathValue("step"), request, c)
}

func (s *Server) behind(c *call) error {
	var figure protocol.Behind
	if err := c.decode(&figure); err != nil {
		return err
	}
	return c.reply(s.Investigations.Behind(c.ctx, c.who, c.pathValue("id"), c.pathValue("step"), figure))
}

func (s *Server) result(c *call) error {
	var result protocol.StepResult
	if err := c.decode(&result); err != nil {
		return err
	}
	return s.Investigations.Result(c.ctx, c.caller(), c.pathValue("step"), result)
}
