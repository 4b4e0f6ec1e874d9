package api

import (
	"net/http"
	"strconv"

	"reckon/protocol"
)

func (s *Server) feedbackRoutes(handle func(method, path string, serve route), investigation string) {
	const item = "/feedback/{seq:[0-9]+}"
	handle(http.MethodGet, investigation+"/feedback", s.givenFeedback)
	handle(http.MethodPost, investigation+"/feedback", s.giveFeedback)
	handle(http.MethodPost, investigation+item+"/shares", s.openFeedback)
	handle(http.MethodDelete, investigation+item, s.dismissFeedback)
	handle(http.MethodGet, "/v1/curation", s.curation)
	handle(http.MethodPost, "/v1/test-questions", s.saveTest)
	handle(http.MethodDelete, "/v1/test-questions/{id:[a-z0-9]+}", s.removeTest)
	handle(http.MethodPatch, "/v1/exemptions", s.exempt)
}

func (s *Server) givenFeedback(c *call) error {
	return c.reply(s.Feedback.Given(c.ctx, c.who, c.pathValue("id")))
}

func (s *Server) giveFeedback(c *call) error {
	var given protocol.Feedback
	if err := c.decode(&given); err != nil {
		return err
	}
	return c.done(s.Feedback.Give(c.ctx, c.who, c.pathValue("id"), given))
}

// seq is 0, which no entry has, if it is too large.
func (c *call) seq() int {
	seq, err := strconv.ParseInt(c.pathValue("seq"), 10, 32)
	if err != nil {
		return 0
	}
	return int(seq)
}

func (s *Server) openFeedback(c *call) error {
	return c.done(s.Feedback.Open(c.ctx, c.who, c.pathValue("id"), c.seq()))
}

func (s *Server) dismissFeedback(c *call) error {
	return c.done(s.Feedback.Dismiss(c.ctx, c.who, c.pathValue("id"), c.seq()))
}

func (s *Server) curation(c *call) error {
	environment := c.r.URL.Query().Get("environment")
	curation, err := s.Definitions.Curation(c.ctx, c.who, environment)
	if err == nil {
		curation.Feedback, err = s.Feedback.Waiting(c.ctx, c.who, environment)
	}
	return c.reply(curation, err)
}

func (s *Server) saveTest(c *call) error {
	var question protocol.TestQuestion
	if err := c.decode(&question); err != nil {
		return err
	}
	return c.done(s.Definitions.SaveTest(c.ctx, c.who, question))
}

func (s *Server) removeTest(c *call) error {
	return c.done(s.Definitions.RemoveTest(c.ctx, c.who, c.r.URL.Query().Get("environment"), c.pathValue("id")))
}

func (s *Server) exempt(c *call) error {
	var change protocol.ExemptionChange
	if err := c.decode(&change); err != nil {
		return err
	}
	return c.done(s.Definitions.Exempt(c.ctx, c.who, change))
}
