package walk

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unsafe"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/language"
	"github.com/rocshmem-go/rocshmem/internal/checker/scan"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Found is what one pass over a file's bytes shows.
type Found struct {
	Binary bool
	// Mentions means that it may have a mention, or a comment of ours.
	Mentions bool
	// Names holds, for a script, the scripts and .env files that it names. Their
	// paths are guessed: each is taken from the script's folder.
	Names []string
}

// Searcher searches one file after another, with one buffer. It is not safe for concurrent use.
type Searcher struct {
	buffer *bufio.Reader
	names  *scan.Scanner
}

// NewSearcher returns a Searcher for the names of a catalog.
func NewSearcher(c catalog.Catalog) *Searcher {
	return &Searcher{buffer: bufio.NewReaderSize(nil, 256<<10), names: scan.New(c)}
}

// overlap is kept between the pieces of a large file, so that no word is cut in all of them.
const overlap = 256

// hasComment reports whether a text may have a comment of ours, which draws a note even if it silences nothing.
// The first search is several times faster, since few bytes are hyphens.
func hasComment(text string) bool {
	return strings.Contains(text, "-env:") && strings.Contains(text, "rocshmem-env:")
}

// Search reads a regular file of any size.
func (s *Searcher) Search(fsys fs.FS, name string) (Found, error) {
	f, err := textfile.OpenRegular(fsys, name)
	if err != nil {
		return Found{}, err
	}
	defer f.Close()
	s.buffer.Reset(f)
	var found Found
	if language.IsCompose(name) {
		found.Names = []string{path.Join(path.Dir(name), ".env")} // which it need not name
	}
	namesOthers := found.Names != nil
	for stream, first := textfile.Decode(s.buffer), true; ; first = false {
		piece, err := stream.Peek(stream.Size())
		if err != nil && !errors.Is(err, io.EOF) {
			return Found{}, err
		}
		// A job with a payload, or a log with a hole, must not vanish as a binary file. The text is
		// not copied, which would double the time of a search, so nothing may keep a part of it.
		text, _, binary := strings.Cut(unsafe.String(unsafe.SliceData(piece), len(piece)), "\x00")
		namesOthers = namesOthers || first && language.IsScript(name, text)
		if namesOthers && !binary {
			for line := range strings.Lines(strings.Clone(text)) {
				if !strings.HasPrefix(strings.TrimLeft(line, " \t"), "#") { // a comment calls nothing
					found.Names = appendNames(found.Names, path.Dir(name), line)
				}
			}
		}
		switch {
		case s.names.Holds(text) || hasComment(text):
			return Found{Mentions: true, Names: found.Names}, nil
		case binary:
			return Found{Binary: true}, nil
		}
		if err != nil {
			return found, nil
		}
		_, _ = stream.Discard(len(piece) - overlap) // it is in the buffer
	}
}

// Mentions reports whether there is a regular file of that name, with a mention.
func (s *Searcher) Mentions(fsys fs.FS, name string) bool {
	if info, err := fs.Stat(fsys, name); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	found, err := s.Search(fsys, name)
	return err == nil && found.Mentions
}

// appendNames adds each word that is sourced, or is named as a script or a file of variables is.
func appendNames(names []string, dir, text string) []string {
	previous := ""
	for word := range strings.FieldsSeq(text) {
		sourced := previous == "source" || previous == "."
		previous, word = word, strings.TrimRight(word, `"';,])`)
		if len(word) > overlap || len(names) >= overlap || !sourced && !language.MayBeSourced(word) {
			continue
		}
		written := word[strings.LastIndexAny(word, `"'=[})`)+1:]
		if _, rest, ok := strings.Cut(written, "/"); ok && (written[0] == '$' || written[0] == '/') { // after a variable, most often the script's folder
			written = rest
		}
		if name := path.Join(dir, written); written != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
