package reader

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/captured"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/ranks"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Open is Read for a stream, whose other files are in a tree. It does not hold a dump
// or a log in memory, since that may be far larger than any other file.
func Open(name string, r io.Reader, tree *textfile.Tree, opts Options) (*fact.Facts, error) {
	text := textfile.Decode(r)
	head, err := text.Peek(ranks.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", name, cmp.Or(errors.Unwrap(err), err))
	}
	named := language.Named(name)
	// A file that someone wrote is no job's output, even if it quotes a printout.
	mayBeOutput := opts.Form == "" && named.Open && named.Form != language.Dotenv && !bytes.HasPrefix(head, []byte("#!"))
	switch {
	case opts.Form == language.Ranks:
		return readOutput(name, text, ranks.Environments, opts)
	case opts.Form == language.Log:
		return readOutput(name, text, ranks.Printouts, opts)
	case opts.Form == "" && named.Open && bytes.Contains(head, []byte("\n")) && ranks.Recognize(head):
		return readOutput(name, text, ranks.Either, opts)
	}
	file, err := text.File(name)
	file.Tree = tree
	all := io.MultiReader(strings.NewReader(file.Text), text)
	mayBeLog := mayBeOutput || opts.Form == "" && named.Open && named.Kind == language.Record // a job may print its own text
	if mayBeLog && errors.Is(err, textfile.ErrTooLarge) && (named.Kind == language.Record || !file.IsBinary()) {
		return readLargeOutput(name, all, opts)
	}
	var messages []fact.Message
	if mayBeLog && opts.Printer != nil && !isEnviron(file) {
		messages = opts.Printer.Messages(name, file.Text)
	}
	switch {
	case ranks.HasOwn(messages):
		facts, err := readOutput(name, all, ranks.Either, opts)
		if err == nil {
			facts.Output = &fact.File{File: file, Language: named}
		}
		return facts, err
	case mayBeOutput && isOutput(file, opts.Printer):
		return readOutput(name, all, ranks.Either, opts)
	case err != nil:
		return nil, err
	}
	facts, err := Read(file, opts)
	if err != nil {
		return nil, err
	}
	if mayBeOutput && named.Kind == language.Record && opts.Printer != nil {
		notePrintoutAbsent(facts, opts.Printer)
	}
	facts.Messages = messages
	facts.Log = mayBeLog && resemblesLog(facts, named)
	return facts, nil
}

func readOutput(name string, text io.Reader, source ranks.Source, opts Options) (*fact.Facts, error) {
	p := newPipeline(opts.Catalog, nil)
	if err := ranks.Read(p.Recorder, name, text, source, opts.Printer); err != nil {
		return nil, err
	}
	p.Log = p.Log || language.Named(name).Kind == language.Record
	return &p.Facts, nil
}

// readLargeOutput reads a file that is too large to be anything but a job's output, and refuses it if it is not that.
func readLargeOutput(name string, text io.Reader, opts Options) (*fact.Facts, error) {
	isLog, source := language.Named(name).Kind == language.Record && opts.Printer != nil, ranks.Either
	if isLog {
		source = ranks.AnyLog
	}
	facts, err := readOutput(name, text, source, opts)
	switch {
	case err == nil && (facts.Log || len(facts.Main().Env)+len(facts.Assignments) > 0):
		return facts, nil
	case opts.Printer == nil:
		return nil, fmt.Errorf("%s: %w", name, textfile.ErrTooLarge)
	}
	return nil, fmt.Errorf("%s: %w, holds no message of failure that we know, and %w", name, textfile.ErrTooLarge, opts.Printer.Absent())
}

// resemblesLog reports whether a text that holds none of the program's output may still be a job's.
func resemblesLog(facts *fact.Facts, named language.Language) bool {
	f := facts.Files[0]
	switch form := f.Language.Form; {
	case form == language.Captured || strings.TrimSpace(f.Text) == "":
		return false
	case named.Kind == language.Record:
		return f.Language.Open || len(facts.Messages) > 0
	default: // a line such as "INFO: ready" makes a text look like YAML
		return f.Language.Open && (len(facts.Messages) > 0 || len(f.Mentions) == 0 && (form == language.Text || form == language.YAML))
	}
}

// isEnviron reports whether f is the environment of a process, whatever its values hold.
func isEnviron(f textfile.File) bool {
	return strings.HasSuffix(f.Text, "\x00") && captured.Recognize(f)
}

func isOutput(f textfile.File, printer ranks.Printer) bool {
	if isEnviron(f) {
		return false
	}
	return printer != nil && printer.Recognize(f.Text) || ranks.Recognize([]byte(f.Text[:min(len(f.Text), ranks.HeadSize)]))
}

// notePrintoutAbsent keeps a log with no printout from passing for a job that sets nothing.
func notePrintoutAbsent(facts *fact.Facts, printer ranks.Printer) {
	f := facts.Files[0]
	if f.Language.Form == language.Captured || !f.Language.Open || len(facts.Main().Env) > 0 {
		return
	}
	facts.Launches = nil
	facts.Gaps = append(facts.Gaps, ranks.NoPrintout(f.Name, facts, printer))
}
