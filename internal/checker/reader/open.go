package reader

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/captured"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/ranks"
	"github.com/rocshmem-go/rocshmem/internal/text/lazy"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// The forms that only Open reads.
const (
	DumpForm = "ranks" // the labelled environments of ranks
	LogForm  = "log"   // the C++ library's printouts, among other output
)

// AllForms are those that Open takes.
var AllForms = append(slices.Clip(Forms), DumpForm, LogForm)

// Input is a dump of ranks, or else a job file.
type Input struct {
	Name string
	Dump *ranks.Dump
	File job.Job
	// Formless means that File is text of no known form, and so tells of no job.
	Formless bool
}

// Job returns what the input says, whichever it is.
func (in Input) Job() job.Job {
	if in.Dump != nil {
		return in.Dump.Job()
	}
	return in.File
}

// Open is Read for a stream, whose other files are in tree. It does not hold a dump
// or a log in memory, since that may be far larger than any other file.
func Open(name string, r io.Reader, tree *textfile.Tree, form string) (Input, error) {
	in, text := Input{Name: name}, textfile.Decode(r)
	head, err := text.Peek(ranks.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return in, fmt.Errorf("%s: %w", name, cmp.Or(errors.Unwrap(err), err))
	}
	output := form == "" && mayBeOutput(name, head)
	switch {
	case form == DumpForm:
		return readOutput(name, text, ranks.Environments)
	case form == LogForm:
		return readOutput(name, text, ranks.Printouts)
	case form == "" && ByName(name) == "" && bytes.Contains(head, []byte("\n")) && ranks.Recognize(head):
		return readOutput(name, text, ranks.Either)
	}
	file, err := text.File(name)
	if large := errors.Is(err, textfile.ErrTooLarge); output && (large && !file.IsBinary() || isOutput(file)) {
		log, logErr := readOutput(name, textfile.Decode(io.MultiReader(strings.NewReader(file.Text), text)), ranks.Either)
		if large && (logErr != nil || !log.Dump.HasSettings()) {
			return in, fmt.Errorf("%w, and %w", err, ranks.ErrNoPrintout)
		}
		return log, logErr
	}
	if err != nil {
		return in, err
	}
	file.Tree = tree
	if in.File, err = Read(file, form); err == nil && output {
		in.withoutPrintout(file)
	}
	return in, err
}

// withoutPrintout keeps what may be a job's output, but has no printout, from passing
// for a job that sets nothing.
func (in *Input) withoutPrintout(file textfile.File) {
	switch isLog := logName().MatchString(in.Name) && !captured.Recognize(file); {
	case isLog && in.File.Lost != nil:
		in.File.Lost = fmt.Errorf("%s: %w", in.Name, ranks.ErrNoPrintout)
	case in.File.Lost != nil || len(in.File.Main().Vars) > 0:
	case isLog:
		in.File.Findings = append(in.File.Findings, job.Unread("", finding.Pos{File: in.Name, Line: 1}, "this log %v", ranks.ErrNoPrintout))
		in.File.Launches[len(in.File.Launches)-1].Open = true
	default:
		in.Formless = detect(file) == "text"
	}
}

// logName matches the names that schedulers and people give to a job's output.
var logName = lazy.Compile(`\.(out|err|log|[oe]\d+)$`)

// mayBeOutput is false for a file that someone wrote, even if it quotes a printout.
func mayBeOutput(name string, head []byte) bool {
	return ByName(name) == "" && !isEnvName(name) && !bytes.HasPrefix(head, []byte("#!"))
}

func readOutput(name string, text textfile.Stream, source ranks.Source) (Input, error) {
	dump, err := ranks.Read(name, text, source)
	return Input{Name: name, Dump: dump}, err
}

// isOutput is false for the environment of a process, whatever its values hold.
func isOutput(f textfile.File) bool {
	if strings.HasSuffix(f.Text, "\x00") && captured.Recognize(f) {
		return false
	}
	return ranks.HasPrintout(f.Text) || ranks.Recognize([]byte(f.Text[:min(len(f.Text), ranks.HeadSize)]))
}
