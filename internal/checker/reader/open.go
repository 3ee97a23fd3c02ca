package reader

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/captured"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/ranks"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// buffers spares each of many small files a buffer that is a hundred times its size.
var buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, ranks.HeadSize) }}

// Open is Read for a stream, whose other files are in a tree. It does not hold a dump
// or a log in memory, since that may be far larger than any other file.
func Open(name string, r io.Reader, tree *textfile.Tree, opts Options) (*fact.Facts, error) {
	buffer := buffers.Get().(*bufio.Reader)
	defer buffers.Put(buffer)
	buffer.Reset(r)
	text := textfile.Decode(buffer)
	head, err := text.Peek(ranks.HeadSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", name, cmp.Or(errors.Unwrap(err), err))
	}
	named := language.Named(name)
	isOpen, isRecord := opts.Form == "" && named.Open, named.Kind == language.Record
	switch {
	case opts.Form == language.Ranks:
		return readOutput(name, text, ranks.Environments, opts)
	case opts.Form == language.Log:
		return readOutput(name, text, ranks.Printouts, opts)
	case isOpen && bytes.Contains(head, []byte("\n")) && ranks.Recognize(head):
		return readOutput(name, text, ranks.Either, opts)
	}
	// A file that someone wrote is no job's output, even if it quotes a printout. But a job may print its own text.
	written := named.Form == language.Dotenv || bytes.HasPrefix(head, []byte("#!"))
	file, err := text.File(name)
	file.Tree = tree
	switch mayBeOutput := isOpen && (!written || isRecord); {
	case mayBeOutput && errors.Is(err, textfile.ErrTooLarge) && (isRecord || !file.IsBinary()):
		return readLargeOutput(name, io.MultiReader(strings.NewReader(file.Text), text), opts)
	case err != nil:
		return nil, err
	case !mayBeOutput || strings.HasSuffix(file.Text, "\x00") && captured.Recognize(file): // whatever a process's values hold
		return Read(file, opts)
	}
	return readUnknown(file, named, written, opts)
}

// readUnknown reads a file that may be a job's output, or anything else.
func readUnknown(file textfile.File, named language.Language, written bool, opts Options) (*fact.Facts, error) {
	hasPrintout, messages := ranks.Probe(opts.Catalog, file.Name, file.Text, opts.Printer)
	isDump := ranks.Recognize([]byte(file.Text[:min(len(file.Text), ranks.HeadSize)]))
	if ranks.HasOwn(messages) || !written && (hasPrintout || isDump) {
		facts, err := readOutput(file.Name, strings.NewReader(file.Text), ranks.Either, opts)
		if err == nil && ranks.HasOwn(messages) {
			facts.Output = &fact.File{File: file, Language: named}
		}
		return facts, err
	}
	facts, err := Read(file, opts)
	if err != nil {
		return nil, err
	}
	f := facts.Files[0]
	if f.Language.Form == language.Captured {
		return facts, nil
	}
	isRecord := named.Kind == language.Record
	if isRecord && f.Language.Open && !written && len(facts.Main().Env) == 0 && opts.Printer != nil {
		facts.Launches, facts.Gaps = nil, append(facts.Gaps, ranks.NoPrintout(f.Name, facts, opts.Printer))
	}
	facts.Messages = messages
	facts.Log = len(messages) > 0 && (isRecord || f.Language.Open) || f.Language.Open && (isRecord || resemblesLog(f))
	return facts, nil
}

// resemblesLog reports whether a text of no known form has the trace of "set -x", or else nothing to
// check. A line such as "INFO: ready" makes a text look like YAML.
func resemblesLog(f *fact.File) bool {
	isTraced := strings.HasPrefix(f.Text, "+ ") || strings.Contains(f.Text, "\n+ ")
	isText := f.Language.Form == language.Text || f.Language.Form == language.YAML
	return isText && strings.TrimSpace(f.Text) != "" && (isTraced || len(f.Mentions) == 0)
}

func readOutput(name string, text io.Reader, source ranks.Source, opts Options) (*fact.Facts, error) {
	p := newPipeline(opts.Catalog, nil)
	if err := ranks.Read(p.Recorder, name, text, source, opts.Printer); err != nil {
		return nil, err
	}
	p.Log = p.Log || language.Named(name).Kind == language.Record
	return &p.Facts, nil
}

// readLargeOutput reads a file that is too large to be anything but a job's output. Unless it is named
// like a log, it must have a setting or a message.
func readLargeOutput(name string, text io.Reader, opts Options) (*fact.Facts, error) {
	source := ranks.Either
	if language.Named(name).Kind == language.Record {
		source = ranks.AnyLog
	}
	facts, err := readOutput(name, text, source, opts)
	switch {
	case err == nil && (facts.Log || len(facts.Assignments) > 0):
		return facts, nil
	case opts.Printer == nil:
		return nil, fmt.Errorf("%s: %w", name, textfile.ErrTooLarge)
	}
	return nil, fmt.Errorf("%s: %w, holds no message of failure that we know, and %w", name, textfile.ErrTooLarge, opts.Printer.Absent())
}
