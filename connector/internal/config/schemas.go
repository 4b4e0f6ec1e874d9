package config

import "regexp"

const maxSharedSchemas = 50

var schemaPattern = regexp.MustCompile("^[^*,\"`[:cntrl:]]{1,64}$")

// readSharedSchemas tells an empty list, which shares nothing, from none, which leaves a single database's queries free.
func readSharedSchemas(t *table) []string {
	names := t.list("shared_schemas", schemaPattern, `a list of schemas, each by its exact name with no pattern or inner quotes, such as ["common", "rates"]`)
	if len(names) > maxSharedSchemas {
		t.reject("shared_schemas", "can name at most %d schemas", maxSharedSchemas)
	}
	if names == nil && t.has("shared_schemas") {
		return []string{}
	}
	return names
}
