package report

import (
	"maps"
	"math/big"
	"slices"

	"reckon/protocol"
)

// flow follows data from step to step. A set of steps is a bit for each index.
type flow struct {
	steps []protocol.Step
	// needs holds each step and all that must run before it.
	needs   []*big.Int
	effects []effects
	// sources holds, for each name, the steps that made its present value.
	sources map[string]*big.Int
	// opaque steps may have changed anything.
	opaque *big.Int
}

func trace(steps []protocol.Step) *flow {
	f := &flow{steps: steps, sources: map[string]*big.Int{}, opaque: new(big.Int)}
	for _, step := range steps {
		switch args := step.Args; step.Tool {
		case protocol.ToolRunJS:
			f.follow(effectsOf(args.Code))
		case protocol.ToolRenderChart:
			f.follow(effects{reads: nameSet{args.Dataset: true}})
		default:
			f.follow(effects{binds: nameSet{args.Dataset: true}})
		}
	}
	return f
}

func (f *flow) follow(step effects) {
	index := len(f.needs)
	f.effects = append(f.effects, step)
	needs := new(big.Int).SetBit(new(big.Int), index, 1)
	f.needs = append(f.needs, needs)
	if step.opaque {
		for i, earlier := range f.steps[:index] {
			if earlier.Tool == protocol.ToolRunJS || earlier.Tool == protocol.ToolQuery && earlier.Args.Dataset != "" {
				needs.SetBit(needs, i, 1)
			}
		}
		f.opaque = needs
		return
	}
	if f.steps[index].Tool != protocol.ToolQuery {
		step = f.read(step, needs)
	}

	for name, sources := range f.sources {
		// Values with a common source may share rows, so a change to one may be a change to all.
		if step.mutates && new(big.Int).And(sources, needs).Sign() != 0 {
			f.sources[name] = new(big.Int).Or(sources, needs)
		}
	}
	for name := range step.assigns {
		f.sources[name] = new(big.Int).Or(f.sourcesOf(name), needs)
	}
	for name := range step.binds {
		f.sources[name] = needs
	}
}

// read adds the sources of what a step reads to needs. It returns the step's
// effects together with those of the earlier functions that it may call.
func (f *flow) read(step effects, needs *big.Int) effects {
	needs.Or(needs, f.opaque)
	step.assigns = maps.Clone(step.assigns)
	calls := f.steps[len(f.effects)-1].Tool == protocol.ToolRunJS
	followed := make([]bool, len(f.effects)-1)
	for pending := slices.Collect(maps.Keys(step.reads)); len(pending) > 0; {
		for _, name := range pending {
			needs.Or(needs, f.sourcesOf(name))
		}
		pending = nil
		for i := range followed {
			earlier := f.effects[i]
			if !calls || followed[i] || needs.Bit(i) == 0 || len(earlier.deferred) == 0 {
				continue
			}
			followed[i] = true
			pending = slices.AppendSeq(pending, maps.Keys(earlier.deferred))
			step.mutates = step.mutates || earlier.mutates
			for name := range earlier.assigns {
				if earlier.deferred[name] {
					step.assigns[name] = true
				}
			}
		}
	}
	return step
}

func (f *flow) sourcesOf(name string) *big.Int {
	if sources, known := f.sources[name]; known {
		return sources
	}
	return new(big.Int)
}

// isResult says whether a step that the user typed was for looking at: not a
// definition, an input to a later step, or a query that a later one replaced.
func (f *flow) isResult(index int) bool {
	step := f.steps[index]
	if step.Tool == protocol.ToolRunJS {
		return f.effects[index].yields
	}
	if slices.ContainsFunc(f.needs[index+1:], func(later *big.Int) bool { return later.Bit(index) == 1 }) {
		return false
	}
	return step.Args.Dataset == "" || f.sourcesOf(step.Args.Dataset).Bit(index) == 1
}
