package agent

import (
	_ "embed"
	"strings"
	"text/template"

	"github.com/dustin/go-humanize"

	"reckon/protocol"
)

//go:embed instructions.tmpl
var instructionsText string

// The usual delimiters are taken: the text is full of {{references}}.
var instructionsTemplate = template.Must(template.New("instructions").
	Delims("<%", "%>").
	Funcs(template.FuncMap{"bytes": func(n int64) string { return humanize.Bytes(uint64(n)) }}).
	Parse(instructionsText))

// instructions depend on the setting alone, so that a provider can cache them.
func instructions(setting protocol.Setting) (string, error) {
	var text strings.Builder
	err := instructionsTemplate.Execute(&text, struct {
		protocol.Setting
		PartBytes, DirectRows int64
	}{setting, protocol.MaxPartBytes, protocol.MaxDirectRows})
	return text.String(), err
}
