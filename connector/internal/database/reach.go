package database

// Reach is how a tenant's account compares with what the tenant should read.
type Reach struct {
	// Schemas are the tenant's own and the shared ones. There are none if the connection names no schema.
	Schemas []string
	// Beyond are the other schemas in which the account may read a table, and Databases the other databases.
	Beyond, Databases []string
	// Catalog is set if it may read the catalog.
	Catalog bool
	// Empty are the entries of shared_schemas in which a query can read nothing.
	Empty []string
}
