//go:build linux

package bootstrap

import (
	"context"
	"crypto/subtle"
	"errors"
	"io"
	"net"
	"net/netip"
	"time"
)

const (
	// helloLimit is how long a connection may stay silent before it is dropped.
	helloLimit = 30 * time.Second
	// linger is how long the server of a job that could not start stays, to tell
	// latecomers why.
	linger = time.Minute
	// acceptPause lets a shortage of file descriptors pass.
	acceptPause = 20 * time.Millisecond
)

// A server links a coordinator to the PEs that know its secret.
type server struct {
	coordinator
	secret secret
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
	for {
		conn, err := listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(acceptPause)
		default:
			go s.serve(conn)
		}
	}
}

// serve closes conn only after it has acted on all that came over it. A PE that
// leaves relies on this.
func (s *server) serve(conn net.Conn) {
	defer conn.Close()
	greeting, ok := s.greet(conn)
	if !ok {
		return
	}
	pe := &member{hello: greeting, send: func(m message) { writeMessage(conn, m) }}
	if !s.admit(pe) {
		return
	}
	defer s.lost(pe)
	for {
		m, err := readMessage(conn, maxFrame)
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
func (s *server) greet(conn net.Conn) (message, bool) {
	_ = conn.SetReadDeadline(time.Now().Add(helloLimit)) // if this fails, so does Read
	var key secret
	if _, err := io.ReadFull(conn, key[:]); err != nil || subtle.ConstantTimeCompare(key[:], s.secret[:]) != 1 {
		return message{}, false
	}
	m, err := readMessage(conn, maxHello)
	_ = conn.SetReadDeadline(time.Time{})
	return m, err == nil && m.Kind == kindHello && checkRank(m.Rank, m.Size) == nil
}
