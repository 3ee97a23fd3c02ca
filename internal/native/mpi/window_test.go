//go:build linux

package mpi

import (
	"bytes"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestProbeDoesNotStartMPI(t *testing.T) {
	onRanks(t, func(abi ABI) {
		require.NoError(t, Probe(abi))
		var started int32
		process.library.initialized(&started)
		assert.Zero(t, started)
	})
}

func TestAGetCompletesWithoutAFlush(t *testing.T) {
	onRanks(t, func(abi ABI) {
		const text = "there and back again"
		memory, err := unix.Mmap(-1, 0, 4096, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED|unix.MAP_ANON)
		require.NoError(t, err)
		src, dst := memory[1000:][:copy(memory[1000:], text)], memory[2000:][:len(text)]
		w, err := Open(t.Context(), abi)
		require.NoError(t, err)
		require.NoError(t, w.Do(t.Context(), "the test", func() error {
			win, err := w.NewWindow(memory[:512])
			if err != nil {
				return err
			}
			peer := 1 - w.Rank
			assert.NoError(t, win.Put(peer, 3, src))
			assert.NoError(t, win.Flush(peer))
			request, err := win.Get(peer, 3, dst)
			for done := false; !done && err == nil; {
				done, err = win.Test(request)
			}
			assert.NoError(t, err)
			assert.Equal(t, text, string(dst))
			return win.Free()
		}))
		assert.Equal(t, text, string(memory[3:][:len(text)]))
		require.NoError(t, w.Close(t.Context()))
	})
}

func TestMessagesKeepTheirOrder(t *testing.T) {
	onRanks(t, func(abi ABI) {
		const count, longest = 20, 1 << 16
		w, err := Open(t.Context(), abi)
		require.NoError(t, err)
		require.NoError(t, w.Do(t.Context(), "the test", func() error {
			box, err := w.NewMailbox(longest)
			for i := 0; i < count && err == nil; i++ {
				err = box.Send(1-w.Rank, bytes.Repeat([]byte{byte(i)}, 1+i%2*(longest-1)))
			}
			for i := 0; i < count && err == nil; {
				var message []byte
				if message, err = box.Receive(); message != nil {
					assert.EqualValues(t, i, message[i%2*(longest-1)])
					i++
				}
			}
			_, idle := box.Receive()
			return errors.Join(err, idle, box.Close())
		}))
		require.NoError(t, w.Close(t.Context()))
	})
}
