package label

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Source is a stream of one process.
type Source struct {
	By Label
	// Stderr means that the label shows it to be no standard output. Only Open MPI's does.
	Stderr bool
}

// Line is one line as a process wrote it.
type Line struct {
	Source
	// Text has no label and no line end. It is valid only until the next Line.
	Text []byte
	// Number is that of the line of the input in which it ends, from 1.
	Number int
}

const maxLine = 16 << 20

// Scan calls visit with each line of a job's output, which may be of any size.
func Scan(r io.Reader, visit func(*Line)) error {
	s := scanner{visit: visit, held: map[Source]Line{}, line: Line{Number: 1}}
	blocks := bufio.NewScanner(r)
	blocks.Buffer(make([]byte, 256<<10), maxLine)
	blocks.Split(wholeLines)
	for blocks.Scan() {
		s.keepCR = s.keepCR || hasBareLF(blocks.Bytes())
		for line := range bytes.Lines(blocks.Bytes()) {
			text := bytes.TrimSuffix(line, []byte("\n"))
			s.split(text)
			s.line.Number += len(line) - len(text)
		}
	}
	for _, line := range slices.SortedFunc(maps.Values(s.held), func(a, b Line) int { return a.By.Compare(b.By) }) {
		visit(&line)
	}
	if errors.Is(blocks.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("has a line longer than the limit of %d MiB", maxLine>>20)
	}
	return blocks.Err()
}

// wholeLines is a [bufio.SplitFunc] for as many lines as there are. It cuts a very long one at a
// carriage return, which progress bars have.
func wholeLines(data []byte, atEOF bool) (int, []byte, error) {
	n := bytes.LastIndexByte(data, '\n') + 1
	if atEOF {
		n = len(data)
	} else if n == 0 && len(data) > 1<<20 {
		n = bytes.LastIndexByte(data[:len(data)-1], '\r') + 1
	}
	if n == 0 {
		return 0, nil, nil
	}
	return n, data[:n], nil
}

var colour = lazy.Regexp(`\x1b\[[0-9;]*[mK]`)

// Plain returns a line without its colours and its end, and with spaces where a web page has put others.
func Plain(line []byte) []byte {
	if bytes.IndexByte(line, '\x1b') >= 0 {
		line = colour().ReplaceAll(line, nil)
	}
	return bytes.TrimRight(bytes.ReplaceAll(line, []byte("\u00a0"), []byte(" ")), "\r\n")
}

type scanner struct {
	visit func(*Line)
	line  Line
	// keepCR means that some lines end without a carriage return, so it belongs to the text of the others.
	keepCR bool
	// unspaced has the styles that were seen with no space after the label. It depends on the launcher's version.
	unspaced [Styles]bool
	// held has the starts of the lines that the launcher has cut.
	held map[Source]Line
}

// hasBareLF reports whether a labelled line that may be a variable ends with no carriage return.
func hasBareLF(block []byte) bool {
	for line := range bytes.Lines(block) {
		if bytes.HasSuffix(line, []byte("\n")) && !bytes.HasSuffix(line, []byte("\r\n")) && bytes.ContainsRune(line, '=') {
			if from, _ := cut(line); from.By.Style != None {
				return true
			}
		}
	}
	return false
}

// split takes a line of the input apart.
//
// Open MPI and Hydra label each block that they read from a rank. So where one ends within a
// line, the next label follows at once: "[0] HEAP=10[1] HEAP=1024", and later "[0] 24".
func (s *scanner) split(input []byte) {
	if !s.keepCR {
		input = bytes.TrimSuffix(input, []byte("\r"))
	}
	l := &s.line
	for input != nil {
		l.Source, l.Text = cut(input)
		s.unspace(l)
		input = nil
		if l.By.Style == Hydra || l.By.Style == OpenMPI {
			input = s.cutAtNextLabel(l)
			start := s.takeHeld(l)
			if input != nil && (len(s.held)+1)*len(start) < maxLine {
				s.held[l.Source] = Line{l.Source, append(start, l.Text...), l.Number}
				continue
			} else if start != nil {
				l.Text = append(start, l.Text...)
			}
		}
		s.unnest(l)
		s.visit(l)
	}
}

// unspace removes the space that only some versions of a launcher put after the label.
func (s *scanner) unspace(l *Line) {
	if style := l.By.Style; (style == OpenMPI || style == Torchrun) && len(l.Text) > 0 {
		s.unspaced[style] = s.unspaced[style] || l.Text[0] != ' '
		if !s.unspaced[style] {
			l.Text = l.Text[1:]
		}
	}
}

// cutAtNextLabel ends a text at a label within it, and returns the rest, or nil.
func (s *scanner) cutAtNextLabel(l *Line) []byte {
	for at, c := range l.Text {
		if c != '[' {
			continue
		}
		rest := l.Text[at:]
		next, text := cutBracket(rest)
		// "[2] " may be text. What follows a label goes on with that rank's line, or starts a variable or a comment.
		_, waits := s.held[next]
		fits := waits || next == l.Source || bytes.HasPrefix(text, []byte("#")) ||
			bytes.IndexByte(text[:min(len(text), longest)], '=') > 0
		if next.By.Style == l.By.Style && (fits || l.By.Style == OpenMPI) {
			l.Text = l.Text[:at]
			return rest
		}
	}
	return nil
}

// takeHeld removes and returns the start of the line that a text goes on with, if there is one.
func (s *scanner) takeHeld(l *Line) []byte {
	start := s.held[l.Source]
	delete(s.held, l.Source)
	// What was taken for Hydra's label may have been text. Then the line was whole, and a variable follows.
	name, _, assigns := bytes.Cut(l.Text, []byte("="))
	if start.By.Style == Hydra && assigns && bytes.Equal(name, bytes.ToUpper(name)) && bytes.ContainsRune(start.Text, '=') {
		s.visit(new(start))
		return nil
	}
	return start.Text
}

// unnest takes the label of a second launcher out of a text.
func (s *scanner) unnest(l *Line) {
	if l.By.Style == None || len(l.Text) == 0 || l.Text[0] != '[' {
		return
	}
	if inner, text := cutBracket(l.Text); inner.By.Style != None {
		inner.By.Name = l.By.String() + "/" + inner.By.String()
		l.Source, l.Text = Source{inner.By, inner.Stderr || l.Stderr}, text
		s.unspace(l)
	}
}
