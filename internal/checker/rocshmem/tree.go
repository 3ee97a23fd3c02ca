package rocshmem

import (
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// Tree gathers the hints of a folder's files. The zero Tree has none.
type Tree struct {
	firm, weak release.Choice
	fork       bool // a firm hint is at a fork
	near       bool // a file with settings has a hint
}

// Add takes what [Choose] has made of one file, for which no release was named.
func (t *Tree) Add(o Options, hasSettings bool) {
	t.near = t.near || hasSettings && o.Reason != ""
	t.fork = t.fork || !o.weak && o.Release.IsFork()
	switch {
	case o.weak:
		if t.weak.Reason == "" {
			t.weak = o.Choice
		}
	case o.Reason == "" || t.Disagrees():
	case t.firm.Reason == "" || o.Release == release.None:
		t.firm = o.Choice
	case o.Release != t.firm.Release:
		t.firm = release.Choice{Reason: t.firm.Reason + ", but " + o.Reason}
	}
}

// Disagrees reports whether the hints so far rule out one release for all files.
func (t *Tree) Disagrees() bool { return t.firm.Release == release.None && t.firm.Reason != "" }

// Choice returns the release on which the hints agree, or else why there is none.
func (t *Tree) Choice() release.Choice {
	if t.firm.Reason != "" {
		return t.firm
	}
	return t.weak
}

// Choose returns the options for a file of the tree, given its own.
func (t *Tree) Choose(o Options) Options {
	if o.Reason == "" || o.weak && !t.fork {
		o.Choice, o.distant = t.Choice(), !t.near && !t.Disagrees()
	}
	return o
}
