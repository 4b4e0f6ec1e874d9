// Package definition keeps what a team's words mean, for the agent's instructions.
package definition

import (
	"context"
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"reckon/connector/internal/access"
	"reckon/connector/internal/config"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// Another's private definition must look like none at all.
var errNotFound = protocol.Problemf(protocol.ProblemNotFound, "There is no such definition. It may have been removed.")

// Service returns a *protocol.Problem for whatever the caller can mend; any other error is the store's.
type Service struct {
	Config *config.Config
	Store  *store.Store
}

// List returns what goes to the model with who's questions about an environment.
func (s Service) List(ctx context.Context, who access.Identity, environment string) (protocol.Definitions, error) {
	configured, known := s.Config.Environments[environment]
	if !known || !who.MayUse(environment) {
		return protocol.Definitions{}, protocol.Problemf(protocol.ProblemForbidden, "%.80q is not an environment that you may use. Choose another.", environment)
	}
	found, err := s.Store.DefinitionsFor(ctx, who.User, environment)
	return protocol.Definitions{Notes: configured.Notes, Definitions: found, Curator: who.MayCurate(environment)}, err
}

// Keep stores a private definition as part of an investigation's change, and returns it as stored.
func Keep(c *store.Change, environment, typed string) (string, error) {
	text, err := oneLine(typed)
	if err != nil {
		return "", err
	}
	return text, explain(c.AddDefinition(environment, text))
}

// Add stores any user's definition, for whoever runs the connector.
func (s Service) Add(ctx context.Context, operator string, definition protocol.Definition) (_ protocol.Definition, err error) {
	if definition.Text, err = oneLine(definition.Text); err != nil {
		return definition, err
	}
	if definition.Owner, _, err = s.Store.Spelling(ctx, definition.Owner); err != nil {
		return definition, err
	}
	added, err := s.Store.AddDefinition(ctx, operator, definition)
	return added, explain(err)
}

// Share is for curators. A definition that is no longer shared goes back to its owner.
func (s Service) Share(ctx context.Context, who access.Identity, id string, shared bool) error {
	found, err := s.read(ctx, who, id)
	if err != nil {
		return err
	}
	if !who.MayCurate(found.Environment) {
		return errNotCurator
	}
	return explain(s.Store.ShareDefinition(ctx, who.User, id, shared))
}

// Remove deletes one of who's private definitions or, for a curator, a shared one.
func (s Service) Remove(ctx context.Context, who access.Identity, id string) error {
	found, err := s.read(ctx, who, id)
	if err != nil {
		return err
	}
	if found.Shared && !who.MayCurate(found.Environment) {
		return errNotCurator
	}
	return explain(s.Store.RemoveDefinition(ctx, who.User, id))
}

var errNotCurator = protocol.Problemf(protocol.ProblemForbidden,
	"Only a curator can change what is shared with everyone. Ask one, or ask for a code made with `reckon pair --curator`.")

func (s Service) read(ctx context.Context, who access.Identity, id string) (protocol.Definition, error) {
	found, err := s.Store.Definition(ctx, id)
	if err == nil && (!who.MayUse(found.Environment) || !found.Shared && found.Owner != who.User) {
		return found, store.Refusal(errNotFound, store.AuditRecord{Reason: "The definition is another user's, or of an environment that this one may not use."})
	}
	return found, explain(err)
}

// oneLine joins lines, so that a definition stays one item of the list that the model reads.
func oneLine(typed string) (string, error) {
	text := strings.Join(strings.FieldsFunc(typed, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	switch length := utf8.RuneCountInString(text); {
	case length == 0:
		return "", protocol.Problemf(protocol.ProblemInvalid, "Say what to keep, as in /remember Active means an order in the last 90 days.")
	case length > protocol.MaxDefinitionLength:
		return "", protocol.Problemf(protocol.ProblemTooLarge,
			"A definition can have at most %d characters, and this has %d. Shorten it, or split it.", protocol.MaxDefinitionLength, length)
	}
	return text, nil
}

func explain(err error) error {
	switch {
	case errors.Is(err, store.ErrNotFound):
		return errNotFound
	case errors.Is(err, store.ErrTooManyDefinitions):
		return protocol.Problemf(protocol.ProblemTooLarge,
			"An environment can have %d shared definitions, and as many of each user's own. Remove one first.", protocol.MaxDefinitions)
	}
	return err
}
