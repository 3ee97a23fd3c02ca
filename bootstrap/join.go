//go:build linux

package bootstrap

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
)

// Join makes the caller PE rank of the job of size PEs that meets at id. It
// returns once all have come and their settings agree, or fails after
// ROCSHMEM_BOOTSTRAP_TIMEOUT with a [*TimeoutError] that names the others. The
// group does not keep ctx.
//
// With ROCSHMEM_UNIQUEID_WITH_MPI the PEs meet through MPI, as in [Launched]:
// id is not used, and rank and size must be MPI's.
func Join(ctx context.Context, cfg config.Config, id ID, rank, size int) (*Group, error) {
	if err := checkPlace(cfg, rank, size); err != nil {
		return nil, err
	}
	ctx, cancel := within(ctx, cfg.Bootstrap.Timeout)
	defer cancel()
	if cfg.UniqueIDWithMPI {
		return joinMPI(ctx, cfg, place{rank: rank, size: size, source: "the caller"})
	}
	if id.addr.Port() == 0 {
		return nil, errors.New("bootstrap: the id has no address: it is empty, or was made with ROCSHMEM_UNIQUEID_WITH_MPI")
	}
	return joinTCP(ctx, cfg, id, rank, size)
}

// within bounds ctx by limit, unless that is negative.
func within(ctx context.Context, limit envvar.Seconds) (context.Context, context.CancelFunc) {
	if limit < 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, limit.Duration())
}

// advise adds the remedy to a time-out.
func advise(err error, cfg config.Config) error {
	if !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return fmt.Errorf("%w; if the job is only slow to start, raise ROCSHMEM_BOOTSTRAP_TIMEOUT (now %d s)", err, cfg.Bootstrap.Timeout)
}

var errDropped = errors.New("its process ended, or the id is not this job's")

// joinTCP comes again if it was so slow that the server may have taken it for an
// idle connection.
func joinTCP(ctx context.Context, cfg config.Config, id ID, rank, size int) (*Group, error) {
	greeting := hello(cfg, rank, size)
	const maxTries = 5
	for tries := 1; ; tries++ {
		g, slow, err := tryJoin(ctx, id, greeting)
		if !slow || !errors.Is(err, errDropped) || tries == maxTries {
			return g, advise(err, cfg)
		}
	}
}

func tryJoin(ctx context.Context, id ID, greeting message) (g *Group, slow bool, err error) {
	rank, size, start := greeting.Rank, greeting.Size, time.Now()
	dialer := net.Dialer{KeepAliveConfig: keepAlive}
	conn, err := dialer.DialContext(ctx, "tcp", id.addr.String())
	if err != nil {
		return nil, false, fmt.Errorf("bootstrap: PE %d cannot reach %s: %w; if the job gave up before this PE came, raise ROCSHMEM_BOOTSTRAP_TIMEOUT",
			rank, id.addr, err)
	}
	g = connect(conn, id, rank, size)
	g.send(greeting)
	m, err := g.await(ctx, meeting)
	switch {
	case err != nil:
		err = fmt.Errorf("%w at %s", err, id.addr)
	case m.Kind == kindWelcome && m.Hosts.at(size-1) != "":
		return g, false, nil
	case m.Kind == kindRefused:
		err = errors.New("bootstrap: " + m.Cause)
	case len(m.Missing) > 0:
		err = &TimeoutError{What: meeting, Missing: m.Missing, Size: size, canceled: m.Canceled}
	case m.Kind == kindFailed && m.Rank >= 0:
		err = fmt.Errorf("bootstrap: %w", g.Err())
	default:
		err = fmt.Errorf("bootstrap: the server at %s dropped PE %d: %w", id.addr, rank, errDropped)
	}
	conn.Close()
	return nil, time.Since(start) >= strangerPatience, err
}

// connect returns a group that talks to its coordinator over conn.
func connect(conn net.Conn, id ID, rank, size int) *Group {
	g := newGroup(rank, size)
	g.send = func(m message) { writeMessage(conn, m) }
	g.hangUp = func() {
		select {
		case <-g.ended:
		case <-time.After(grace):
		}
		conn.Close()
	}
	_, _ = conn.Write(id.secret[:]) // the reader reports a broken connection
	go func() {
		for in := bufio.NewReaderSize(conn, readAhead); ; {
			m, err := readMessage(in, maxFrame)
			if err != nil {
				g.disconnected(fmt.Sprintf("the connection to %s ended (%v)", id.addr, err))
				return
			}
			g.receive(m)
		}
	}()
	return g
}
