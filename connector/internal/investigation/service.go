// Package investigation runs conversations: it asks the agent, runs its steps
// and records both. All state is in the store, so any replica can carry a turn on.
package investigation

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"

	"reckon/connector/internal/access"
	"reckon/connector/internal/agent"
	"reckon/connector/internal/config"
	"reckon/connector/internal/database"
	"reckon/connector/internal/database/dsn"
	"reckon/connector/internal/metrics"
	"reckon/connector/internal/store"
	"reckon/protocol"
)

// Databases finds the database for an environment and tenant key.
type Databases interface {
	Database(ctx context.Context, environment, key string) (database.Database, error)
	// Tenant is Database, with where that is, and Keys lists a catalog's tenants.
	Tenant(ctx context.Context, environment, key string) (database.Database, dsn.Target, error)
	Keys(ctx context.Context, environment string) ([]string, error)
	// Language is that of the environment's own connection.
	Language(environment string) (database.Language, error)
	Overview(ctx context.Context, environment, key string) database.Overview
	// Table is a recent definition of one, or nil.
	Table(ctx context.Context, environment, key, table string) *database.Table
	Outline(ctx context.Context, environment, key string) (*protocol.Outline, error)
}

// Service is safe for concurrent use. Its methods return a *protocol.Problem
// for whatever the caller can mend; any other error is the store's.
type Service struct {
	Config    *config.Config
	Store     *store.Store
	Databases Databases
	Reports   Reports
	// Agent is nil when no model is configured.
	Agent   agent.Agent
	Metrics *metrics.Metrics
	Log     *slog.Logger

	successor atomic.Pointer[Service]
}

// ErrNotFound makes another user's investigation look the same as one that does not exist.
var ErrNotFound = protocol.Problemf(protocol.ProblemNotFound, "There is no such investigation. It may have been deleted, or not be shared with you.")

// Create starts an investigation. Its environments, tenant keys and privacy are fixed from here on.
func (s *Service) Create(ctx context.Context, who access.Identity, request protocol.NewInvestigation) (protocol.Investigation, error) {
	return s.CreateWith(ctx, who, request, func(*store.Change) error { return nil })
}

// CreateWith also makes a first change, in the same transaction.
func (s *Service) CreateWith(ctx context.Context, who access.Identity, request protocol.NewInvestigation, first func(*store.Change) error) (protocol.Investigation, error) {
	sources, err := s.chooseAll(ctx, who, request.Sources(), request.Tenants)
	if err != nil {
		return protocol.Investigation{}, err
	}
	if request.Title != "" {
		if err := protocol.CheckName("A title", request.Title); err != nil {
			return protocol.Investigation{}, err
		}
	}
	started := protocol.Investigation{Title: request.Title, Status: protocol.StatusIdle, Budget: s.Config.Limits.Release}
	if started.Privacy, started.Columns, err = s.terms(request, sources); err != nil {
		return protocol.Investigation{}, err
	}
	started.SetSources(sources)
	created, err := s.Store.Create(ctx, store.Investigation{Owner: who.User, Investigation: started}, func(c *store.Change) error {
		if err := c.Audit(store.AuditRecord{Event: store.AuditCreated}); err != nil {
			return err
		}
		return first(c)
	})
	return created.Investigation.Investigation, err
}

// Rename sets an investigation's title.
func (s *Service) Rename(ctx context.Context, who access.Identity, id, title string) (protocol.Investigation, error) {
	if err := protocol.CheckName("A title", title); err != nil {
		return protocol.Investigation{}, err
	}
	renamed, err := s.Change(ctx, who, id, func(c *store.Change) error {
		c.Title = title
		return nil
	})
	return renamed.Investigation.Investigation, err
}

// Delete removes an investigation. A step that was running gets its end in the audit log first.
func (s *Service) Delete(ctx context.Context, who access.Identity, id string) error {
	_, err := s.Change(ctx, who, id, func(c *store.Change) error {
		if err := StopTurn(c); err != nil {
			return err
		}
		if err := c.Audit(store.AuditRecord{Event: store.AuditDeleted}); err != nil {
			return err
		}
		return c.Delete()
	})
	return err
}

// Export audits that rows are about to be saved, or refuses.
func (s *Service) Export(ctx context.Context, who access.Identity, id string, export protocol.Export) error {
	if !slices.Contains(protocol.ExportFormats, export.Format) {
		return protocol.Problemf(protocol.ProblemInvalid, "An export's format must be one of %s.", strings.Join(protocol.ExportFormats, ", "))
	}
	if err := protocol.CheckName("An export's source", export.Source); err != nil {
		return err
	}
	return s.Exporting(ctx, who, id, func(c *store.Change) error {
		return c.Audit(store.AuditRecord{Event: store.AuditExport, User: who.User, Subject: export.Source, Format: export.Format, Rows: &export.Rows})
	})
}

// Exporting is a transaction on an investigation that who may read, and whose results may leave.
func (s *Service) Exporting(ctx context.Context, who access.Identity, id string, apply func(*store.Change) error) error {
	_, err := s.visit(ctx, who, id, func(c *store.Change) error {
		if err := s.CheckExport(c.Sources()); err != nil {
			return err
		}
		return apply(c)
	})
	return err
}

// CheckExport refuses if what was read from any of these may not leave.
func (s *Service) CheckExport(sources protocol.Sources) error {
	for _, name := range sources.Names() {
		if !s.Config.Environments[name].Export {
			return protocol.Problemf(protocol.ProblemForbidden, "Downloads are turned off for %s. Whoever runs the connector can allow them.", name)
		}
	}
	return nil
}

// Change is a transaction on an investigation of who's own.
func (s *Service) Change(ctx context.Context, who access.Identity, id string, apply func(*store.Change) error) (*store.Change, error) {
	return s.visit(ctx, who, id, func(c *store.Change) error {
		if c.Owner != who.User {
			return protocol.Problemf(protocol.ProblemForbidden, "This investigation is %s's, and only they can change it. Continue in a copy.", c.Owner)
		}
		return apply(c)
	})
}
