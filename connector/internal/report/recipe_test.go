package report

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"reckon/connector/internal/reference"
	"reckon/protocol"
)

func queryBlock(id, sql string) protocol.Block {
	return protocol.Block{Step: &protocol.RecipeStep{ID: id, Tool: protocol.ToolQuery, Title: "Was " + id, Args: protocol.Args{SQL: sql}}}
}

func recipeOf(blocks ...protocol.Block) protocol.Recipe {
	return protocol.Recipe{Version: protocol.RecipeVersion, Title: "Orders", Environment: "shop", Blocks: blocks}
}

func TestRenumberingKeepsEachReferenceOnItsStep(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		var blocks []protocol.Block
		for _, n := range random.Perm(30)[:1+random.IntN(20)] {
			id := fmt.Sprintf("s%d", n+1)
			blocks = append(blocks, queryBlock(id, "SELECT 1"), protocol.Block{Text: fmt.Sprintf("%s is {{ %s.%s|number}}", id, id, id)})
		}
		random.Shuffle(len(blocks), func(i, j int) { blocks[i], blocks[j] = blocks[j], blocks[i] })
		saved, err := bare.settle(recipeOf(blocks...))
		require.NoError(t, err)
		require.Equal(t, blocks, saved.Blocks, "saving changes no ID")
		settled := renumbered(saved, 0)

		titles := map[string]string{}
		for i, step := range stepsOf(settled.Blocks) {
			require.Equal(t, fmt.Sprintf("s%d", i+1), step.ID)
			titles[step.ID] = step.Title
		}
		for _, block := range settled.Blocks {
			for _, cited := range reference.Find(block.Text) {
				require.Equal(t, "Was "+strings.Fields(block.Text)[0], titles[cited.Step])
				require.Equal(t, []any{strings.Fields(block.Text)[0]}, cited.Path)
			}
		}
	}
}

func TestSettleSaysWhatIsWrong(t *testing.T) {
	add := func(block protocol.Block, times int) func(*protocol.Recipe) {
		return func(r *protocol.Recipe) {
			for range times {
				r.Blocks = append(r.Blocks, block)
			}
		}
	}
	parameter := func(name, kind, value string) func(*protocol.Recipe) {
		return func(r *protocol.Recipe) {
			r.Parameters = []protocol.Parameter{{Name: name, Type: protocol.ParameterType(kind), Value: value}}
		}
	}
	for want, spoil := range map[string]func(*protocol.Recipe){
		"this one says 99":                func(r *protocol.Recipe) { r.Version = 99 },
		"title cannot be empty":           func(r *protocol.Recipe) { r.Title = " " },
		"at least one step":               func(r *protocol.Recipe) { r.Blocks = nil },
		"at most 500 steps":               add(queryBlock("s2", "SELECT 1"), 500),
		"1000 blocks":                     add(protocol.Block{Text: "a"}, 1000),
		"Block 2: a reset takes no text":  add(protocol.Block{Text: "a", Reset: true}, 1),
		"{{period}} needs a period":       add(protocol.Block{Text: "{{period}}"}, 1),
		"{{params.x}} names no parameter": add(protocol.Block{Text: "{{params.x}}"}, 1),
		"reads no catalog":                add(protocol.Block{Text: "{{key}}"}, 1),
		"500000 bytes":                    add(protocol.Block{Text: strings.Repeat("a", protocol.MaxRecipeBytes)}, 1),
		"Block 2: it must have either":    add(protocol.Block{}, 1),
		"Block 2: its step needs an id":   add(queryBlock("s1", "SELECT 1"), 1),
		"Block 2: a query needs its sql":  add(queryBlock("s2", ""), 1),
		"Block 2: {{s9.n}} cites a step":  add(protocol.Block{Text: "{{s9.n}}"}, 1),
		"{{s1.a + 1}} is malformed":       add(protocol.Block{Text: "{{s1.a + 1}}"}, 1),
		"tool must be one of":             func(r *protocol.Recipe) { r.Blocks[0].Step.Tool = protocol.ToolFindTables },
		"is not a period":                 func(r *protocol.Recipe) { r.Period = &protocol.Period{Name: "soon"} },
		"at most 20 parameters":           func(r *protocol.Recipe) { r.Parameters = make([]protocol.Parameter, 21) },
		"cannot name a parameter":         parameter("a b", "text", ""),
		":from belongs to the period":     parameter("from", "text", ""),
		"must be a number":                parameter("n", "number", "1,000"),
		"must be a date":                  parameter("d", "date", "03/01/2025"),
		"must be text, number or date":    parameter("d", "money", "1"),
		"The value of t is over 1000 byt": parameter("t", "text", strings.Repeat("a", 1001)),
	} {
		recipe := recipeOf(queryBlock("s1", "SELECT 1"))
		spoil(&recipe)
		_, err := bare.settle(recipe)
		require.ErrorContains(t, err, want)
	}
}
