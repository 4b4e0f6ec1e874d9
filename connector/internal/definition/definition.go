// Package definition keeps a team's words, approved tables and metrics, and decides who may change them.
package definition

import (
	"cmp"
	"context"
	"errors"

	"reckon/connector/internal/access"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

var (
	// Another's private definition must look like none at all.
	errNotFound   = protocol.Problemf(protocol.ProblemNotFound, "There is no such definition. It may have been removed.")
	errNotCurator = protocol.Problemf(protocol.ProblemForbidden,
		"Only a curator can change what is shared with everyone. Ask one, or ask whoever runs the connector to make you one.")
)

// Databases finds the database for an environment and tenant key.
type Databases interface {
	Database(ctx context.Context, environment, key string) (database.Database, error)
	// Language is that of the environment's own connection.
	Language(environment string) (database.Language, error)
}

// Service returns a *protocol.Problem for whatever the caller can mend; any other error is the store's.
type Service struct {
	Config    *config.Config
	Store     *store.Store
	Databases Databases
	// Choose fills in a default environment and tenant key, and checks both against the pairing.
	Choose func(who access.Identity, environment, key string) (config.Environment, string, error)
}

// List returns an environment's shared definitions and who's own, and for a curator all that are proposed.
func (s Service) List(ctx context.Context, who access.Identity, environment string) (protocol.Definitions, error) {
	if err := s.checkMayUse(who, environment); err != nil {
		return protocol.Definitions{}, err
	}
	list := s.Store.DefinitionsFor
	if who.MayCurate(environment) {
		list = s.Store.DefinitionsToCurate
	}
	found, err := list(ctx, who.User, environment)
	for i, definition := range found {
		found[i].Clash = clash(definition, found)
	}
	return protocol.Definitions{Notes: s.Config.Environments[environment].Notes, Definitions: found, Curator: who.MayCurate(environment)}, err
}

func (s Service) checkMayUse(who access.Identity, environment string) error {
	if _, known := s.Config.Environments[environment]; !known || !who.MayUse(environment) {
		return protocol.Problemf(protocol.ProblemForbidden, "%.80q is not an environment that you may use. Choose another.", environment)
	}
	return nil
}

func (s Service) checkCurator(who access.Identity, environment string) error {
	if err := s.checkMayUse(who, environment); err != nil || who.MayCurate(environment) {
		return err
	}
	return errNotCurator
}

// Change shares a word, stops sharing any definition, or proposes a word.
func (s Service) Change(ctx context.Context, who access.Identity, id string, change protocol.DefinitionChange) error {
	return s.revise(ctx, who, id, func(r store.Revision, found protocol.Definition) error {
		switch {
		case (change.Shared == nil) == (change.Proposed == nil):
			return protocol.Problemf(protocol.ProblemInvalid, "Give either shared or proposed.")
		case change.Proposed != nil:
			return proposeWord(r, found, *change.Proposed)
		case !who.MayCurate(found.Environment):
			return errNotCurator
		case found.Shared == *change.Shared:
			return nil
		case found.Shared:
			return withdraw(r, found, who.User)
		case found.Name != "":
			return protocol.Problemf(protocol.ProblemInvalid, "A table or metric is shared by approving it, which runs it first. Approve it.")
		}
		found.Shared, found.Proposed = true, false
		_, err := r.Put(found, store.AuditDefinitionShared)
		return err
	})
}

// withdraw gives a shared definition back to its owner or, if it was the team's, to the curator.
func withdraw(r store.Revision, d protocol.Definition, curator string) error {
	if err := checkUnneeded(r, d); err != nil {
		return err
	}
	event := store.AuditDefinitionKept
	// It stays before the curators, so that they can undo this.
	d.Shared, d.Owner = false, cmp.Or(d.Owner, curator)
	d.Proposed = d.Name != "" || d.Owner != curator
	if d.Name != "" {
		event = store.AuditDefinitionWithdrawn
	}
	_, err := r.Put(d, event)
	return err
}

// Remove deletes one of who's own definitions or, for a curator, a shared one or a draft. A colleague's word is only declined.
func (s Service) Remove(ctx context.Context, who access.Identity, id string) error {
	return s.revise(ctx, who, id, func(r store.Revision, found protocol.Definition) error {
		switch {
		case found.Shared && !who.MayCurate(found.Environment):
			return errNotCurator
		case !found.Shared && found.Name == "" && found.Owner != who.User:
			return proposeWord(r, found, false)
		}
		return remove(r, found)
	})
}

// Delete removes anyone's definition, for whoever runs the connector, or returns store.ErrNotFound.
func (s Service) Delete(ctx context.Context, operator, id string) error {
	return s.Store.Revise(ctx, operator, func(r store.Revision) error {
		found, err := r.Definition(id)
		if err != nil {
			return err
		}
		return remove(r, found)
	})
}

func remove(r store.Revision, d protocol.Definition) error {
	if err := checkUnneeded(r, d); err != nil {
		return err
	}
	return r.Remove(d)
}

// revise is a transaction on a definition that who can see.
func (s Service) revise(ctx context.Context, who access.Identity, id string, change func(store.Revision, protocol.Definition) error) error {
	return explain(s.Store.Revise(ctx, who.User, func(r store.Revision) error {
		found, err := r.Definition(id)
		if err := cmp.Or(err, checkVisible(who, found)); err != nil {
			return err
		}
		return change(r, found)
	}))
}

func checkVisible(who access.Identity, d protocol.Definition) error {
	if who.MayUse(d.Environment) && (d.Shared || d.Owner == who.User || d.Proposed && who.MayCurate(d.Environment)) {
		return nil
	}
	return store.Refusal(errNotFound,
		store.AuditRecord{Reason: "The definition is another user's, or of an environment that this one may not use."})
}

// Label says what a table or metric is, as in "metric revenue".
func Label(d protocol.Definition) string {
	if d.Table != nil {
		return "table " + d.Name
	}
	return "metric " + d.Name
}

func explain(err error) error {
	switch {
	case errors.Is(err, store.ErrNotFound):
		return errNotFound
	case errors.Is(err, store.ErrTooManyDefinitions):
		return protocol.Problemf(protocol.ProblemTooLarge,
			"An environment can have %d shared words, and as many of each user's own. Remove one first.", protocol.MaxDefinitions)
	case errors.Is(err, store.ErrTooManyDrafts):
		return protocol.Problemf(protocol.ProblemTooLarge,
			"A user can have %d drafts in an environment. Remove some, or have them approved, first.", protocol.MaxDrafts)
	}
	return err
}
