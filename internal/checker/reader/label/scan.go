package label

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
)

// Line is one line as a process wrote it.
type Line struct {
	// Text has no label and no line end. It is valid only until the next Line.
	Text []byte
	// Number is that of the line of the input in which it ends, from 1.
	Number int
	By     Label
	// Stderr means that the label shows it to be no standard output. Only Open MPI's does.
	Stderr bool
}

const (
	// A line past longLine is passed on in pieces that end at carriage returns, as progress bars do.
	longLine = 1 << 20
	maxPiece = 16 << 20
	// maxHeld bounds the bytes of all lines that wait for their rest.
	maxHeld = 64 << 20
)

// ErrLongLine is the error for text with neither a line end nor a carriage return.
var ErrLongLine = fmt.Errorf("has a line longer than the limit of %d MiB", maxPiece>>20)

// Scan calls visit with each line of a job's output, which may be of any size.
func Scan(r io.Reader, visit func(*Line)) error {
	s := scanner{visit: visit, number: 1, held: map[writer]Line{}}
	blocks := bufio.NewScanner(r)
	blocks.Buffer(make([]byte, 256<<10), maxPiece)
	blocks.Split(wholeLines)
	for blocks.Scan() {
		s.block(blocks.Bytes())
	}
	for _, line := range slices.SortedFunc(maps.Values(s.held), func(a, b Line) int { return a.By.Compare(b.By) }) {
		s.pass(&tag{Label: line.By, stderr: line.Stderr}, line.Text, line.Number)
	}
	if errors.Is(blocks.Err(), bufio.ErrTooLong) {
		return ErrLongLine
	}
	return blocks.Err()
}

var colour = regexp.MustCompile(`\x1b\[[0-9;]*[mK]`)

// Plain returns a line without its colours and its end.
func Plain(line []byte) []byte {
	if bytes.IndexByte(line, '\x1b') >= 0 {
		line = colour.ReplaceAll(line, nil)
	}
	return bytes.TrimRight(line, "\r\n")
}

// wholeLines is a [bufio.SplitFunc] for as many lines as there are.
func wholeLines(data []byte, atEOF bool) (int, []byte, error) {
	n := bytes.LastIndexByte(data, '\n') + 1
	switch {
	case atEOF:
		n = len(data)
	case n == 0 && len(data) > longLine:
		n = bytes.LastIndexByte(data[:len(data)-1], '\r') + 1
	}
	if n == 0 {
		return 0, nil, nil
	}
	return n, data[:n], nil
}

// writer is a stream of one rank.
type writer struct {
	rank   int32
	stderr bool
}

type scanner struct {
	visit  func(*Line)
	line   Line
	number int
	// last is the latest label. unended means that the next piece of its long line is to come.
	last    tag
	unended bool

	// crlf means that a carriage return is a part of the line end. Where only some labelled
	// lines have one, it belongs to their text. decided means that labelled lines have shown which.
	crlf, decided bool
	// unspaced has the styles that were seen with no space after the label. It depends on the launcher's version.
	unspaced [Kubectl + 1]bool
	// openMPI means that its label was seen, which may then stand anywhere in a line.
	openMPI bool
	// held has the starts of the lines that the launcher has cut.
	held      map[writer]Line
	heldBytes int
}

func (s *scanner) block(block []byte) {
	if !s.decided {
		s.crlf, s.decided = endsInCRLF(block)
	}
	for len(block) > 0 {
		end := bytes.IndexByte(block, '\n')
		if end < 0 {
			s.split(block)
			s.unended = true
			return
		}
		s.split(block[:end])
		block, s.unended = block[end+1:], false
		s.number++
	}
}

func endsInCRLF(block []byte) (crlf, decided bool) {
	for line := range bytes.Lines(block) {
		if !bytes.HasSuffix(line, []byte("\n")) || !bytes.Contains(line, []byte("=")) || tagAt(line).size == 0 {
			continue
		}
		if !bytes.HasSuffix(line, []byte("\r\n")) {
			return false, true
		}
		decided = true
	}
	return true, decided
}

// split takes a line of the input apart.
//
// Open MPI and Hydra label each block that they read from a rank. So where one ends within a
// line, the next label follows at once: "[0] HEAP=10[1] HEAP=1024", and later "[0] 24".
func (s *scanner) split(line []byte) {
	if s.crlf {
		line = bytes.TrimSuffix(line, []byte("\r"))
	}
	t, text := &s.last, line
	if !s.unended || tagAt(line).size > 0 {
		*t = tagAt(line)
		text = s.after(t, line)
	}
	s.openMPI = s.openMPI || t.Style == OpenMPI
	for s.openMPI || t.Style == Hydra {
		at, next := s.nextTag(t, text)
		if next.size == 0 {
			break
		}
		s.hold(t, text[:at])
		*t, text = next, s.after(&next, text[at:])
	}
	s.pass(t, s.joined(t, text), s.number)
}

// after returns the text after a label.
func (s *scanner) after(t *tag, line []byte) []byte {
	text := line[t.size:]
	if t.Style != OpenMPI && t.Style != Torchrun || len(text) == 0 {
		return text
	}
	s.unspaced[t.Style] = s.unspaced[t.Style] || text[0] != ' '
	if s.unspaced[t.Style] {
		return text
	}
	return text[1:]
}

// nextTag finds a label within the text that follows another.
func (s *scanner) nextTag(first *tag, text []byte) (at int, next tag) {
	if first.Style != OpenMPI && first.Style != Hydra && first.Style != None {
		return 0, tag{}
	}
	for ; ; at++ {
		i := bytes.IndexByte(text[at:], '[')
		if i < 0 {
			return 0, tag{}
		}
		at += i
		next = bracketAt(text[at:])
		if next.Style == OpenMPI && s.openMPI || next.Style == Hydra && s.isHydras(first, &next, text[at+next.size:]) {
			return at, next
		}
	}
}

// isHydras tells Hydra's label from a "[2] " in a value: what follows a label must go on
// with that rank's line, or else start a variable or a comment.
func (s *scanner) isHydras(first, next *tag, text []byte) bool {
	if first.Style != Hydra || len(text) == 0 {
		return false
	}
	_, waits := s.held[writer{rank: next.Rank}]
	return waits || next.Rank == first.Rank || text[0] == '#' || bytes.IndexByte(text[:min(len(text), 200)], '=') > 0
}

// hold keeps the start of a line until its rest comes.
func (s *scanner) hold(t *tag, text []byte) {
	if t.Style == None || s.heldBytes > maxHeld {
		s.pass(t, s.joined(t, text), s.number)
		return
	}
	start := s.take(t, text)
	s.held[writer{t.Rank, t.stderr}] = Line{Text: append(start, text...), Number: s.number, By: t.Label, Stderr: t.stderr}
	s.heldBytes += len(start) + len(text)
}

// joined returns the whole of the line that text ends.
func (s *scanner) joined(t *tag, text []byte) []byte {
	if start := s.take(t, text); start != nil {
		return append(start, text...)
	}
	return text
}

var startsVariable = regexp.MustCompile(`^[A-Z_][A-Z0-9_]*=`)

// take removes and returns the start of the line that text goes on with, if there is one.
func (s *scanner) take(t *tag, text []byte) []byte {
	if len(s.held) == 0 {
		return nil
	}
	by := writer{t.Rank, t.stderr}
	start, found := s.held[by]
	if !found || start.By != t.Label {
		return nil
	}
	delete(s.held, by)
	s.heldBytes -= len(start.Text)
	// What was taken for Hydra's label may have been text, and then the line was whole.
	if t.Style == Hydra && bytes.IndexByte(start.Text, '=') > 0 && startsVariable.Match(text) {
		s.pass(t, start.Text, start.Number)
		return nil
	}
	return start.Text
}

// pass hands a whole line on, without the label of a second launcher.
func (s *scanner) pass(t *tag, text []byte, number int) {
	l := &s.line
	l.Text, l.Number, l.By, l.Stderr = text, number, t.Label, t.stderr
	if t.Style != None && len(text) > 0 && text[0] == '[' {
		if inner := bracketAt(text); inner.size > 0 {
			l.By.Inner, l.By.Nested = inner.Rank, true
			l.Text, l.Stderr = s.after(&inner, text), t.stderr || inner.stderr
		}
	}
	s.visit(l)
}
