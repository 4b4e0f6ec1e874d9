package investigation

import (
	"cmp"
	"time"

	"reckon/connector/internal/store"
	"reckon/protocol"
)

// fileWait is how long a replay waits for the user to choose a file.
const fileWait = 10 * time.Minute

// attach asks for the step that reads a file which the user has given their browser.
func (t *turn) attach(file protocol.ReadFileArgs) (store.Step, error) {
	step := ask(protocol.Step{Tool: protocol.ToolReadFile, Args: protocol.ArgsOf(file)})
	switch {
	case step.Invalid != "":
		return step, protocol.Problemf(protocol.ProblemInvalid, "This file cannot be attached: %s.", step.Invalid)
	case !t.driver.CanRun(step.Tool):
		return step, protocol.Problemf(protocol.ProblemInvalid, "A file is read in the browser. Attach it in the side panel.")
	}
	return step, nil
}

// recordReading keeps what a step was given, which in a replay may be another file, read in another way.
func recordReading(args *protocol.Args, file *protocol.FileResult) {
	args.File = cmp.Or(OneLine(file.Name), args.File)
	if file.Choices != nil && file.Choices.Valid() && len(file.Sheet) <= protocol.MaxFileNameBytes {
		args.Sheet, args.Choices = file.Sheet, file.Choices
	}
}

// isNamedAfterFile says that an investigation has only the title of the file that it began with, so that a question may name it.
func isNamedAfterFile(c *store.Change) bool {
	if c.Steps == 0 {
		return false
	}
	first, err := c.Step(1)
	return err == nil && first.Tool == protocol.ToolReadFile && first.Title == c.Title
}
