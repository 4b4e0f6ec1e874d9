package investigation

import (
	"errors"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

// HandOver has turns that are under way take their next piece of work with next's configuration.
func (s *Service) HandOver(next *Service) { s.successor.Store(next) }

// follow moves the turn to the newest service, so that a new password or a stricter privacy holds from its next step.
func (t *turn) follow() (moved bool) {
	for next := t.successor.Load(); next != nil; next = t.successor.Load() {
		t.Service, moved = next, true
	}
	return moved
}

// endIfOutdated ends a turn that the configuration no longer allows, before more of it runs or is sent.
func (t *turn) endIfOutdated(c *store.Change) error {
	err := t.checkConfigured(c)
	problem, outdated := errors.AsType[*protocol.Problem](err)
	if !outdated {
		return err
	}
	if err := endOpenSteps(c, interrupted); err != nil {
		return err
	}
	return fail(c, problem)
}
