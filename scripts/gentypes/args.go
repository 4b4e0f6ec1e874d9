package main

import (
	"fmt"
	"go/format"
	"log"
	"reflect"
	"strings"

	"reckon/protocol"
)

const argsPreamble = `// Code generated from tool_*.go by "go tool task generate". DO NOT EDIT.

package protocol

// Args are a step's checked arguments. Each tool uses its own few.
type Args struct {
	// Params are a report's values: the :names in SQL, or a snippet's params. Numbers names those that are numbers.
	// Nulls names those that are All.
	Params map[string]string ` + "`json:\"params,omitempty\"`" + `
	Numbers []string ` + "`json:\"numbers,omitempty\"`" + `
	Nulls []string ` + "`json:\"nulls,omitempty\"`\n"

// goArgs joins every tool's arguments in the one struct that steps and recipes carry.
func goArgs() []byte {
	source, lines := argsPreamble, map[string]string{}
	for _, tool := range protocol.Tools() {
		for field := range tool.Arguments.Fields() {
			key := keyOf(field.Tag)
			line := fmt.Sprintf("%s %s `json:\"%s,omitempty\"`\n", field.Name, strings.ReplaceAll(field.Type.String(), "protocol.", ""), key)
			if earlier, taken := lines[key]; !taken {
				source, lines[key] = source+line, line
			} else if earlier != line {
				log.Fatalf("The argument %s of %s needs the name and type that it has in another tool: %s", key, tool.Name, earlier)
			}
		}
	}
	formatted, err := format.Source([]byte(source + "}\n"))
	if err != nil {
		log.Fatal(err)
	}
	return formatted
}

func keyOf(tag reflect.StructTag) string {
	key, _, _ := strings.Cut(tag.Get("json"), ",")
	return key
}
