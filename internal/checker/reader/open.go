package reader

import (
	"bufio"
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
var buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 64<<10) }}

// Open is Read for a stream, whose other files are in a tree. It does not hold a dump
// or a log in memory, since that may be far larger than any other file.
func Open(name string, r io.Reader, tree *textfile.Tree, opts Options) (*fact.Facts, error) {
	buffer := buffers.Get().(*bufio.Reader)
	defer buffers.Put(buffer)
	buffer.Reset(r)
	text := textfile.Decode(buffer)
	head, err := text.Peek(len("#!"))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", name, cmp.Or(errors.Unwrap(err), err))
	}
	named := language.Named(name)
	isOpen, isRecord := opts.Form == "" && named.Open, named.Kind == language.Record
	if opts.Form == language.Ranks || opts.Form == language.Log {
		facts, _, err := readOutput(name, text, opts)
		return facts, err
	}
	// A file that someone wrote is no job's output, even if it quotes a printout. But a job may print its own text.
	written := named.Form == language.Dotenv || string(head) == "#!"
	file, err := text.File(name)
	file.Tree = tree
	switch mayBeOutput := isOpen && (!written || isRecord); {
	case mayBeOutput && errors.Is(err, textfile.ErrTooLarge) && (isRecord || !file.IsBinary()):
		facts, sure, err := readOutput(name, io.MultiReader(strings.NewReader(file.Text), text), opts)
		if err == nil && !sure && !facts.Log {
			return nil, fmt.Errorf("%s: %w, holds no message of failure that we know, and %w",
				name, textfile.ErrTooLarge, opts.Printer.Absent())
		}
		return facts, err
	case err != nil:
		return nil, err
	case !mayBeOutput || strings.HasSuffix(file.Text, "\x00") && captured.Recognize(file): // whatever a process's values hold
		return Read(file, opts)
	}
	return readUnknown(file, named, written, opts)
}

// readUnknown reads a file that may be a job's output, or anything else.
func readUnknown(file textfile.File, named language.Language, written bool, opts Options) (*fact.Facts, error) {
	output, sure, err := readOutput(file.Name, strings.NewReader(file.Text), opts)
	switch {
	case err != nil && file.IsBinary():
		return Read(file, opts)
	case err == nil && sure && len(output.Messages) > 0:
		output.Output = &fact.File{File: file, Language: named}
		return output, nil
	case err != nil || sure:
		return output, err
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
	if isRecord && f.Language.Open && !written && len(facts.Main().Env) == 0 {
		facts.Launches, facts.Gaps = nil, append(facts.Gaps, ranks.NoPrintout(f.Name, facts, opts.Printer))
	}
	facts.Messages = output.Messages
	facts.Log = len(facts.Messages) > 0 && (isRecord || f.Language.Open) || f.Language.Open && (isRecord || resemblesLog(f))
	return facts, nil
}

// resemblesLog reports whether a text of no known form has the trace of "set -x", or else nothing to
// check. A line such as "INFO: ready" makes a text look like YAML.
func resemblesLog(f *fact.File) bool {
	isTraced := strings.HasPrefix(f.Text, "+ ") || strings.Contains(f.Text, "\n+ ")
	isText := f.Language.Form == language.Text || f.Language.Form == language.YAML
	return isText && strings.TrimSpace(f.Text) != "" && (isTraced || len(f.Mentions) == 0)
}

// readOutput also reports whether the text is surely a job's output.
func readOutput(name string, text io.Reader, opts Options) (*fact.Facts, bool, error) {
	facts, sure, err := ranks.Read(opts.Catalog, name, text, opts.Form, opts.Printer)
	if err == nil && language.Named(name).Kind == language.Record {
		facts.Log = true
	}
	return facts, sure, err
}
