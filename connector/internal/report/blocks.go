package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reckon/connector/internal/reference"
	"reckon/protocol"
)

func stepsOf(blocks []protocol.Block) []*protocol.RecipeStep {
	var steps []*protocol.RecipeStep
	for _, block := range blocks {
		if block.Step != nil {
			steps = append(steps, block.Step)
		}
	}
	return steps
}

// cloneBlocks gives blocks whose steps may be changed.
func cloneBlocks(blocks []protocol.Block) []protocol.Block {
	blocks = slices.Clone(blocks)
	for i, block := range blocks {
		if block.Step != nil {
			blocks[i].Step = new(*block.Step)
		}
	}
	return blocks
}

func lastStepOf(recipe protocol.Recipe) int {
	last := recipe.LastStep
	for _, step := range stepsOf(recipe.Blocks) {
		number, _ := strconv.Atoi(strings.TrimPrefix(step.ID, "s"))
		last = max(last, number)
	}
	return last
}

// renumbered gives a recipe's steps the IDs that they get in an investigation, after a number of others.
func renumbered(recipe protocol.Recipe, after int) protocol.Recipe {
	recipe.Blocks = cloneBlocks(recipe.Blocks)
	ids := map[string]string{}
	for i, step := range stepsOf(recipe.Blocks) {
		ids[step.ID] = fmt.Sprintf("s%d", after+i+1)
		step.ID = ids[step.ID]
	}
	for i, block := range recipe.Blocks {
		recipe.Blocks[i].Text = replaceReferences(block.Text, func(cited reference.Reference) string {
			return strings.Replace(cited.Text, cited.Step, ids[cited.Step], 1)
		})
	}
	return recipe
}

func replaceReferences(text string, replace func(reference.Reference) string) string {
	var out strings.Builder
	copied := 0
	for _, cited := range reference.Find(text) {
		out.WriteString(text[copied:cited.Start] + replace(cited))
		copied = cited.End
	}
	return out.String() + text[copied:]
}
