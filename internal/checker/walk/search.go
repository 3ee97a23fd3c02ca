package walk

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"

	"github.com/rocshmem-go/rocshmem/internal/checker/mention"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// Found is what one pass over a file's bytes shows.
type Found struct {
	Binary bool
	// Mentions means that it may have a mention, or a comment of ours.
	Mentions bool
	// Names holds, for a script with none, the base names of the scripts and .env files that it names.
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
	if os, ok := fsys.(interface{ OpenRegular(string) (fs.File, error) }); ok {
		open = os.OpenRegular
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
			script = mention.IsShell(name, string(text[:min(len(text), 64)]))
		}
		switch {
		case bytes.IndexByte(text, 0) >= 0:
			return Found{Binary: true}, nil
		case s.sieve.Holds(text):
			return Found{Mentions: true}, nil
		case script:
			found.Names = appendNames(found.Names, text)
		}
		if err != nil {
			return found, nil
		}
	}
}

func (s *Searcher) searchDecoded(name string, r io.Reader) (Found, error) {
	f, err := textfile.Decode(r).File(name)
	return Found{Binary: f.IsBinary(), Mentions: !f.IsBinary() && s.sieve.Holds([]byte(f.Text))}, err
}

func appendNames(names []string, text []byte) []string {
	for _, ext := range []string{".sh", ".bash", ".env", ".sbatch", ".slurm", ".conf"} {
		for before := range bytes.SplitAfterSeq(text, []byte(ext)) {
			if !bytes.HasSuffix(before, []byte(ext)) {
				continue
			}
			word := before[bytes.LastIndexAny(before, " \t\n\"'=")+1:]
			if name := path.Base(string(word[max(len(word)-overlap, 0):])); len(names) < overlap && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}
