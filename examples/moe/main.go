//go:build linux

// Command moe runs one layer of a mixture of experts, with an expert on each PE:
// it dispatches tokens, combines the answers, and checks the result.
//
//	go run ./examples/moe -n 4
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/shmem"
)

//go:embed moe.hip
var source string

// Each PE has so many tokens of hidden numbers, and each token goes to so many experts.
const tokens, hidden, choices = 128, 64, 2

// layer is Layer of moe.hip. A buffer in it becomes a pointer.
type layer struct {
	Tokens                             shmem.Buffer[float32]
	Experts                            shmem.Buffer[int32]
	Weights, Result                    shmem.Buffer[float32]
	Slots                              shmem.Buffer[int32]
	Outbox, Inbox                      shmem.Buffer[float32]
	Sent, SentAt, Received, ReceivedAt shmem.Buffer[uint64]
}

func main() {
	n := flag.Int("n", 4, "PEs in this process, unless a launcher started it")
	flag.Parse()
	log.SetFlags(0)
	cfg, err := config.Load()
	if err != nil {
		log.Fatal(err)
	}
	if err := shmem.Run(context.Background(), cfg, *n, run); err != nil {
		log.Fatal(err)
	}
}

func run(pe *shmem.PE) error {
	l, err := newLayer(pe)
	if err != nil {
		return err
	}
	program, err := pe.CompileSource(hip.Source{Name: "moe.hip", Code: source, Defines: []string{
		fmt.Sprint("TOKENS=", tokens), fmt.Sprint("HIDDEN=", hidden), fmt.Sprint("CHOICES=", choices),
	}})
	if err != nil {
		return err
	}
	me, b := pe.Rank(), newBatch(pe)
	if err := errors.Join(l.Tokens.Put(me, 0, b.tokens), l.Experts.Put(me, 0, b.experts), l.Weights.Put(me, 0, b.weights)); err != nil {
		return err
	}
	for _, step := range []struct {
		kernel string
		blocks int
	}{{"dispatch", 1}, {"expert", 8}, {"combine", 1}} {
		if err := program.Launch(step.kernel, hip.Dim{X: step.blocks}, hip.Dim{X: 256}, l); err != nil {
			return err
		}
	}
	if err := pe.Synchronize(); err != nil {
		return err
	}
	result := make([]float32, tokens*hidden)
	if err := l.Result.Get(me, 0, result); err != nil {
		return err
	}
	if err := b.check(result); err != nil {
		return err
	}
	fmt.Printf("PE %d: all %d tokens are right\n", me, tokens)
	return nil
}

func newLayer(pe *shmem.PE) (l layer, err error) {
	const trips = tokens * choices
	alloc(pe, &err, tokens*hidden, &l.Tokens, &l.Result)
	alloc(pe, &err, trips, &l.Experts, &l.Slots)
	alloc(pe, &err, trips, &l.Weights)
	alloc(pe, &err, trips*hidden, &l.Outbox)
	alloc(pe, &err, pe.Size()*trips*hidden, &l.Inbox) // every token could choose this expert
	alloc(pe, &err, pe.Size(), &l.Sent, &l.SentAt, &l.Received, &l.ReceivedAt)
	return l, err
}

// alloc gives each buffer n elements, unless there has been an error.
func alloc[T shmem.Number](pe *shmem.PE, err *error, n int, buffers ...*shmem.Buffer[T]) {
	for _, b := range buffers {
		if *err == nil {
			*b, *err = shmem.Alloc[T](pe, n)
		}
	}
}

// batch is one PE's tokens, and what a router chose for them.
type batch struct {
	tokens, weights []float32
	experts         []int32
}

// newBatch favours the first experts, so that their loads differ. Its numbers are
// small enough for the arithmetic to be exact.
func newBatch(pe *shmem.PE) (b batch) {
	random := rand.New(rand.NewPCG(uint64(pe.Rank()), 0))
	for range tokens * hidden {
		b.tokens = append(b.tokens, float32(random.IntN(100)))
	}
	for range tokens * choices {
		b.experts = append(b.experts, int32(min(random.IntN(pe.Size()), random.IntN(pe.Size()))))
		b.weights = append(b.weights, float32(1+random.IntN(7))/8)
	}
	return b
}

// check works the layer out again, on the host alone.
func (b batch) check(result []float32) error {
	for i, got := range result {
		token, column := i/hidden, i%hidden
		var want float32
		for choice := token * choices; choice < (token+1)*choices; choice++ {
			want += b.weights[choice] * (b.tokens[i]*float32(b.experts[choice]+2) + float32(column))
		}
		if got != want {
			return fmt.Errorf("token %d, column %d: got %v, want %v", token, column, got, want)
		}
	}
	return nil
}
