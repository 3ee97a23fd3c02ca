package walk

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/rocshmem-go/rocshmem/internal/checker/hint"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// File is one that may be checked.
type File struct {
	Name   string
	Policy *policy.Policy
	// Err is why it cannot be checked.
	Err error

	// Scanner finds its mentions. The rest is what one pass over its bytes shows.
	Scanner *scan.Scanner
	// Names holds, for a script, the scripts and .env files that it names. Their
	// paths are guessed: each is taken from the script's folder.
	Names  []string
	Binary bool
	// Mentions means that it may have a mention, or a comment of ours. Leads means that
	// it has none, but may source or call a file that has.
	Mentions, Leads bool
	// Hints means that it may name a release, and is a script, a .env file, a Dockerfile or a manifest.
	Hints bool
}

// Matters reports whether the file is worth reading.
func (f *File) Matters() bool { return f.Mentions || f.Leads }

var buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 256<<10) }}

// overlap is kept between the pieces of a large file, so that no word is cut in all of them.
const overlap = 256

// Search reads a regular file of any size.
func (f *File) Search(fsys fs.FS) error {
	opened, err := fsys.Open(f.Name)
	if err != nil {
		return err
	}
	defer opened.Close()
	buffer := buffers.Get().(*bufio.Reader)
	defer buffers.Put(buffer)
	buffer.Reset(opened)
	l := language.Named(f.Name)
	mayHint := l.Kind == language.Definition && l.Form != language.Text && l.Form != language.Python
	namesOthers := language.IsCompose(f.Name)
	if namesOthers {
		f.addNames(".env") // which it need not name
	}
	for stream, first := textfile.Decode(buffer), true; ; first = false {
		piece, err := stream.Peek(stream.Size())
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		// A job with a payload, or a log with a hole, must not vanish as a binary file. The text is
		// not copied, which would double the time of a search, so nothing may keep a part of it.
		text, _, binary := strings.Cut(unsafe.String(unsafe.SliceData(piece), len(piece)), "\x00")
		namesOthers = namesOthers || first && language.IsScript(f.Name, text)
		if namesOthers {
			f.addNames(text)
		}
		// Few bytes are hyphens, so the first search for a comment is the quicker.
		f.Mentions = f.Mentions || f.Scanner.Holds(text) || strings.Contains(text, "-env:") && strings.Contains(text, "rocshmem-env:")
		f.Hints = f.Hints || mayHint && hint.In(text) != nil
		f.Binary = binary && !f.Mentions
		if f.Mentions || binary || err != nil {
			return nil
		}
		_, _ = stream.Discard(len(piece) - overlap) // it is in the buffer
	}
}

// addNames adds each word that is sourced, or is named as a script or a file of variables is.
func (f *File) addNames(text string) {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "#") { // a comment calls nothing
			continue
		}
		previous := ""
		for word := range strings.FieldsSeq(line) {
			sourced := previous == "source" || previous == "."
			previous, word = word, strings.TrimRight(word, `"';,])`)
			if len(word) > overlap || len(f.Names) >= overlap || !sourced && !language.MayBeSourced(word) {
				continue
			}
			word = word[strings.LastIndexAny(word, `"'=[})`)+1:]
			if strings.HasPrefix(word, "$") { // a variable, which is most often the script's folder
				_, word, _ = strings.Cut(word, "/")
			}
			if name := path.Join(path.Dir(f.Name), word); word != "" && !slices.Contains(f.Names, name) {
				f.Names = append(f.Names, name)
			}
		}
	}
}

// MarkLeads finds the files from which a chain of names leads to one with a mention. A script's folder is often
// computed, so base names are compared; its reader finds out what is true. Each file that is named is searched,
// since it may be ignored or lie elsewhere.
func MarkLeads(all []*File, fsys fs.FS) {
	namedBy, searched := map[string][]*File{}, map[string]bool{}
	for _, f := range all {
		if f.Mentions {
			continue
		}
		for _, name := range f.Names {
			namedBy[path.Base(name)] = append(namedBy[path.Base(name)], f)
			if other := (&File{Name: name, Scanner: f.Scanner}); !searched[name] && textfile.HasContent(fsys, name) {
				other.Err, all = other.Search(fsys), append(all, other)
			}
			searched[name] = true
		}
	}
	var reach func(f *File)
	reach = func(f *File) {
		callers := namedBy[path.Base(f.Name)]
		delete(namedBy, path.Base(f.Name))
		for _, caller := range callers {
			caller.Leads = true
			reach(caller)
		}
	}
	for _, f := range all {
		if f.Mentions {
			reach(f)
		}
	}
}
