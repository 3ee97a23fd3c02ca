package mention

import (
	"bytes"

	"github.com/rocshmem-go/rocshmem/config"
)

// Sieve tells which of many texts are worth a Scan, without copying them. The zero
// Sieve is ready for use, by one goroutine.
type Sieve struct {
	names map[string]bool // by a word, with the byte before it
}

// Each needle, and the name of the command, holds one of these stems.
var stems = [...][]byte{[]byte("RO"), []byte("HMEM"), []byte("hmem")}

// Holds reports whether text in UTF-8 has a name that could be a mention, or the
// name of the command as it stands in a comment.
func (s *Sieve) Holds(text []byte) bool {
	for _, stem := range stems {
		for end := 0; ; {
			at := bytes.Index(text[end:], stem)
			if at < 0 {
				break
			}
			start := end + at
			for end = start; end < len(text) && isWordByte(text[end]); {
				end++
			}
			for start > 0 && isWordByte(text[start-1]) {
				start--
			}
			// A script may build names from the bare prefix.
			if string(text[start:end]) == "ROCSHMEM" || bytes.HasPrefix(text[start:], []byte("rocshmem-env:")) ||
				end-start <= longest && s.isName(text[max(start-1, 0):end]) {
				return true
			}
		}
	}
	return false
}

func (s *Sieve) isName(word []byte) bool {
	if bytes.IndexByte(word, '_') < 0 {
		return false
	}
	is, known := s.names[string(word)]
	if known {
		return is
	}
	if s.names == nil || len(s.names) >= 1<<14 {
		s.names = map[string]bool{}
	}
	scan := scanner{text: string(word), kinds: map[string]config.NameInfo{}}
	for span := range candidates(scan.text) {
		_, is = scan.name(span)
	}
	s.names[scan.text] = is
	return is
}
