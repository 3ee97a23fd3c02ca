package files

import (
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell/state"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// Content is what commands have written to a file, a pipe or a substitution. The zero Content is empty.
type Content struct {
	Text value.Text
	// Opaque means that a command whose output is not known has had a part in it.
	Opaque bool
	state.Taint

	file string // tells a file from others of the same base name; empty while nothing has written to it
}

const (
	maxPieces = 1024
	maxSize   = 1 << 20
)

// Append returns c with more after it.
func (c Content) Append(more Content) Content {
	if c.Opaque || more.Opaque || len(c.Text)+len(more.Text) > maxPieces || c.Text.Size() > maxSize {
		return Content{Opaque: true, file: c.file}
	}
	c.Text, c.Taint = slices.Concat(c.Text, more.Text), c.With(more.Taint)
	return c
}

// Unify implements [state.Abstract].
func (c Content) Unify(other Content) (Content, bool) {
	c.Taint = c.With(other.Taint)
	return c, c.Opaque == other.Opaque && c.file == other.file && c.Text.Equal(other.Text) &&
		c.Text.Reason().Subject == other.Text.Reason().Subject
}

// Top implements [state.Abstract].
func (Content) Top([]Content, value.Reason) Content { return Content{Opaque: true} }

// Size implements [state.Abstract]. A part of an output says nothing.
func (Content) Size() int { return 0 }

// IsOpaque is a test for [state.Set.Any].
func IsOpaque(c Content) bool { return c.Opaque }
