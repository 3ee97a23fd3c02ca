//go:build linux

package ro

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rocshmem-go/rocshmem/internal/native/mpi"
)

// slowPE never answers a get or a message.
const slowPE = 3

// fakeMPI is as late and as disorderly as MPI may be. Puts take effect at the flush, last
// first. Gets and messages take effect after some looks.
type fakeMPI struct {
	mutex sync.Mutex
	ranks [slowPE + 1]*fakeRank
}

type fakeRank struct {
	*fakeMPI
	heap   []byte
	random *rand.Rand
	puts   map[int][]transfer
	gets   []func() bool // by request
	inbox  [][]byte

	calls   []string // but for those that look
	polls   atomic.Int64
	onFlush func() error
}

func newFakeMPI() *fakeMPI {
	f := new(fakeMPI)
	for i := range f.ranks {
		f.ranks[i] = &fakeRank{fakeMPI: f, heap: make([]byte, 1<<20), random: rand.New(rand.NewPCG(1, 2)), puts: map[int][]transfer{}}
	}
	return f
}

func (r *fakeRank) start(pe int, t transfer) (mpi.Handle, error) {
	r.calls = append(r.calls, [...]string{"put", "get"}[t.kind])
	if t.kind == put {
		r.puts[pe] = append(r.puts[pe], t)
		return 0, nil
	}
	r.gets = append(r.gets, func() bool {
		if pe == slowPE || r.random.IntN(3) > 0 {
			return false
		}
		r.mutex.Lock()
		defer r.mutex.Unlock()
		copy(t.data, r.ranks[pe].heap[t.at:])
		return true
	})
	return mpi.Handle(len(r.gets) - 1), nil
}

func (r *fakeRank) test(request mpi.Handle) (bool, error) { return r.gets[request](), nil }

func (r *fakeRank) flush(t target) error {
	r.calls = append(r.calls, "flush")
	r.mutex.Lock()
	for _, p := range slices.Backward(r.puts[t.pe]) {
		copy(r.ranks[t.pe].heap[p.at:], p.data)
	}
	r.mutex.Unlock()
	delete(r.puts, t.pe)
	if r.onFlush != nil {
		return r.onFlush()
	}
	return nil
}

func (r *fakeRank) Send(pe int, message []byte) error {
	r.calls = append(r.calls, "send")
	if len(message) > maxMessage {
		return errMalformed
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.ranks[pe].inbox = append(r.ranks[pe].inbox, slices.Clone(message))
	return nil
}

func (r *fakeRank) Receive() (message []byte, err error) {
	r.polls.Add(1)
	time.Sleep(100 * time.Microsecond) // or the made-up clock would stand still
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if len(r.inbox) > 0 && r.random.IntN(2) == 0 {
		message, r.inbox = r.inbox[0], r.inbox[1:]
	}
	return message, nil
}
