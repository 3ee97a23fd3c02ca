// Package reader turns any text that people keep settings in into facts.
//
// The table of languages says what a file is, and the scanner finds its mentions. If the language
// has a reader, that reader works out what each launch gets, and claims the mentions that it
// understood. The shell's reader is also given the scripts within a document, a notebook or a
// Makefile. Each mention that is then left becomes a fact by its shape alone, so none goes unjudged.
package reader

import (
	"errors"
	"fmt"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/captured"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/dockerfile"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/dotenv"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/manifest"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/python"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/ranks"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/shell"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

var readers = map[language.Form]fact.Reader{
	language.Shell:      shell.Read,
	language.Dotenv:     dotenv.Read,
	language.Dockerfile: dockerfile.Read,
	language.YAML:       manifest.Read,
	language.Python:     python.Read,
	language.Captured:   captured.Read,
}

// Options say how to read.
type Options struct {
	Catalog catalog.Catalog
	// Form is one of [language.Forms]. If it is empty, a source is read as what it appears to be.
	Form language.Form
	// Printer is the program whose logs are read. Only Open needs it.
	Printer ranks.Printer
}

// pipeline is the reading of one source.
type pipeline struct {
	*fact.Recorder
	scanner *scan.Scanner
	// mentions holds those of each file, by its name, in the order of its spans and claims.
	mentions map[string][]scan.Mention
}

func newPipeline(c catalog.Catalog, tree *textfile.Tree) *pipeline {
	p := &pipeline{scanner: scan.New(c), mentions: map[string][]scan.Mention{}}
	p.Recorder = &fact.Recorder{Catalog: c, Tree: tree, Scan: p.scan}
	return p
}

func (p *pipeline) scan(f textfile.File) []value.Span {
	if _, known := p.mentions[f.Name]; !known && !f.IsBinary() {
		p.mentions[f.Name] = p.scanner.Text(scan.Whole(f), language.Of(f.Name, f.Text))
	}
	spans := make([]value.Span, len(p.mentions[f.Name]))
	for i, m := range p.mentions[f.Name] {
		spans[i] = m.At
	}
	return spans
}

// Read returns the facts of a file that is in memory. It fails only for one that is not text.
// If its reader gives up, the facts have a gap of the kind [fact.WholeFile].
func Read(text textfile.File, opts Options) (*fact.Facts, error) {
	p := newPipeline(opts.Catalog, text.Tree)
	f := p.Add(text)
	f.Language = languageOf(f, opts.Form)
	read, start := readers[f.Language.Form], value.Span{File: f.Name, Line: 1}
	switch {
	case f.Language.Form != language.Captured && f.IsBinary():
		return nil, fmt.Errorf("%s: is a binary file, or UTF-16 without a byte-order mark", f.Name)
	case read == nil && f.Language.Form != language.Text:
		return nil, fmt.Errorf("%s: there is no form %q", f.Name, opts.Form)
	case strings.TrimSpace(f.Text) == "":
		p.Gaps = append(p.Gaps, fact.Gap{Kind: fact.EmptyFile, At: start, Incomplete: true})
	}
	err := p.checkSize(f)
	switch {
	case read == nil && err == nil && opts.Form == "" && len(f.Mentions) > 0:
		p.embedded(f)
	case read != nil && err == nil:
		err = read(p.Recorder, f)
	}
	if read != nil && err != nil {
		gaveUp, ok := errors.AsType[*fact.Error](err)
		if !ok || f.IsBinary() {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
		p.giveUp(f, gaveUp.Reason)
	}
	p.account()
	manifest.Finish(p.Recorder, p.Files[0], text.Tree)
	return &p.Facts, nil
}

// languageOf mends what the table says of a file, where the user or the content knows better.
func languageOf(f *fact.File, form language.Form) language.Language {
	l := f.Language
	written := strings.HasPrefix(f.Text, "#!") || l.Form == language.Python || l.Form == language.Text && !l.Open
	if form == language.Captured || !written && captured.Recognize(f.File) {
		l.Form, l.Kind = language.Captured, language.Record
	}
	if form != "" {
		l.Form = form
	}
	return l
}

// giveUp drops all that a reader has recorded, so that each mention is judged by its shape.
func (p *pipeline) giveUp(f *fact.File, why value.Reason) {
	at := value.Span{File: f.Name, Line: 1}
	if why.At.File == f.Name && why.At.Line > 0 {
		at = why.At
	}
	p.Recorder = &fact.Recorder{Catalog: p.Catalog, Scan: p.scan}
	p.Add(f.File).Language = f.Language
	p.Gaps = []fact.Gap{{Kind: fact.WholeFile, At: at, Why: why}}
}

// checkSize refuses a file that is too large for a reader. A syntax tree takes some hundred bytes for each
// word or mark, so this keeps a reader under 1 GiB. Each unknown name is compared with all real ones.
func (p *pipeline) checkSize(f *fact.File) error {
	names, tokens := map[string]bool{}, 0
	for _, m := range p.mentions[f.Name] {
		names[m.Name] = true
	}
	for rest := f.Text; rest != ""; tokens++ {
		rest = strings.TrimLeft(rest[max(len(scan.FirstWord(rest)), 1):], " \t\r\n")
	}
	if tokens <= 1_500_000 && len(f.Mentions) <= 100_000 && len(names) <= 10_000 {
		return nil
	}
	return &fact.Error{Reason: value.Reason{Cause: value.Limit, Subject: "1,500,000 words and marks, 100,000 mentions or 10,000 names"}}
}
