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

	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Searched is a file, and what one pass over its bytes shows.
type Searched struct {
	Name   string
	Binary bool
	// Mentions means that it may have a mention, or a comment of ours.
	Mentions bool
	// Names holds, for a script, the scripts and .env files that it names. Their
	// paths are guessed: each is taken from the script's folder.
	Names []string
}

var buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 256<<10) }}

// overlap is kept between the pieces of a large file, so that no word is cut in all of them.
const overlap = 256

// Search reads a regular file of any size.
func Search(s *scan.Scanner, fsys fs.FS, name string) (Searched, error) {
	found := Searched{Name: name}
	f, err := fsys.Open(name)
	if err != nil {
		return found, err
	}
	defer f.Close()
	buffer := buffers.Get().(*bufio.Reader)
	defer buffers.Put(buffer)
	buffer.Reset(f)
	namesOthers := language.IsCompose(name)
	if namesOthers {
		found.Names = []string{path.Join(path.Dir(name), ".env")} // which it need not name
	}
	for stream, first := textfile.Decode(buffer), true; ; first = false {
		piece, err := stream.Peek(stream.Size())
		if err != nil && !errors.Is(err, io.EOF) {
			return found, err
		}
		// A job with a payload, or a log with a hole, must not vanish as a binary file. The text is
		// not copied, which would double the time of a search, so nothing may keep a part of it.
		text, _, binary := strings.Cut(unsafe.String(unsafe.SliceData(piece), len(piece)), "\x00")
		if namesOthers = namesOthers || first && language.IsScript(name, text); namesOthers {
			found.addNames(text)
		}
		// Few bytes are hyphens, so the first search for a comment is the quicker.
		found.Mentions = s.Holds(text) || strings.Contains(text, "-env:") && strings.Contains(text, "rocshmem-env:")
		found.Binary = binary && !found.Mentions
		if found.Mentions || binary || err != nil {
			return found, nil
		}
		_, _ = stream.Discard(len(piece) - overlap) // it is in the buffer
	}
}

// addNames adds each word that is sourced, or is named as a script or a file of variables is.
func (f *Searched) addNames(text string) {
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
			if _, rest, ok := strings.Cut(word, "/"); ok && (word[0] == '$' || word[0] == '/') {
				word = rest // after a variable, which is most often the script's folder
			}
			if name := path.Join(path.Dir(f.Name), word); word != "" && !slices.Contains(f.Names, name) {
				f.Names = append(f.Names, name)
			}
		}
	}
}

// Leads reports, for each file with no mention, whether a chain of names leads from it to one with a mention.
// A script's folder is often computed, so base names are compared; its reader finds out what is true.
// A file that is named, but is ignored or lies elsewhere, is searched with the scanner of the one that names it.
func Leads(all []Searched, fsys fs.FS, scanner func(index int) *scan.Scanner) []bool {
	var reached []string
	namedBy, searched := map[string][]int{}, make(map[string]bool, len(all))
	for _, f := range all {
		searched[f.Name] = true
	}
	for i, f := range all {
		if f.Mentions {
			reached = append(reached, path.Base(f.Name))
			continue
		}
		for _, name := range f.Names {
			namedBy[path.Base(name)] = append(namedBy[path.Base(name)], i)
			if !searched[name] && textfile.HasContent(fsys, name) {
				if other, _ := Search(scanner(i), fsys, name); other.Mentions { // one that cannot be read leads nowhere
					reached = append(reached, path.Base(name))
				}
			}
			searched[name] = true
		}
	}
	leads := make([]bool, len(all))
	for k := 0; k < len(reached); k++ {
		for _, i := range namedBy[reached[k]] {
			if !leads[i] {
				leads[i], reached = true, append(reached, path.Base(all[i].Name))
			}
		}
		delete(namedBy, reached[k])
	}
	return leads
}
