package replay

import "reckon/protocol"

// Fetches says that a tool brings rows from outside the sandbox.
func Fetches(tool protocol.Tool) bool {
	return tool.Queries() || tool == protocol.ToolReadFile
}

// Binds says that a step is to bind a dataset. However it ends, an older one of that name is gone.
func Binds(step protocol.Step) bool {
	return Fetches(step.Tool) && protocol.MayNameDataset(step.Args.Dataset)
}

// Draws says that a tool's result is always in view.
func Draws(tool protocol.Tool) bool { return tool.Declaration().Yields == protocol.YieldsDisplay }

// ReadsSandbox says that a step's result depends on the steps before it.
func ReadsSandbox(step protocol.Step) bool {
	return step.Tool.Declaration().Runs == protocol.InBrowser && !Fetches(step.Tool)
}

// ClearsSandbox says that a step took the sandbox's state with it. Nobody knows
// how far an interrupted snippet got, so the sandbox is emptied after one.
func ClearsSandbox(step protocol.Step) bool {
	stopped := step.Outcome == protocol.OutcomeInterrupted && step.Tool == protocol.ToolRunJS && step.StartedAt != nil
	return stopped || step.Outcome == protocol.OutcomeKilled || step.Outcome == protocol.OutcomeCrashed
}

func changesSandbox(step protocol.Step) bool { return Binds(step) || step.Tool == protocol.ToolRunJS }

func usesSandbox(step protocol.Step) bool { return Binds(step) || ReadsSandbox(step) }
