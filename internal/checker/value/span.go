package value

// Span is a range of bytes in the decoded text of a file. The zero Span is the process's environment.
type Span struct {
	File       string
	Line       int // of Start, from 1
	Start, End int
}

// Holds reports whether inner lies within s.
func (s Span) Holds(inner Span) bool {
	return s.File == inner.File && s.Start <= inner.Start && inner.End <= s.End
}
