package api

import (
	"net/http"

	"reckon/connector/internal/access"
	"reckon/protocol"
)

func (s *Server) signInRoutes(handle func(method, path string, serve route)) {
	handle(http.MethodGet, protocol.SignInPath, func(c *call) error { return c.reply(s.Auth.WaysIn(), nil) })
	handle(http.MethodPost, protocol.SignInStartPath, s.startSignIn)
	handle(http.MethodPost, protocol.SignInFinishPath, s.finishSignIn)
}

func (s *Server) startSignIn(c *call) error {
	var start protocol.SignInStart
	if err := c.decode(&start); err != nil {
		return err
	}
	return c.reply(s.Auth.StartSignIn(c.ctx, start))
}

func (s *Server) finishSignIn(c *call) error {
	var finish protocol.SignInFinish
	if err := c.decode(&finish); err != nil {
		return err
	}
	return c.reply(s.Auth.FinishSignIn(c.ctx, access.AnyDoor, finish))
}
