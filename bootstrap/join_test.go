//go:build linux

package bootstrap_test

import (
	"context"
	"encoding/hex"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/bootstrap"
	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

func text(t *testing.T, id bootstrap.ID) string {
	t.Helper()
	text, err := id.MarshalText()
	require.NoError(t, err)
	return string(text)
}

func TestEveryPEHearsOfADisagreement(t *testing.T) {
	most, odd := loopback(), loopback()
	most.HeapSize, odd.HeapSize = 4<<30, 2<<30
	odd.MaxNumTeams, odd.WaitTimeout = 7, 7
	_, errs := joinAll(t, newID(t), 4, most, most, most, odd)
	for _, err := range errs {
		assert.EqualError(t, err, "bootstrap: PEs disagree on ROCSHMEM_HEAP_SIZE: 4 GiB on PEs 0-2; 2 GiB on PE 3\n"+
			"and on ROCSHMEM_MAX_NUM_TEAMS: 40 on PEs 0-2; 7 on PE 3")
	}
}

func TestSizesThatPrintAlikeStillDisagree(t *testing.T) {
	a, b := loopback(), loopback()
	a.HeapSize, b.HeapSize = 1<<30+1, 1<<30+2
	_, errs := joinAll(t, newID(t), 2, a, b)
	assert.ErrorContains(t, errs[0], "1073741825 bytes on PE 0; 1073741826 bytes on PE 1")
}

func TestARankThatNeverStarts(t *testing.T) {
	hasty, patient := loopback(), loopback()
	hasty.Bootstrap.Timeout, patient.Bootstrap.Timeout = 1, -1
	_, errs := joinAll(t, newID(t), 3, hasty, patient)
	for _, err := range errs {
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		assert.ErrorContains(t, err, "bootstrap: 2 of 3 arrived; missing: PE 2;")
		assert.ErrorContains(t, err, "raise ROCSHMEM_BOOTSTRAP_TIMEOUT")
	}
}

func TestRanksThatDoNotFit(t *testing.T) {
	for want, places := range map[string][2][2]int{
		"two processes joined as PE 1": {{1, 2}, {1, 2}},
		"joined a job of":              {{0, 2}, {1, 3}},
		"a job of 2 PEs has no PE":     {{2, 2}, {-1, 2}},
		"a job has 1 to":               {{0, 0}, {0, 1 << 30}},
	} {
		id := newID(t)
		for _, err := range together(2, func(i int) error {
			_, err := bootstrap.Join(t.Context(), loopback(), id, places[i][0], places[i][1])
			return err
		}) {
			assert.ErrorContains(t, err, want)
		}
	}
}

func TestAnIDServesOneJob(t *testing.T) {
	id := newID(t)
	_, errs := joinAll(t, id, 1, loopback())
	require.NoError(t, errs[0])
	_, errs = joinAll(t, id, 1, loopback())
	assert.ErrorContains(t, errs[0], "cannot reach 127.0.0.1:")
}

func TestStraysAreDropped(t *testing.T) {
	id := newID(t)
	digits, addr, _ := strings.Cut(text(t, id), "@")
	key, err := hex.DecodeString(digits)
	require.NoError(t, err)
	dial := func() net.Conn {
		conn, err := net.Dial("tcp", addr)
		require.NoError(t, err)
		t.Cleanup(func() { conn.Close() })
		return conn
	}
	dial() // stays silent
	for _, junk := range []string{
		"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n",
		string(key) + "\xff\xff\xff\xff",
		string(key) + "\x00\x00\x00\x03{{{",
		string(key) + "\x00\x00\x00\x10" + `{"Kind":"hello"}`,
	} {
		conn := dial()
		_, err := io.WriteString(conn, junk)
		require.NoError(t, err)
		answer, _ := io.ReadAll(conn)
		assert.Empty(t, answer)
	}
	var wrong bootstrap.ID
	require.NoError(t, wrong.UnmarshalText([]byte(strings.Repeat("0", len(digits))+"@"+addr)))
	_, errs := joinAll(t, wrong, 2, loopback())
	assert.ErrorContains(t, errs[0], "the id is not this job's")

	_, errs = joinAll(t, id, 2, loopback(), loopback())
	assert.NoError(t, errors.Join(errs...))
}

func TestHostID(t *testing.T) {
	elsewhere := loopback()
	elsewhere.Bootstrap.HostID = "node7"
	groups, errs := joinAll(t, newID(t), 2, loopback(), elsewhere)
	require.NoError(t, errors.Join(errs...))
	assert.Equal(t, "node7", groups[0].Host(1))
	assert.NotEqual(t, "node7", groups[1].Host(0))
}

func TestSocketIfname(t *testing.T) {
	assert.Regexp(t, `^[0-9a-f]{32}@127\.0\.0\.1:\d+$`, text(t, newID(t)))
	cfg := loopback()
	cfg.Bootstrap.SocketIfname = "=nonesuch"
	_, err := bootstrap.NewID(cfg)
	assert.ErrorContains(t, err, `ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME="=nonesuch"`)
}

func TestSocketFamily(t *testing.T) {
	probe, err := net.Listen("tcp", "[::1]:0")
	if err != nil {
		testkit.Missing(t, "needs IPv6 on loopback: %v", err)
	}
	probe.Close()
	cfg := loopback()
	cfg.Bootstrap.SocketFamily = config.SocketFamilyIPv6
	id, err := bootstrap.NewID(cfg)
	require.NoError(t, err)
	assert.Contains(t, text(t, id), "@::1:")
	var read bootstrap.ID
	require.NoError(t, read.UnmarshalText([]byte(text(t, id))))
	_, errs := joinAll(t, read, 2, cfg, cfg)
	assert.NoError(t, errors.Join(errs...))
}

func TestBadIDs(t *testing.T) {
	key := strings.Repeat("ab", 16)
	for _, bad := range []string{"", key, "ab@127.0.0.1:1", key + "@127.0.0.1", key + "@localhost:1", key + "@127.0.0.1:65536"} {
		assert.Error(t, new(bootstrap.ID).UnmarshalText([]byte(bad)), bad)
	}
	_, err := bootstrap.Join(t.Context(), loopback(), bootstrap.ID{}, 0, 1)
	assert.ErrorContains(t, err, "the id has no address")
}

func TestIdleConnectionsMakeRoom(t *testing.T) {
	id := newID(t)
	_, addr, _ := strings.Cut(text(t, id), "@")
	idle := make([]net.Conn, 300)
	for i := range idle {
		var err error
		idle[i], err = net.Dial("tcp", addr)
		require.NoError(t, err)
		defer idle[i].Close()
	}
	_, errs := joinAll(t, id, 2, loopback(), loopback())
	require.NoError(t, errors.Join(errs...))
	// The PEs came last, so the server had by then dropped all but the newest.
	for _, conn := range idle[:len(idle)-128] {
		require.NoError(t, conn.SetReadDeadline(time.Now().Add(5*time.Second)))
		_, err := conn.Read(make([]byte, 1))
		require.ErrorIs(t, err, io.EOF)
	}
}
