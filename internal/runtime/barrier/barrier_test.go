package barrier

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/runtime/site"
)

// partly returns old with those of the 16 bytes of arriving that have a bit in which.
func partly(old, arriving Message, which int) Message {
	for i := range 16 {
		if which>>i&1 == 1 {
			mask := uint64(0xff) << (i % 8 * 8)
			old[i/8] = old[i/8]&^mask | arriving[i/8]&mask
		}
	}
	return old
}

func TestAMessageCountsOnlyWhenEveryByteHasCome(t *testing.T) {
	const all = 1<<16 - 1
	random := rand.New(rand.NewPCG(1, 2))
	var inbox Inbox
	for round := uint64(1); round <= 10; round++ {
		call, line := random.Uint64()>>8, site.ID(random.Uint64N(1<<site.Bits))
		place, sent := &inbox.Rounds[round%2], NewMessage(round, call, line)
		for which := range all {
			if partly(*place, sent, which).IsOf(round) {
				require.Failf(t, "a part was taken for the whole", "round %d, bytes %016b", round, which)
			}
		}
		*place = sent
		require.True(t, place.IsOf(round))
		require.Equal(t, call, place.Call())
		require.Equal(t, line, place.Site())
	}
}
