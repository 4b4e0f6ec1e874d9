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
	return render("instructions", setting, false)
}

// OutsideBriefing is the same for an agent that calls Reckon, except in how it calls and answers.
func OutsideBriefing(setting protocol.Setting) (string, error) {
	return render("instructions", setting, true)
}

// OutsideInstructions only lead to the briefing. They take no setting, so none can make them longer than a client keeps.
func OutsideInstructions() (string, error) {
	return render("before briefing", protocol.Setting{}, true)
}

func render(name string, setting protocol.Setting, outside bool) (string, error) {
	var text strings.Builder
	err := instructionsTemplate.ExecuteTemplate(&text, name, struct {
		protocol.Setting
		PartBytes, DirectRows int64
		Outside               bool
	}{setting, protocol.MaxPartBytes, protocol.MaxDirectRows, outside})
	return text.String(), err
}
