// Package relay is what the runtime asks of the bootstrap beyond its public API:
// exchanges that stay small in a large job, and that work after a failure.
package relay

import (
	"context"
	"slices"
)

// Relay carries a PE's messages through the bootstrap's coordinator.
type Relay interface {
	// Share is a collective call, like Allgather. A PE receives only the data of
	// those that name the same audience, and each distinct value once. Empty data
	// is left out.
	Share(ctx context.Context, what, audience string, data []byte) ([]Part, error)

	// Ask returns what another PE, or this one, answers to a question.
	Ask(ctx context.Context, rank int, question []byte) ([]byte, error)
	// OnQuestion sets the function that answers. It runs on goroutines of its own.
	OnQuestion(answer func(rank int, question []byte) ([]byte, error))

	// Census returns what the PEs say of themselves. A job has one census, taken
	// at the first call, so only a job that is ending should ask. PEs that are
	// dead or stopped are left out, and the result is empty if the coordinator is.
	Census() []Part
	// OnCensus sets the function that speaks for this PE.
	OnCensus(describe func() []byte)
}

// Part is data that some PEs gave alike. Its receivers must not change it.
type Part struct {
	Data []byte
	Runs [][2]int // the first and the last rank of each run, in order
}

// Ranks lists the PEs that gave the data, in order.
func (p Part) Ranks() []int {
	var ranks []int
	for _, run := range p.Runs {
		for rank := run[0]; rank <= run[1]; rank++ {
			ranks = append(ranks, rank)
		}
	}
	return ranks
}

// Parts groups equal data. Its zero value is empty.
type Parts struct {
	list  []Part
	index map[string]int
}

// Add takes the data of one PE. Ranks must come in ascending order.
func (p *Parts) Add(rank int, data []byte) {
	if len(data) == 0 {
		return
	}
	i, known := p.index[string(data)]
	if !known {
		if p.index == nil {
			p.index = map[string]int{}
		}
		i = len(p.list)
		p.index[string(data)], p.list = i, append(p.list, Part{Data: slices.Clone(data)})
	}
	part := &p.list[i]
	if last := len(part.Runs) - 1; last >= 0 && part.Runs[last][1] == rank-1 {
		part.Runs[last][1] = rank
	} else {
		part.Runs = append(part.Runs, [2]int{rank, rank})
	}
}

// List returns the parts, in the order of their first ranks.
func (p *Parts) List() []Part { return p.list }
