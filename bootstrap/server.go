//go:build linux

package bootstrap

import (
	"bufio"
	"context"
	"crypto/subtle"
	"errors"
	"io"
	"net"
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// helloLimit is how long a connection may stay silent before it is dropped.
	helloLimit = 30 * time.Second
	// linger is how long the server of a job that could not start stays, to tell
	// latecomers why.
	linger = time.Minute
	// acceptPause lets a shortage of file descriptors pass.
	acceptPause = 20 * time.Millisecond
	// maxStrangers is how many connections may be open without having shown the
	// secret. To make room, the oldest is dropped once it has had strangerPatience.
	maxStrangers     = 128
	strangerPatience = 250 * time.Millisecond
)

// A server links a coordinator to the PEs that know its secret.
type server struct {
	coordinator
	secret secret
}

// A stranger is a connection that has yet to show the secret.
type stranger struct {
	conn    net.Conn
	came    time.Time
	settled atomic.Bool   // by whichever comes first: its secret, or the end of patience
	greeted chan struct{} // closed once it has sent a secret, or failed to
}

// settle returns when the connection is no longer a stranger's.
func (s *stranger) settle() {
	select {
	case <-s.greeted:
	case <-time.After(time.Until(s.came.Add(strangerPatience))):
		if !s.settled.Swap(true) {
			s.conn.Close()
		}
	}
}

// strangerRoom leaves most of the process's descriptors to the job.
func strangerRoom() int {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) != nil {
		return maxStrangers
	}
	return int(min(max(limit.Cur/8, 1), maxStrangers))
}

func startServer(ip netip.Addr, key secret) (netip.AddrPort, error) {
	options := net.ListenConfig{KeepAliveConfig: keepAlive}
	listener, err := options.Listen(context.Background(), "tcp", netip.AddrPortFrom(ip, 0).String())
	if err != nil {
		return netip.AddrPort{}, err
	}
	s := &server{secret: key}
	s.closed = func(complete bool) {
		if complete {
			listener.Close()
		} else {
			time.AfterFunc(linger, func() { listener.Close() })
		}
	}
	go s.accept(listener)
	return netip.AddrPortFrom(ip, listener.Addr().(*net.TCPAddr).AddrPort().Port()), nil
}

func (s *server) accept(listener net.Listener) {
	var strangers []*stranger // oldest first
	for room := strangerRoom(); ; {
		strangers = slices.DeleteFunc(strangers, func(s *stranger) bool { return s.settled.Load() })
		if len(strangers) >= room {
			strangers[0].settle()
			strangers = strangers[1:]
		}
		conn, err := listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(acceptPause)
		default:
			newcomer := &stranger{conn: conn, came: time.Now(), greeted: make(chan struct{})}
			strangers = append(strangers, newcomer)
			go s.serve(newcomer)
		}
	}
}

// serve closes conn only after it has acted on all that came over it. A PE that
// leaves relies on this.
func (s *server) serve(newcomer *stranger) {
	conn := newcomer.conn
	defer conn.Close()
	greeting, ok := s.greet(newcomer)
	if !ok {
		return
	}
	pe := &member{hello: greeting, send: func(m message) { writeMessage(conn, m) }}
	if !s.admit(pe) {
		return
	}
	defer s.lost(pe)
	for in := bufio.NewReaderSize(conn, readAhead); ; {
		m, err := readMessage(in, maxFrame)
		if err != nil {
			return
		}
		s.handle(pe, m)
		if m.Kind == kindLeave {
			return
		}
	}
}

// greet reads the secret and the hello, and reports whether both are right.
func (s *server) greet(newcomer *stranger) (message, bool) {
	conn := newcomer.conn
	_ = conn.SetReadDeadline(time.Now().Add(helloLimit)) // if this fails, so does Read
	var key secret
	_, err := io.ReadFull(conn, key[:])
	dropped := newcomer.settled.Swap(true)
	close(newcomer.greeted)
	if dropped || err != nil || subtle.ConstantTimeCompare(key[:], s.secret[:]) != 1 {
		return message{}, false
	}
	m, err := readMessage(conn, maxHello)
	_ = conn.SetReadDeadline(time.Time{})
	return m, err == nil && m.Kind == kindHello && checkRank(m.Rank, m.Size) == nil
}
