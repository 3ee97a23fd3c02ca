//go:build linux

package shmem

import (
	"fmt"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/barrier"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/site"
)

// argument is one that all members of a collective call must give alike.
type argument struct {
	name  string
	value int64
	show  func(int64) string // nil for a plain number
}

func (a argument) text(value uint64) string {
	if a.show != nil {
		return a.show(int64(value))
	}
	return fmt.Sprint(int64(value))
}

// offer is what one member brings to an exchange.
type offer struct {
	call    uint64 // a hash of its name
	site    site.ID
	refused uint64 // not 0 if its own arguments are bad
	values  [5]uint64
}

// mix adds a word to a hash.
func mix(hash, word uint64) uint64 {
	hash = (hash ^ word) * 0x9e3779b97f4a7c15
	return hash ^ hash>>29
}

func hashName(call string) (hash uint64) {
	for i := range len(call) {
		hash = hash<<7 ^ hash>>57 ^ uint64(call[i])
	}
	return hash
}

// digest stands for a call and its arguments in a barrier.
func digest(call string, arguments []argument) uint64 {
	hash := mix(0, hashName(call))
	for i := range arguments {
		hash = mix(hash, uint64(arguments[i].value))
	}
	return hash >> 8 &^ digestFlags
}

// agree is a barrier that fails on every member unless all arguments match and
// none has a refusal. The team then stays in step. Only a disagreement costs more
// than the barrier.
func (t *Team) agree(call string, refusal error, arguments ...argument) error {
	_, err := t.agreeWith(0, call, refusal, arguments...)
	return err
}

// agreeWith is agree that also spreads flags, and returns those of all members.
func (t *Team) agreeWith(flags uint64, call string, refusal error, arguments ...argument) (uint64, error) {
	if err := t.begin(call); err != nil {
		return 0, err
	}
	if refusal != nil {
		flags |= discord
	}
	flags, err := t.meet(call, digest(call, arguments)|flags)
	if flags&discord == 0 || err != nil {
		return flags, err
	}
	return flags, t.disagreement(call, refusal, arguments)
}

// disagreement finds out why the members' digests differed.
func (t *Team) disagreement(call string, refusal error, arguments []argument) error {
	values := make([]uint64, len(arguments))
	for i, a := range arguments {
		values[i] = uint64(a.value)
	}
	all, err := t.gather(call, refusal, values...)
	if err != nil {
		return err
	}
	for i, a := range arguments {
		if odd := slices.IndexFunc(all, func(o offer) bool { return o.values[i] != all[0].values[i] }); odd >= 0 {
			return fmt.Errorf("%s: %w: the %s is %s on PE %d, but %s on PE %d; they call it at %v and %v", call, ErrArgument, a.name,
				a.text(all[0].values[i]), t.WorldRank(0), a.text(all[odd].values[i]), t.WorldRank(odd), all[0].site, all[odd].site)
		}
	}
	return nil
}

// exchange is a barrier that returns every member's values.
func (t *Team) exchange(call string, values ...uint64) ([]offer, error) {
	if err := t.begin(call); err != nil {
		return nil, err
	}
	// A member that is in another call learns so here, and joins the gather.
	if _, err := t.meet(call, discord); err != nil {
		return nil, err
	}
	return t.gather(call, nil, values...)
}

// gather returns every member's offer, if all are in the same call and none has a
// refusal. It follows a barrier of that call.
func (t *Team) gather(call string, refusal error, values ...uint64) ([]offer, error) {
	mine := offer{call: hashName(call), site: t.site}
	if refusal != nil {
		mine.refused = 1
	}
	copy(mine.values[:], values)
	all, err := t.collectOffers(call, mine)
	if err != nil {
		return nil, err
	}
	if odd := slices.IndexFunc(all, func(o offer) bool { return o.call != mine.call }); odd >= 0 {
		t.pe.census() // for the names of the other PE's files
		return nil, t.pe.watch.Fail(fmt.Errorf("%s: PE %d is in a different collective call, at %v; this one is at %v", call, t.WorldRank(odd), all[odd].site, t.site))
	}
	if odd := slices.IndexFunc(all, func(o offer) bool { return o.refused != 0 }); odd >= 0 && refusal == nil {
		refusal = fmt.Errorf("%s: %w: PE %d could not make the call", call, ErrArgument, t.WorldRank(odd))
	}
	return all, refusal
}

// collectOffers takes the steps of a barrier. Each member lists the offers from its own
// on, and in each step puts its list at the end of those of the members before it. They
// are done with their last lists, since all have just met.
func (t *Team) collectOffers(call string, mine offer) ([]offer, error) {
	c, size, at := t.pe.main, t.shape.Size, t.pe.layout.offers
	list := region.Values[offer](t.pe.control.Host[at:])[:size]
	list[0] = mine
	for have := 1; have < size; have *= barrier.Radix {
		for distance := have; distance < min(size, have*barrier.Radix); distance += have {
			to := backend.Control + backend.Address(at) + backend.Address(distance*region.SizeOf[offer]())
			if err := c.start(t.shape.PE(t.rank-distance), to, region.Bytes(list[:min(have, size-distance)])); err != nil {
				return nil, err
			}
		}
		if err := t.sync(call); err != nil {
			return nil, err
		}
	}
	return slices.Concat(list[size-t.rank:], list[:size-t.rank]), nil
}
