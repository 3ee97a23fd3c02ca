package ranks

import "bytes"

// usualLine is a variable of no interest that some rank had in one place of its output.
// Ranks mostly print the same lines in the same order, so that one comparison does for
// most lines, whatever their names look like.
type usualLine struct {
	head  string // "NAME="
	whole string // with its line end; empty if a label could hide in it
}

func (c *collector) remember(place int, text []byte, nameLength int) {
	const most = 1 << 12
	if place >= most {
		return
	}
	for len(c.usual) <= place {
		c.usual = append(c.usual, usualLine{})
	}
	if u, head := &c.usual[place], text[:nameLength+1]; u.head != string(head) {
		const longest = 1 << 10
		if *u = (usualLine{head: string(head)}); len(text) <= longest && !c.mayBeGlued(text) {
			u.whole = string(text) + "\n"
		}
	}
}

// mayBeGlued reports whether another rank's setting could start within text.
func (c *collector) mayBeGlued(text []byte) bool {
	if c.style == srun {
		colon := bytes.IndexByte(text, ':')
		return colon >= 0 && bytes.IndexByte(text[colon:], ' ') >= 0
	}
	return c.style.labelsBlocks() && bytes.IndexByte(text, '[') >= 0
}

// hint is the label of the line before, which the next one often has too.
type hint struct {
	label []byte
	rank  *rank
}

// skipUsual takes the usual lines at the start of a block, and returns the rest.
func (p *parser) skipUsual(block []byte, h *hint) []byte {
	if h.rank == nil || p.log.due > 0 {
		return block
	}
	r, label := h.rank, h.label
	for {
		if !bytes.HasPrefix(block, label) {
			if p.style > hydra { // the other labels are not cut without their line
				break
			}
			number, text, ok := p.style.cut(block)
			if !ok || number >= len(p.ranks) || p.ranks[number] == nil {
				break
			}
			r, label = p.ranks[number], block[:len(block)-len(text)]
		}
		if r.lines >= len(p.usual) || !r.idle() {
			break
		}
		whole := p.usual[r.lines].whole
		if whole == "" || !hasPrefix(block[len(label):], whole) {
			break
		}
		r.lines, r.assignments, r.open = r.lines+1, r.assignments+1, false
		block = block[len(label)+len(whole):]
		p.line++
	}
	h.rank, h.label = r, label
	return block
}

// plain takes a line that is one setting of a rank, or a usual name with another value,
// and reports whether it was.
func (p *parser) plain(line []byte, h *hint) bool {
	if h.rank == nil || !bytes.HasPrefix(line, h.label) || p.style == named && hasPrefix(line[len(h.label):], "[") {
		number, text, ok := p.cut(line)
		if !ok || number == stderr || len(text) == 0 {
			return false
		}
		*h = hint{line[:len(line)-len(text)], p.rank(number)}
	}
	r, text := h.rank, line[len(h.label):]
	if !r.idle() || p.log.due > 0 || p.mayBeGlued(text) {
		return false
	}
	if r.lines < len(p.usual) && p.usual[r.lines].head != "" && hasPrefix(text, p.usual[r.lines].head) {
		r.lines, r.assignments, r.open = r.lines+1, r.assignments+1, false
		return true
	}
	if !hasPrefix(text, prefix) {
		return false
	}
	name := nameOf(text)
	if name == nil {
		return false
	}
	r.lines++
	p.assignment(r, text, len(name))
	return true
}
