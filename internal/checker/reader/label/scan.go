package label

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unsafe"

	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
)

// Line is one line as a process wrote it. Its strings share a buffer that later lines overwrite, so clone any that is kept.
type Line struct {
	By Label
	// Text has no label and no line end.
	Text string
	// Number is that of the line of the input in which it ends, from 1.
	Number int
}

const maxLine = 16 << 20

// Scan calls visit with each line of a job's output, which may be of any size.
func Scan(r io.Reader, visit func(*Line)) error {
	s := scanner{visit: visit, held: map[Label][]byte{}, Line: Line{Number: 1}}
	blocks := bufio.NewScanner(r)
	blocks.Buffer(make([]byte, 256<<10), maxLine)
	blocks.Split(wholeLines)
	for blocks.Scan() {
		block := unsafe.String(&blocks.Bytes()[0], len(blocks.Bytes())) // a copy would add half to the time for a dump
		s.keepCR = s.keepCR || hasBareLF(block)
		for line := range strings.Lines(block) {
			text := strings.TrimSuffix(line, "\n")
			s.split(text)
			s.Number += len(line) - len(text)
		}
	}
	for _, by := range slices.SortedFunc(maps.Keys(s.held), Label.Compare) {
		visit(&Line{by, string(s.held[by]), max(s.Number-1, 1)})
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
func Plain(line string) string {
	if strings.Contains(line, "\x1b") {
		line = colour().ReplaceAllString(line, "")
	}
	return strings.TrimRight(strings.ReplaceAll(line, "\u00a0", " "), "\r\n")
}

type scanner struct {
	Line
	visit func(*Line)
	// keepCR means that some lines end without a carriage return, so it belongs to the text of the others.
	keepCR bool
	// unspaced has the styles that were seen with no space after the label. It depends on the launcher's version.
	unspaced [Styles]bool
	// held has the starts of the lines that the launcher has cut.
	held map[Label][]byte
}

// hasBareLF reports whether a labelled line that may be a variable ends with no carriage return.
func hasBareLF(block string) bool {
	for line := range strings.Lines(block) {
		if strings.HasSuffix(line, "\n") && !strings.HasSuffix(line, "\r\n") && strings.Contains(line, "=") {
			if by, _ := cut(line); by.Style != None {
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
func (s *scanner) split(input string) {
	if !s.keepCR {
		input = strings.TrimSuffix(input, "\r")
	}
	for more := true; more; more = input != "" {
		s.By, s.Text = cut(input)
		s.unspace()
		input = ""
		if s.By.Style == Hydra || s.By.Style == OpenMPI {
			input = s.cutAtNextLabel()
			start := s.takeHeld()
			if input != "" && (len(s.held)+1)*len(start) < maxLine {
				s.held[s.By] = append(start, s.Text...)
				continue
			}
			s.Text = string(start) + s.Text
		}
		s.unnest()
		s.visit(&s.Line)
	}
}

// unspace removes the space that only some versions of a launcher put after the label.
func (s *scanner) unspace() {
	if style := s.By.Style; (style == OpenMPI || style == Torchrun) && s.Text != "" && !s.unspaced[style] {
		s.unspaced[style], s.Text = s.Text[0] != ' ', strings.TrimPrefix(s.Text, " ")
	}
}

// cutAtNextLabel ends the text at a label within it, and returns the rest, if there is one.
func (s *scanner) cutAtNextLabel() (rest string) {
	for at, c := range []byte(s.Text) {
		if c != '[' {
			continue
		}
		next, text := cutBracket(s.Text[at:])
		// "[2] " may be text. What follows a label goes on with that rank's line, or starts a variable or a comment.
		_, waits := s.held[next]
		fits := waits || next == s.By || strings.HasPrefix(text, "#") || strings.Index(text[:min(len(text), longest)], "=") > 0
		if next.Style == s.By.Style && (fits || next.Style == OpenMPI) {
			s.Text, rest = s.Text[:at], s.Text[at:]
			break
		}
	}
	return rest
}

// takeHeld removes and returns the start of the line that the text goes on with, if there is one.
func (s *scanner) takeHeld() []byte {
	start := s.held[s.By]
	delete(s.held, s.By)
	// What was taken for Hydra's label may have been text. Then the line was whole, and a variable follows.
	name, _, assigns := strings.Cut(s.Text, "=")
	if s.By.Style == Hydra && assigns && bytes.ContainsRune(start, '=') && name == strings.ToUpper(name) {
		s.visit(&Line{s.By, string(start), s.Number})
		return nil
	}
	return start
}

// unnest takes the label of a second launcher out of the text.
func (s *scanner) unnest() {
	if s.By.Style == None || !strings.HasPrefix(s.Text, "[") {
		return
	}
	if inner, text := cutBracket(s.Text); inner.Style != None {
		inner.Name, inner.Stderr = s.By.String()+"/"+inner.String(), inner.Stderr || s.By.Stderr
		s.By, s.Text = inner, text
		s.unspace()
	}
}
