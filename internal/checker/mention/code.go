package mention

// InCode returns a function that tells whether an offset of a text is outside its
// comments and prose, and on which line. Offsets must not decrease.
func InCode(file, text string) func(offset int) (line int, code bool) {
	lines := newLines(text, dialectOf(file, text))
	return func(offset int) (int, bool) {
		l := lines.at(offset)
		return l.number, !l.isProse(offset)
	}
}
