package gate

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"reckon/connector/internal/database"
	"reckon/connector/internal/database/tenants"
	"reckon/protocol"
)

var plainWord = regexp.MustCompile(`^\pL+$`)

// WithoutKeys is what was read of the tables of one tenant, which stands in for the others, with no key in it.
// Another's key that is a plain word may be a column's name too, so that is hidden only where it is quoted as a value.
func (p Private) WithoutKeys(schema Receipt, standIns ...string) Receipt {
	keys := slices.DeleteFunc(slices.Clone(p.Tenants), func(key string) bool {
		return plainWord.MatchString(key) && !slices.Contains(standIns, key) && !strings.Contains(schema.text, "'"+key+"'")
	})
	return Receipt{tenants.NamesOf(keys...).Hide(schema.text)}
}

// repeatsKey says that a column has each row's own tenant's key as a number, which by its value alone could be any figure.
func repeatsKey(result *database.Result, at int) bool {
	differs := func(row []json.RawMessage) bool { return `"`+string(row[at])+`"` != string(row[0]) }
	return result.Tenants != nil && len(result.Head) > 0 && !slices.ContainsFunc(result.Head, differs)
}

// showsKey finds a key by its value, since a snippet can read a column without naming it.
func (p Private) showsKey(result protocol.SnippetResult) bool {
	if len(p.Tenants) == 0 {
		return false
	}
	names, parts := tenants.NamesOf(p.Tenants...), slices.Concat(result.Keys, result.Logs)
	if result.Value != nil {
		parts = append(parts, *result.Value)
	}
	if result.Error != nil && names.In(result.Error.Name+" "+result.Error.Message) {
		return true
	}
	return slices.ContainsFunc(parts, func(part protocol.Part) bool {
		return names.In(string(encode(part.Key))+part.Shape) || names.In(string(releasable(part)))
	})
}

// tenantNotes tell the agent how to read the rows of several tenants. They count those, and name none.
func tenantNotes(ran *protocol.StepTenants) []string {
	notes := []string{"Each tenant gave its own rows, so no row is a figure for all of them."}
	if ran.LeftOut != nil {
		notes = append(notes, "The user has left out "+english.Plural(len(ran.LeftOut), "tenant", "")+". Say so in the answer.")
	}
	return notes
}

// onTenants follows the reason for a failure.
func onTenants(failed *database.FailedTenants) string {
	switch {
	case failed == nil:
		return ""
	case len(failed.Keys) == failed.Asked:
		return " " + failed.Extent()
	}
	return " " + failed.Extent() + " The user can see which, and may go on without them."
}
