//go:build linux

package bootstrap

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"time"
)

const (
	maxPEs    = 1 << 20
	maxHello  = 64 << 10 // bytes in a connection's first frame
	maxGather = 64 << 20 // bytes in one Allgather, over all PEs
	maxFrame  = 2 * maxGather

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
)

// From the coordinator to a PE.
const (
	kindWelcome kind = "welcome" // Members, and in Self the coordinator
	kindRefused kind = "refused" // Cause: the job cannot start
	kindResult  kind = "result"  // All
	kindAbsent  kind = "absent"  // What, Missing: they left, so the call cannot end
	kindLeft    kind = "left"    // Rank, a PE in the coordinator's process
	kindFailed  kind = "failed"  // Rank, Cause, Died; after a give-up What, Missing, Canceled
)

// A message is all that passes between a PE and the coordinator.
type message struct {
	Kind     kind
	Rank     int               `json:",omitzero"`
	Size     int               `json:",omitzero"`
	Self     identity          `json:",omitzero"`
	Settings map[string]string `json:",omitzero"`
	Members  []identity        `json:",omitzero"`
	What     string            `json:",omitzero"`
	Data     []byte            `json:",omitzero"`
	All      [][]byte          `json:",omitzero"`
	Missing  []int             `json:",omitzero"`
	Cause    string            `json:",omitzero"`
	Canceled bool              `json:",omitzero"`
	Died     bool              `json:",omitzero"`
}

// writeMessage sends a length and JSON in one Write, so goroutines may share
// conn. An error ends the reading of conn too, and is reported from there.
func writeMessage(conn net.Conn, m message) {
	body, _ := json.Marshal(m) // every field has a JSON form
	frame := append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...)
	_ = conn.SetWriteDeadline(time.Now().Add(writeLimit)) // if this fails, so does Write
	if _, err := conn.Write(frame); err != nil {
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
