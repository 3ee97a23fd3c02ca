package ranks

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// maxLine is far above the 128 KiB that Linux allows a variable.
const maxLine = 16 << 20

var errLongLine = fmt.Errorf("has a line longer than the limit of %d MiB", maxLine>>20)

// Read reads a dump of any size. Its memory grows with the ranks and with the
// distinct values, and not with the lines.
func Read(name string, decoded textfile.Stream) (*Dump, error) {
	p := parser{collector: newCollector(name)}
	head, err := decoded.Peek(HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	p.adopt(guess(head))

	scanner := bufio.NewScanner(decoded)
	scanner.Buffer(make([]byte, 8*HeadSize), maxLine)
	scanner.Split(wholeLines)
	p.blocks(scanner)
	if err = scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
		err = errLongLine
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, r := range p.ranks {
		if r != nil && r.partial != nil {
			p.text(r, r.partial)
		}
	}
	dump := p.dump()
	if len(dump.Groups) == 0 {
		return nil, fmt.Errorf("%s: has no line of 'srun --label env', 'mpirun --tag-output env' or 'mpiexec -l env'", name)
	}
	return dump, nil
}

// blocks parses each block while another goroutine reads the next.
func (p *parser) blocks(scanner *bufio.Scanner) {
	const ahead = 3
	full, empty := make(chan []byte, ahead), make(chan []byte, ahead)
	for range ahead {
		empty <- nil
	}
	go func() {
		defer close(full)
		for scanner.Scan() {
			full <- append(<-empty, scanner.Bytes()...)
		}
	}()
	for block := range full {
		p.block(block)
		empty <- block[:0]
	}
}

// wholeLines splits off as many lines as there are, to save a call for each.
func wholeLines(data []byte, atEOF bool) (int, []byte, error) {
	if bytes.IndexByte(data, 0) >= 0 {
		return 0, nil, errors.New("is a binary file")
	}
	n := len(data)
	if !atEOF {
		n = bytes.LastIndexByte(data, '\n') + 1
	}
	if n == 0 {
		return 0, nil, nil
	}
	return n, data[:n], nil
}

// parser turns the launcher's lines back into the lines that each rank wrote.
type parser struct {
	collector
	styled bool
	// crlf means that carriage returns end the lines. Where only some lines
	// have one it belongs to the value, and the job got it too.
	crlf bool
}

func (p *parser) adopt(s survey) {
	p.style, p.styled, p.crlf = s.style, s.assignments > 0, s.returns == s.assignments
}

func (p *parser) block(block []byte) {
	if !p.styled {
		p.adopt(guess(block))
	}
	marked := 0 // the bytes left at the next marker
	for search := true; len(block) > 0; search = len(block) < marked {
		if search {
			marked = 0
			if i := bytes.Index(block, []byte(marker)); i >= 0 {
				marked = len(block) - i
			}
		}
		line := block
		if i := bytes.IndexByte(block, '\n'); i >= 0 {
			line, block = block[:i], block[i+1:]
		} else {
			block = nil
		}
		if n := len(line); p.crlf && n > 0 && line[n-1] == '\r' {
			line = line[:n-1]
		}
		p.line++
		if len(block) < marked || !p.idle(line) {
			p.split(line)
		}
	}
}

// idle reports whether a line without the marker can be passed over, as most can.
func (p *parser) idle(line []byte) bool {
	number, text, ok := p.style.cut(line)
	if !ok || number == stderr || number >= len(p.ranks) || len(text) == 0 {
		return false
	}
	if r := p.ranks[number]; r == nil || r.assignments < few || r.partial != nil || r.open || r.inFunction {
		return false
	}
	switch text[0] {
	case 'R', 'r', 'O', 'o', 'B', 'P': // a misspelled prefix, a function or a size
		return false
	case 'S':
		if p.size == 0 {
			return false
		}
	}
	return p.style == srun || bytes.IndexByte(text, '[') < 0
}

// split takes a line apart. The MPI launchers label each block that they read
// from a rank, so a line may hold pieces of several ranks' lines.
func (p *parser) split(line []byte) {
	rank, text, ok := p.style.cut(line)
	if !ok {
		rank, text = stderr, line
	}
	for p.style != srun {
		before, next, after, glued := p.nextLabel(rank, text)
		if !glued {
			break
		}
		p.piece(rank, before, false)
		rank, text = next, after
	}
	p.piece(rank, text, true)
}

func (p *parser) nextLabel(rank int, text []byte) (before []byte, next int, after []byte, found bool) {
	for at := 0; ; at++ {
		i := bytes.IndexByte(text[at:], '[')
		if i < 0 {
			return nil, 0, nil, false
		}
		at += i
		if next, after, ok := p.style.cut(text[at:]); ok && (p.style != hydra || p.plausible(rank, next, after)) {
			return text[:at], next, after, true
		}
	}
}

// plausible tells Hydra's label from a "[2] " in a value: what follows a label
// must go on with that rank's output.
func (p *parser) plausible(rank, next int, after []byte) bool {
	if next == rank {
		return len(after) > 0
	}
	if next < len(p.ranks) {
		if r := p.ranks[next]; r != nil && (r.partial != nil || r.inFunction) {
			return true
		}
	}
	return nameOf(after) != nil
}

// piece takes text that ends a rank's line, or else is only a part of it.
func (p *parser) piece(rank int, text []byte, ends bool) {
	if rank == stderr {
		p.stray(text)
		return
	}
	r := p.rank(rank)
	if r.partial != nil {
		// Had the last label been none, joining would hide this setting.
		if hasPrefix(text, prefix) && nameOf(text) != nil && nameOf(r.partial) != nil && p.style == hydra {
			p.text(r, r.partial)
		} else {
			text = append(r.partial, text...)
		}
		r.partial = nil
	}
	if ends || len(text) > maxValue {
		p.text(r, text)
		return
	}
	if name := nameOf(text); name != nil && len(text) > 64 && !p.relevant(name) {
		text = text[:len(name)+1] // its value is of no use
	}
	r.partial = append([]byte{}, text...)
}
