package database

// Survey is what could make a figure here differ from one that a person gets with the database's own client.
type Survey struct {
	// OtherZone is the server's own time zone, if over the last year its clocks differed from the environment's.
	OtherZone string
	// ZoneFault says why sessions cannot keep the environment's zone exactly. Its last sentence is the remedy.
	ZoneFault string
	// Restricted are the tables of which row-level security may hide rows from the account, and Hidden those of which it hides all.
	Restricted, Hidden []string
}

// EveryRowHidden begins the note on a query that read such a table.
const EveryRowHidden = "Row-level security hides every row"
