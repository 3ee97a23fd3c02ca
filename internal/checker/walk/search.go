package walk

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Found is what one pass over a file's bytes shows.
type Found struct {
	Binary bool
	// Mentions means that it may have a mention, or a comment of ours.
	Mentions bool
	// Names holds, for a script with none, the scripts and .env files that it names. Their
	// paths are guessed: each is taken from the script's folder.
	Names []string
}

// Searcher searches one file after another, with one buffer.
type Searcher struct {
	buffer []byte
	sieve  mention.Sieve
}

// overlap is kept between the pieces of a large file, so that no word is cut in all of them.
const overlap = 256

// Search reads a regular file of any size.
func (s *Searcher) Search(fsys fs.FS, name string) (Found, error) {
	open := fsys.Open
	if textfile.IsOS(fsys) {
		open = textfile.OS{}.OpenRegular
	}
	f, err := open(name)
	if err != nil {
		return Found{}, err
	}
	defer f.Close()
	if s.buffer == nil {
		s.buffer = make([]byte, 256<<10)
	}
	var found Found
	for kept, script := 0, false; ; kept = copy(s.buffer, s.buffer[len(s.buffer)-overlap:]) {
		n, err := io.ReadFull(f, s.buffer[kept:])
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return Found{}, err
		}
		text := s.buffer[:kept+n]
		if kept == 0 {
			if textfile.IsUTF16(text) {
				return s.searchDecoded(name, io.MultiReader(bytes.NewReader(text), f))
			}
			script = mention.IsShell(name, string(text[:min(len(text), 64)])) || isCompose(name)
			if isCompose(name) {
				found.Names = []string{path.Join(path.Dir(name), ".env")} // which it need not name
			}
		}
		// A job with a payload, or a log with a hole, must not vanish as a binary file.
		text, _, binary := bytes.Cut(text, []byte{0})
		switch {
		case s.sieve.Holds(text):
			return Found{Mentions: true}, nil
		case binary:
			return Found{Binary: true}, nil
		case script:
			found.Names = appendNames(found.Names, path.Dir(name), text)
		}
		if err != nil {
			return found, nil
		}
	}
}

func isCompose(name string) bool {
	return strings.Contains(path.Base(name), "compose") && strings.HasPrefix(path.Ext(name), ".y")
}

func (s *Searcher) searchDecoded(name string, r io.Reader) (Found, error) {
	f, err := textfile.Decode(r).File(name)
	return Found{Binary: f.IsBinary(), Mentions: !f.IsBinary() && s.sieve.Holds([]byte(f.Text))}, err
}

// Mentions reports whether there is a regular file of that name, with a mention.
func (s *Searcher) Mentions(fsys fs.FS, name string) bool {
	if info, err := fs.Stat(fsys, name); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	found, err := s.Search(fsys, name)
	return err == nil && found.Mentions
}

// appendNames adds each word that is sourced, or has a script's extension.
func appendNames(names []string, dir string, text []byte) []string {
	var previous []byte
	for word := range bytes.FieldsSeq(text) {
		sourced := string(previous) == "source" || string(previous) == "."
		previous, word = word, bytes.TrimRight(word, `"';,])`)
		dot := bytes.LastIndexByte(word, '.')
		if !sourced && (dot < 0 || !slices.Contains(extensions, string(word[dot:]))) || len(word) > overlap || len(names) >= overlap {
			continue
		}
		written := string(word[bytes.LastIndexAny(word, `"'=[})`)+1:])
		if _, rest, ok := strings.Cut(written, "/"); ok && (written[0] == '$' || written[0] == '/') { // after a variable, most often the script's folder
			written = rest
		}
		if name := path.Join(dir, written); written != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

var extensions = []string{".sh", ".bash", ".env", ".sbatch", ".slurm", ".conf"}
