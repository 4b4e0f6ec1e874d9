package schedule

import (
	"slices"
	"sync"

	"reckon/connector/internal/store"
)

// sharedPlaces is how many runs compute at once, whoever owns them. One more place is kept for a due time
// of an owner who has none, so that nobody's slow reports hold up another's alert.
const sharedPlaces = 2

// places has the runs that this process is computing. A run that is only delivering has none.
// A process claims no more than it can start, so that other replicas get their share.
type places struct {
	mu   sync.Mutex
	runs []store.HeldRun
	// freed wakes the Runner.
	freed chan struct{}
}

// take holds a place for a run until the first call of leave.
func (p *places) take(run store.HeldRun) (leave func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.runs = append(p.runs, run)
	return sync.OnceFunc(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.runs = slices.DeleteFunc(p.runs, func(other store.HeldRun) bool { return other.Holder == run.Holder })
		select {
		case p.freed <- struct{}{}:
		default:
		}
	})
}

func (p *places) taken() occupants {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.runs)
}

type occupants []store.HeldRun

func (o occupants) full() bool { return len(o) > sharedPlaces }

// served are the owners whose due times must wait.
func (o occupants) served() (owners []string) {
	if len(o) >= sharedPlaces {
		for _, run := range o {
			owners = append(owners, run.Owner)
		}
	}
	return owners
}

// admit lets a user have one run by hand at a time, and never in the place that is kept.
func (o occupants) admit(run store.HeldRun) bool {
	if !run.ByHand {
		return !slices.Contains(o.served(), run.Owner)
	}
	return len(o) < sharedPlaces && !slices.ContainsFunc(o, func(other store.HeldRun) bool { return other.ByHand && other.Owner == run.Owner })
}
