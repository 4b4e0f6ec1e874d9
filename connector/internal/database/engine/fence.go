package engine

import (
	"context"
	"slices"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/fence"
	"reckon/connector/internal/database/guard"
)

// Schemas is a Backend on a server that keeps its tables in schemas.
type Schemas interface {
	Home() fence.Home
	// Confine keeps Tables and Columns to the area's schemas, and Describe's foreign keys to its tables.
	Confine(area *fence.Area)
	// Resolve gives each reference its schema, and may drop those that cannot leave the area.
	// It refuses a function that reaches objects which the query does not name.
	Resolve(references []guard.Reference) ([]guard.Reference, error)
	// Readable lists the schemas in which the account may read a table, and the other databases, which no query can name.
	Readable() (schemas, databases []string, _ error)
}

// SearchPath is a Backend that looks in several schemas for a name that has none.
type SearchPath interface {
	SchemasOf(tables []string) ([]string, error)
}

// confine returns nil if the session may read whatever its account may.
func (db *opened) confine(s Backend) *fence.Area {
	server, ok := s.(Schemas)
	if !ok || db.Fence == nil {
		return nil
	}
	area := db.Fence.Around(server.Home())
	server.Confine(area)
	return area
}

func (db *opened) checkFence(s Backend, statement guard.Statement) error {
	area := db.confine(s)
	if area == nil {
		return nil
	}
	references, err := statement.References()
	if err != nil {
		return err
	}
	if references, err = s.(Schemas).Resolve(references); err != nil {
		return err
	}
	for _, reference := range references {
		if err := area.Check(reference); err != nil {
			return err
		}
	}
	return nil
}

// readCatalog is the one way to a session for a look-up.
func readCatalog[T any](ctx context.Context, db *opened, job func(Backend) (T, error)) (T, error) {
	return inBackend(ctx, db, defaultTimeout, func(s Backend) (T, error) {
		if area := db.confine(s); area != nil {
			s = confined{s, area}
		}
		return job(s)
	})
}

// confined lists only the area's tables, and has no Neighbours.
type confined struct {
	Backend
	area *fence.Area
}

func (c confined) Tables() ([]ListedTable, error) { return c.shown(c.Backend.Tables()) }

func (c confined) TableNames() ([]ListedTable, error) {
	if quick, ok := c.Backend.(QuickNames); ok {
		return c.shown(quick.TableNames())
	}
	return c.Tables()
}

func (c confined) shown(entries []ListedTable, err error) ([]ListedTable, error) {
	return filter(entries, func(e ListedTable) bool { return c.area.Shows(e.stored()) }), err
}

func (e ListedTable) stored() fence.Table { return fence.Table{Schema: e.Schema, Name: e.Table} }

func (db *opened) Reach(ctx context.Context) (*database.Reach, error) {
	return inBackend(ctx, db, defaultTimeout, func(s Backend) (*database.Reach, error) {
		server, ok := s.(Schemas)
		if !ok {
			return &database.Reach{}, nil
		}
		readable, databases, err := server.Readable()
		area := db.confine(s)
		if area == nil || err != nil {
			return &database.Reach{Schemas: readable, Databases: databases}, err
		}
		reach := &database.Reach{Schemas: area.Schemas, Databases: databases}
		reach.Beyond = slices.DeleteFunc(slices.Clone(readable), area.Covers)
		reach.Empty = slices.DeleteFunc(slices.Clone(area.Shared), func(shared string) bool {
			return area.Covers(shared) && slices.ContainsFunc(readable, func(schema string) bool { return area.Fold(schema) == area.Fold(shared) })
		})
		inside, err := listForSchema(s)
		reach.Catalog = slices.ContainsFunc(reach.Beyond, area.IsCatalogs) ||
			slices.ContainsFunc(inside, func(e ListedTable) bool { return area.InCatalog(e.stored()) })
		return reach, err
	})
}

func (db *opened) SchemasOf(ctx context.Context, tables []string) ([]string, error) {
	if db.engine.DatabaseIsSchema {
		return slices.Repeat([]string{db.target.Database}, len(tables)), nil
	}
	return inBackend(ctx, db, defaultTimeout, func(s Backend) ([]string, error) {
		if searcher, ok := s.(SearchPath); ok {
			return searcher.SchemasOf(tables)
		}
		return make([]string, len(tables)), nil
	})
}
