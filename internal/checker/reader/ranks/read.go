package ranks

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// maxLine is far above the 128 KiB that Linux allows a variable.
const maxLine = 16 << 20

var errLongLine = fmt.Errorf("has a line longer than the limit of %d MiB", maxLine>>20)

// Source is the part of a job's output that tells its settings.
type Source int

// The sources.
const (
	Either       Source = iota // the one that covers more ranks
	Environments               // the labelled output of env or "export -p"
	Printouts                  // those of the C++ library
)

// ErrNoPrintout is the error for a log without the library's settings.
var ErrNoPrintout = errors.New("has no printout of the C++ library's settings, which ROCSHMEM_DEBUG_LEVEL=ENV turns on")

// Read reads a job's output of any size. Its memory grows with the ranks and with
// the distinct values, and not with the lines.
func Read(name string, decoded textfile.Stream, source Source) (*Dump, error) {
	p := parser{collector: newCollector(name), log: newLog(name), source: source}
	head, err := decoded.Peek(HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	p.adopt(guess(head))

	scanner := bufio.NewScanner(decoded)
	scanner.Buffer(make([]byte, 4*HeadSize), maxLine)
	scanner.Split(wholeLines)
	p.blocks(scanner)
	if err = scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
		err = errLongLine
	}
	var dump *Dump
	if err == nil {
		dump, err = p.choose()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return dump, nil
}

// choose returns the environments or the printouts. A log may hold both.
func (p *parser) choose() (*Dump, error) {
	env, printed := p.dump(), p.log.dump()
	hasSettings := env.HasSettings()
	switch {
	case p.source == Printouts && printed == nil:
		return nil, ErrNoPrintout
	case p.source == Printouts:
		return printed, nil
	case p.source == Either && printed != nil && (!hasSettings || env.size() <= printed.size()):
		for _, g := range env.Groups {
			printed.aside = env.AppendVars(printed.aside, g)
		}
		if hasSettings && len(env.Groups) > 1 {
			printed.Findings = append(printed.Findings, job.Unread("", env.Groups[0].Pos, "the ranks' environments are not compared; --form ranks reads them"))
		}
		return printed, nil
	case p.binary && printed == nil: // a printout may hold a NUL
		return nil, errors.New("is a binary file")
	case len(env.Groups) == 0:
		return nil, errors.New("has no line of a labelled environment, as 'srun --label env' prints it")
	case p.source == Either && printed != nil:
		env.aside = printed.Job().Main().Vars
		env.Findings = append(env.Findings, job.Unread("", printed.Groups[0].Pos, "the ranks' environments are read, and not this printout; --form log reads it"))
	case !hasSettings && (2*p.survey.capitals < p.survey.assignments || 10*p.survey.capitals < p.survey.labelled):
		env.Findings = append(env.Findings, job.Unread("", env.Groups[0].Pos, "this seems to be no output of env, and it %v", ErrNoPrintout))
	}
	return env, nil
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
			p.binary = p.binary || bytes.IndexByte(scanner.Bytes(), 0) >= 0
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
	log    *log
	source Source
	survey survey
	binary bool // the reading goroutine sets it
	// crlf means that carriage returns end the lines. Where only some lines
	// have one it belongs to the value, and the job got it too.
	crlf bool
}

func (p *parser) adopt(s survey) {
	p.survey, p.style, p.crlf = s, s.style, s.returns == s.assignments
}

func (p *parser) block(block []byte) {
	if p.survey.assignments == 0 && p.source != Printouts && (bytes.Contains(block, []byte(prefix)) || bytes.Contains(block, []byte("PATH="))) {
		p.adopt(guess(block))
	}
	var h hint
	for block = p.skipUsual(block, &h); len(block) > 0; block = p.skipUsual(block, &h) {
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
		if p.source == Printouts {
			p.log.take(line, p.line)
		} else if !p.plain(line, &h) && !p.log.take(line, p.line) {
			p.split(line)
		}
	}
}

// split takes a line apart into the pieces of ranks.
func (p *parser) split(line []byte) {
	if bytes.Contains(line, []byte("xited with exit code")) && p.failed(line) {
		return
	}
	rank, text, ok := p.cut(line)
	if !ok {
		rank, text = stderr, line
	}
	for p.style.labelsBlocks() {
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
		if r := p.ranks[next]; r != nil && !r.idle() {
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
	if name := nameOf(text); name != nil && len(text) > 64 && r.idle() && !hasPrefix(name, "BASH_FUNC_") && !p.relevant(name) {
		text = text[:len(name)+1] // its value is of no use
	}
	r.partial = append([]byte{}, text...)
}
