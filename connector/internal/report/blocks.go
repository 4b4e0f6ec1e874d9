package report

import (
	"cmp"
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
	ids := map[string]string{}
	for i, step := range stepsOf(recipe.Blocks) {
		ids[step.ID] = fmt.Sprintf("s%d", after+i+1)
	}
	recipe.Blocks = withIDs(recipe.Blocks, ids)
	return recipe
}

// withIDs gives every step its new ID, in references too.
func withIDs(blocks []protocol.Block, ids map[string]string) []protocol.Block {
	blocks = cloneBlocks(blocks)
	for i, block := range blocks {
		if block.Step != nil {
			block.Step.ID = ids[block.Step.ID]
		}
		blocks[i].Text = replaceReferences(block.Text, func(cited reference.Reference) string {
			return strings.Replace(cited.Text, cited.Step, cmp.Or(ids[cited.Step], cited.Step), 1)
		})
	}
	return blocks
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
