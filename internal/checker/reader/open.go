package reader

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/captured"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Open is Read for a stream, whose other files are in a tree. It does not hold a dump
// or a log in memory, since that may be far larger than any other file.
func Open(name string, r io.Reader, tree *textfile.Tree, opts Options) (*fact.Facts, error) {
	named, text := language.Named(name), textfile.Decode(r)
	isRecord := named.Kind == language.Record
	readOutput := func(text io.Reader) (facts *fact.Facts, sure bool, err error) {
		if facts, sure, err = opts.Output(opts.Catalog, name, text, opts.Form); err == nil && isRecord {
			facts.Log = true
		}
		return facts, sure, err
	}
	if opts.Form == language.Ranks || opts.Form == language.Log {
		facts, _, err := readOutput(text)
		return facts, err
	}
	file, err := text.File(name)
	file.Tree = tree
	// A file that someone wrote is no job's output, even if it quotes a printout. But a job may print its own text.
	written := named.Form == language.Dotenv || strings.HasPrefix(file.Text, "#!")
	switch mayBeOutput := opts.Form == "" && named.Open && (!written || isRecord); {
	case mayBeOutput && errors.Is(err, textfile.ErrTooLarge) && (isRecord || !file.IsBinary()):
		facts, sure, failure := readOutput(io.MultiReader(strings.NewReader(file.Text), text))
		if failure == nil && !sure && !facts.Log {
			lack := facts.Gaps[len(facts.Gaps)-1].Why.Subject
			return nil, fmt.Errorf("%w, holds no message of failure that we know, and %s", err, lack)
		}
		return facts, failure
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, cmp.Or(errors.Unwrap(err), err))
	case !mayBeOutput || strings.HasSuffix(file.Text, "\x00") && captured.Recognize(file): // it is /proc/PID/environ
		return Read(file, opts)
	}
	output, sure, err := readOutput(strings.NewReader(file.Text))
	if err == nil && sure && len(output.Messages) > 0 {
		output.Output = &fact.File{File: file, Language: named}
	}
	if err == nil && sure || err != nil && !file.IsBinary() {
		return output, err
	}
	facts, err := Read(file, opts)
	if err != nil || file.IsBinary() || facts.Files[0].Language.Form == language.Captured {
		return facts, err
	}
	f := facts.Files[0]
	facts.Messages = output.Messages
	if f.Language.Open && isRecord && len(facts.Main().Env) == 0 {
		facts.Launches, facts.Gaps = nil, append(facts.Gaps, output.Gaps...)
	}
	facts.Log = isRecord && facts.Messages != nil || f.Language.Open && (isRecord || facts.Messages != nil || resemblesLog(f, facts.Gaps))
	return facts, nil
}

// resemblesLog reports whether a text of no known form has the trace of "set -x", or else nothing to
// check. A line such as "INFO: ready" makes a text look like YAML, and "t=1 s" like a script, until a reader refuses it.
func resemblesLog(f *fact.File, gaps []fact.Gap) bool {
	isText := f.Language.Form == language.Text || f.Language.Form == language.YAML ||
		len(gaps) > 0 && gaps[0].Kind == fact.WholeFile
	return isText && strings.TrimSpace(f.Text) != "" && (strings.Contains("\n"+f.Text, "\n+ ") || len(f.Mentions) == 0)
}
