package shell

import (
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/word"
)

// The interpreter's short names for package word, since here "word" mostly means one
// that is not expanded yet.
type (
	text     = word.Text
	piece    = word.Piece
	location = word.Location
	grammar  = word.Grammar
)

const (
	hole      = word.Hole
	plain     = word.Plain
	inTree    = word.InTree
	fromStart = word.FromStart
	thisHost  = word.ThisHost
	hook      = word.Hook
	failure   = word.Failure
)

func literal(s string, pos finding.Pos) text   { return word.Literal(s, pos) }
func unknown(why string, pos finding.Pos) text { return word.Unknown(why, pos) }
func join(texts []text, separator string) text { return word.Join(texts, separator) }
func among(s, list string) bool                { return word.Among(s, list) }
func isWord(s string) func(text) bool          { return word.Is(s) }
func shown(s string) string                    { return word.Shown(s) }
