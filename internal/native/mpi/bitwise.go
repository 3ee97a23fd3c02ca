//go:build linux

package mpi

import "strings"

// botchesBitwise reports whether MPI_Fetch_and_op would silently get op wrong. Open
// MPI 5.0.11 ignores the operand of an and, or or xor on eight bytes, wherever it
// emulates a network's atomics. Only version 4 is known to be right.
func (l *Library) botchesBitwise(word, op Handle) bool {
	return word == l.Uint64 && (op == l.And || op == l.Or || op == l.Xor) &&
		l.ABI == OpenMPI && !strings.HasPrefix(l.version, "Open MPI v4.")
}

// bitwiseBySwap does such an operation as a loop of compare-and-swap, to its end.
func (w *Window) bitwiseBySwap(rank int, offset uint64, op Handle, o *Operands) error {
	operand := o.Value
	for o.Compare = 0; ; o.Compare = o.Old {
		switch op {
		case w.world.And:
			o.Value = o.Compare & operand
		case w.world.Or:
			o.Value = o.Compare | operand
		default:
			o.Value = o.Compare ^ operand
		}
		if err := w.CompareAndSwap(rank, offset, w.world.Uint64, o); err != nil {
			return err
		}
		if err := w.Flush(rank); err != nil || o.Old == o.Compare {
			return err
		}
	}
}
