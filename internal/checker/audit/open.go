package audit

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/captured"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem/printout"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// open returns the facts of a stream, which is either a file that someone wrote or a job's output. It does not
// hold a dump or a log in memory, since that may be far larger than any other file.
func open(name string, r io.Reader, tree *textfile.Tree, form language.Form, c catalog.Catalog) (*fact.Facts, error) {
	named, text := language.Named(name), textfile.Decode(r)
	isRecord := named.Kind == language.Record
	readOutput := func(text io.Reader) (facts *fact.Facts, sure bool, err error) {
		if facts, sure, err = printout.Read(c, name, text, form); err == nil && isRecord {
			facts.Log = true
		}
		return facts, sure, err
	}
	if form == language.Ranks || form == language.Log {
		facts, _, err := readOutput(text)
		return facts, err
	}
	file, err := text.File(name)
	file.Tree = tree
	// A file that someone wrote is no job's output, even if it quotes a printout. But a job may print its own text.
	mayBeOutput := form == "" && named.Open && (isRecord || named.Form != language.Dotenv && !strings.HasPrefix(file.Text, "#!"))
	switch {
	case mayBeOutput && errors.Is(err, textfile.ErrTooLarge) && (isRecord || !file.IsBinary()):
		facts, sure, failure := readOutput(io.MultiReader(strings.NewReader(file.Text), text))
		if failure == nil && !sure && !facts.Log {
			return nil, fmt.Errorf("%w, holds no message of failure that we know, and %w", err, printout.ErrAbsent)
		}
		return facts, failure
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, cmp.Or(errors.Unwrap(err), err))
	case !mayBeOutput || strings.HasSuffix(file.Text, "\x00") && captured.Recognize(file): // it is /proc/PID/environ
		return reader.Read(file, c, form)
	}
	output, sure, err := readOutput(strings.NewReader(file.Text))
	if sure && output.Messages != nil {
		output.Output = &fact.File{File: file, Language: named}
	}
	if sure || err != nil && !file.IsBinary() {
		return output, err
	}
	facts, err := reader.Read(file, c, form)
	if err != nil || facts.Files[0].Language.Form == language.Captured {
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
