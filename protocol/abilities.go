package protocol

import "slices"

// Ability names something that a driver may ask for. The extension asks for all, and a script need not.
type Ability string

// The abilities.
const (
	// AbilityChoices is an answer's offer of values, of which the user picks some.
	AbilityChoices Ability = "choices"
	// AbilityWaiting is word that a step waits for its turn on the database.
	AbilityWaiting Ability = "waiting"
	// AbilityBatches is a row stream of typed columns, in place of lines of rows.
	AbilityBatches Ability = "batches"
)

// Has says whether the driver asked for an ability.
func (d Driver) Has(ability Ability) bool { return slices.Contains(d.Features, ability) }
