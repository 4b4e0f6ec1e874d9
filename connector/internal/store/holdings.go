package store

// holding says how a table bears on a user who is erased, or whose work is handed on.
type holding struct {
	table string
	// column names a user. It is empty if none does.
	column string
	// work is handed on by a transfer, and deleted by an erasure.
	work bool
	// seen is the condition for rows that count as work to their user, if not all do.
	seen string
}

// holdings has every table. A test fails when a migration adds one that is not here.
var holdings = []holding{
	{table: "investigations", column: "owner", work: true, seen: "NOT hidden"},
	{table: "reports", column: "owner", work: true},
	{table: "definitions", column: "owner", work: true},
	{table: "schedules", column: "owner", work: true},
	{table: "kept_runs", column: "owner", work: true},

	// Ways in, which are nobody's to hand on.
	{table: "browsers", column: "user_name"},
	{table: "pairing_codes", column: "user_name"},
	{table: "revoked_tokens", column: "user_name"},
	{table: "shares", column: "user_name"},
	{table: "people", column: "name"},

	// These go with their schedule or investigation.
	{table: "schedule_runs"},
	{table: "entries"},
	{table: "steps"},
	{table: "sent"},
	{table: "feedback"},
	// These are the team's.
	{table: "test_questions"},
	{table: "exemptions"},
	// It is never rewritten, and only its retention removes a user from it.
	{table: "audit"},
	{table: "spent_nonces"},
	{table: "write_check"},
}
