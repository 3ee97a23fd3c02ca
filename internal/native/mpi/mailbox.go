//go:build linux

package mpi

import "slices"

// Mailbox carries messages between the ranks. Those of one sender to one receiver
// stay in order. No call waits for another rank.
//
// Its calls must not overlap with each other, nor with those of a [Window].
type Mailbox struct {
	caller
	isend, irecv, cancel, wait uintptr

	inbox     []byte
	receiving Handle // zero unless MPI may write into inbox
	sending   []outgoing
	spare     [][]byte
}

// outgoing is a message that MPI may still read.
type outgoing struct {
	request Handle
	data    []byte
}

// NewMailbox returns the World's one mailbox, for messages of at most so many bytes.
func (w *World) NewMailbox(longest int) (*Mailbox, error) {
	m := &Mailbox{caller: caller{world: w}, inbox: make([]byte, longest)}
	return m, w.Bind(map[string]any{
		"MPI_Isend": &m.isend, "MPI_Irecv": &m.irecv, "MPI_Cancel": &m.cancel, "MPI_Wait": &m.wait, "MPI_Test": &m.test,
	})
}

// Send starts to send a copy of a message, which is not empty.
func (m *Mailbox) Send(rank int, message []byte) error {
	var data []byte
	if last := len(m.spare) - 1; last >= 0 {
		data, m.spare = m.spare[last], m.spare[:last]
	}
	data, m.request = append(data[:0], message...), 0
	err := m.call("MPI_Isend", m.isend, address(&data[0]), uintptr(len(data)), uintptr(m.world.Byte),
		uintptr(rank), 0, uintptr(m.world.Comm), address(&m.request))
	m.sending = append(m.sending, outgoing{m.request, data})
	return err
}

// Receive returns memory that starts with the next message, or nil if none has come.
// That lasts until the next call. It also lets MPI serve other ranks' operations on windows.
func (m *Mailbox) Receive() ([]byte, error) {
	if m.receiving == 0 {
		m.request = 0
		err := m.call("MPI_Irecv", m.irecv, address(&m.inbox[0]), uintptr(len(m.inbox)), uintptr(m.world.Byte),
			uintptr(m.world.ABI.anySource()), 0, uintptr(m.world.Comm), address(&m.request))
		if err != nil {
			return nil, err
		}
		m.receiving = m.request
	}
	if err := m.reap(); err != nil {
		return nil, err
	}
	if done, err := m.Test(m.receiving); err != nil || !done {
		return nil, err
	}
	m.receiving = 0
	return m.inbox, nil
}

// reap takes back the buffers of the messages that have left.
func (m *Mailbox) reap() (err error) {
	m.sending = slices.DeleteFunc(m.sending, func(o outgoing) (done bool) {
		if err == nil {
			done, err = m.Test(o.request)
		}
		if done {
			m.spare = append(m.spare, o.data)
		}
		return done
	})
	return err
}

// Close needs every message of every rank to have been received. It belongs inside [World.Do].
func (m *Mailbox) Close() error {
	if m.receiving != 0 {
		m.request = m.receiving
		if err := m.call("MPI_Cancel", m.cancel, address(&m.request)); err != nil {
			return err
		}
		m.sending, m.receiving = append(m.sending, outgoing{request: m.receiving}), 0
	}
	for _, o := range m.sending {
		m.request = o.request
		if err := m.call("MPI_Wait", m.wait, address(&m.request), address(&m.status)); err != nil {
			return err
		}
	}
	m.sending = nil
	return nil
}
