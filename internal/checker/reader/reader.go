// Package reader turns any text that people keep settings in into facts.
//
// The table of languages says what a file is, and the scanner finds its mentions. If the language
// has a reader, that reader works out what each launch gets, and claims the mentions that it
// understood. The shell's reader is also given the scripts within a document, a notebook or a
// Makefile. Each mention that is then left becomes a fact by its shape alone, so none goes unjudged.
package reader

import (
	"cmp"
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

// pipeline is the reading of one source.
type pipeline struct {
	*fact.Recorder
	scanner *scan.Scanner
	hop     *scan.Hop
	// mentions holds those of each file, in the order of its spans and claims.
	mentions map[*fact.File][]scan.Mention
}

func (p *pipeline) scan(f *fact.File) {
	if !f.IsBinary() {
		p.mentions[f] = p.scanner.Text(f.Whole(), f.Language)
	}
	for _, m := range p.mentions[f] {
		f.Mentions = append(f.Mentions, m.At)
	}
}

// start returns the reading of a source, with that as its first file.
func start(text textfile.File, c catalog.Catalog, form language.Form) (*pipeline, *fact.File) {
	p := &pipeline{scanner: scan.New(c), mentions: map[*fact.File][]scan.Mention{}}
	p.Recorder = &fact.Recorder{Catalog: c, Tree: text.Tree, Scan: p.scan}
	f := p.Add(text)
	l := &f.Language
	written := strings.HasPrefix(f.Text, "#!") || l.Form == language.Python || l.Form == language.Text && !l.Open
	if form == language.Captured || !written && captured.Recognize(text) {
		l.Form, l.Kind = language.Captured, language.Record
	}
	l.Form = cmp.Or(form, l.Form)
	p.hop = scan.NewHop(text, *l)
	return p, f
}

// Read returns the facts of a file that is in memory. With no form, it is read as what it appears to be.
// It fails only for one that is not text.
// If its reader gives up, each mention is judged by its shape, and the facts have a gap of the kind [fact.WholeFile].
func Read(text textfile.File, c catalog.Catalog, form language.Form) (*fact.Facts, error) {
	p, f := start(text, c, form)
	read, top := readers[f.Language.Form], f.Start()
	if f.Language.Form != language.Captured && f.IsBinary() {
		return nil, fmt.Errorf("%s: is a binary file, or UTF-16 without a byte-order mark", f.Name)
	}
	if strings.TrimSpace(f.Text) == "" {
		p.Gaps = append(p.Gaps, fact.Gap{Kind: fact.EmptyFile, At: top, AlwaysNoted: true})
	}
	err := p.checkSize(f)
	if err == nil && read != nil {
		err = read(p.Recorder, f)
	} else if err == nil && form == "" && f.Mentions != nil {
		p.embedded(f)
	}
	if gaveUp, is := errors.AsType[*fact.Error](err); is && read != nil && !f.IsBinary() {
		if gaveUp.At.File == f.Name && gaveUp.At.Line > 0 {
			top = gaveUp.At
		}
		p, f = start(text, c, form)
		p.Gaps = []fact.Gap{{Kind: fact.WholeFile, At: top, Why: gaveUp.Reason}}
	} else if err != nil && read != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	p.account()
	p.markComputedSettings(f)
	manifest.Finish(p.Recorder, f, text.Tree)
	return &p.Facts, nil
}

// markComputedSettings asks for a note at a name such as PREFIX_$1, which may be all that a file sets.
func (p *pipeline) markComputedSettings(f *fact.File) {
	for i, g := range p.Gaps {
		if (g.Kind == fact.ComputedName || g.Kind == fact.UnknownName) && g.At.File == f.Name && !p.MentionsAt(g.At) {
			p.Gaps[i].AlwaysNoted = p.scanner.Holds(f.Text[g.At.Start:g.At.End])
		}
	}
}

// checkSize refuses a file that is too large for a reader. A syntax tree takes some hundred bytes for each
// word or mark, so this keeps a reader under 1 GiB. Each unknown name is compared with all real ones.
func (p *pipeline) checkSize(f *fact.File) error {
	names, tokens := map[string]bool{}, 0
	for _, m := range p.mentions[f] {
		names[m.Name] = true
	}
	for rest := f.Text; rest != ""; tokens++ {
		rest = strings.TrimLeft(rest[max(len(scan.FirstWord(rest)), 1):], " \t\r\n")
	}
	if tokens <= 1_500_000 && len(f.Mentions) <= 100_000 && len(names) <= 10_000 {
		return nil
	}
	const limits = "1,500,000 words and marks, 100,000 mentions or 10,000 names"
	return &fact.Error{Reason: value.Reason{Cause: value.Limit, Subject: limits}}
}
