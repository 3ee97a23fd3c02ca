//go:build linux

package bootstrap

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/rocshmem-go/rocshmem/internal/runtime/relay"
)

const (
	maxPEs    = 1 << 20
	maxHello  = 64 << 10 // bytes in a connection's first frame
	maxGather = 64 << 20 // bytes in one Allgather, over all PEs
	maxFrame  = 2 * maxGather
	readAhead = 1 << 10 // bytes: most messages take one read

	// writeLimit ends a write to a process that has stopped reading.
	writeLimit = 10 * time.Second
)

// keepAlive notices a host that vanishes without closing its connections.
var keepAlive = net.KeepAliveConfig{Enable: true, Idle: 3 * time.Second, Interval: time.Second, Count: 5}

type kind string

// From a PE to the coordinator.
const (
	kindHello  kind = "hello"  // Rank, Size, Self, Settings
	kindGather kind = "gather" // What, Data
	kindGiveUp kind = "giveup" // Canceled
	kindFail   kind = "fail"   // Cause
	kindLeave  kind = "leave"
	kindShare  kind = "share"  // What, Audience, Data
	kindStatus kind = "status" // Data: the answer to a census
)

// In either direction. The coordinator passes the first two on, with Rank changed
// from the receiver to the sender.
const (
	kindQuestion kind = "question" // Rank, Serial, Data
	kindAnswer   kind = "answer"   // Rank, Serial, and Data or Cause
	kindCensus   kind = "census"   // asks for one, or for a PE's part in it
)

// From the coordinator to a PE.
const (
	kindWelcome kind = "welcome" // Hosts, Processes, and in Self the coordinator
	kindRefused kind = "refused" // Cause: the job cannot start
	kindResult  kind = "result"  // All, or after a share Parts
	kindCounted kind = "counted" // Parts: the census
	kindAbsent  kind = "absent"  // What, Missing: they left, so the call cannot end
	kindLeft    kind = "left"    // Rank, a PE in the coordinator's process
	kindFailed  kind = "failed"  // Rank, Cause, Died; after a give-up What, Missing, Canceled
)

// A message is all that passes between a PE and the coordinator.
type message struct {
	Kind      kind
	Rank      int               `json:",omitzero"`
	Size      int               `json:",omitzero"`
	Self      identity          `json:",omitzero"`
	Settings  map[string]string `json:",omitzero"`
	Hosts     column            `json:",omitzero"`
	Processes column            `json:",omitzero"`
	Audience  string            `json:",omitzero"`
	Serial    uint64            `json:",omitzero"`
	Parts     []relay.Part      `json:",omitzero"`
	What      string            `json:",omitzero"`
	Data      []byte            `json:",omitzero"`
	All       [][]byte          `json:",omitzero"`
	Missing   []int             `json:",omitzero"`
	Cause     string            `json:",omitzero"`
	Canceled  bool              `json:",omitzero"`
	Died      bool              `json:",omitzero"`

	frame func() []byte // if not nil, returns the encoded message
}

// encodedOnce returns m for sending to many PEs.
func (m message) encodedOnce() message {
	shared := m
	shared.frame = sync.OnceValue(m.encode)
	return shared
}

// encode returns a length and JSON.
func (m message) encode() []byte {
	if m.frame != nil {
		return m.frame()
	}
	body, _ := json.Marshal(m) // every field has a JSON form
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...)
}

// writeMessage sends m in one Write, so goroutines may share
// conn. An error ends the reading of conn too, and is reported from there.
func writeMessage(conn net.Conn, m message) {
	_ = conn.SetWriteDeadline(time.Now().Add(writeLimit)) // if this fails, so does Write
	if _, err := conn.Write(m.encode()); err != nil {
		// Half only: the peer's last words may still wait to be read.
		_ = conn.(*net.TCPConn).CloseRead()
	}
}

func readMessage(r io.Reader, limit uint32) (message, error) {
	var m message
	var length uint32
	if err := binary.Read(r, binary.BigEndian, &length); err != nil {
		return m, err
	}
	if length > limit {
		return m, fmt.Errorf("a frame of %d bytes is too long", length)
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(r, body); err != nil {
		return m, err
	}
	err := json.Unmarshal(body, &m)
	return m, err
}
