// Package textfile reads the files that people save, whatever their encoding.
package textfile

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the most that a File holds, in bytes.
const MaxSize = 16 << 20

// ErrTooLarge is the error for a file past MaxSize.
var ErrTooLarge = fmt.Errorf("is larger than the limit of %d MiB", MaxSize>>20)

// File is text in UTF-8, with no byte-order mark.
//
// Its lines end in LF or CRLF, as they were saved, so that an edit can leave all other bytes alone. To
// every reader both are the end of a line and no part of a value. The exception is a shell script,
// since a shell does keep the CR.
type File struct {
	Name string
	Text string
	// Mark is the byte-order mark that it was saved with, if any. Some consumers
	// choke on one.
	Mark string
	// BareCR means that each LF of Text was saved as a carriage return.
	BareCR bool
	// Tree holds the files that this one may name. Nil is a tree with none.
	Tree *Tree
}

// Unix returns the text with CRLF turned into LF.
func (f File) Unix() string { return strings.ReplaceAll(f.Text, "\r\n", "\n") }

// IsBinary reports whether f has a NUL byte, as the output of "env -0" also has.
func (f File) IsBinary() bool { return strings.Contains(f.Text, "\x00") }

// encodings maps each byte-order mark to what follows it.
var encodings = map[string]encoding.Encoding{
	"":             encoding.Nop,
	"\xef\xbb\xbf": encoding.Nop,
	"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

// Encode returns a piece of text as f would have saved it.
func (f File) Encode(text string) []byte {
	if f.BareCR {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	saved, _ := encodings[f.Mark].NewEncoder().Bytes([]byte(text)) // these encodings hold any text
	return saved
}

// Stream is input of any size, as UTF-8.
type Stream struct {
	*bufio.Reader
	mark string
}

// Decode reads r in the encoding that its byte-order mark names, if it has one.
// It uses the buffer of r, if that is a [bufio.Reader].
func Decode(r io.Reader) Stream {
	buffered := bufio.NewReader(r)
	head, _ := buffered.Peek(3) // an error comes back with the first Read
	for n := len(head); n > 0; n-- {
		if mark := string(head[:n]); encodings[mark] != nil {
			_, _ = buffered.Discard(n) // it is in the buffer
			return Stream{bufio.NewReaderSize(transform.NewReader(buffered, encodings[mark].NewDecoder()), buffered.Size()), mark}
		}
	}
	return Stream{Reader: buffered}
}

// File reads the rest of s. With ErrTooLarge it returns the text that it has taken.
func (s Stream) File(name string) (File, error) {
	var text strings.Builder
	_, err := io.CopyBuffer(&text, io.LimitReader(s, 1<<20), make([]byte, max(s.Buffered(), 512)))
	if err == nil && text.Len() == 1<<20 { // to grow by steps would copy a large file five times
		text.Grow(MaxSize)
		_, err = io.Copy(&text, io.LimitReader(s, MaxSize+1-1<<20))
	}
	if err != nil {
		return File{}, err
	}
	if text.Len() > MaxSize {
		return File{Name: name, Text: text.String()}, fmt.Errorf("%s: %w", name, ErrTooLarge)
	}
	f := File{Name: name, Text: text.String(), Mark: s.mark}
	if !strings.ContainsAny(f.Text, "\n\x00") && strings.Contains(f.Text, "\r") { // it would pass for one comment
		f.Text, f.BareCR = strings.ReplaceAll(f.Text, "\r", "\n"), true
	}
	return f, nil
}
