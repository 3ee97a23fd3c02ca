// Package textfile reads the files that people save, whatever their encoding.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the most that a File holds, in bytes.
const MaxSize = 16 << 20

// File is text in UTF-8, with no byte-order mark. Lines end in LF or CRLF.
type File struct {
	Name string
	Text string
	// Marked means that it was saved with a byte-order mark, as UTF-16 always
	// is. Some consumers choke on that.
	Marked bool
}

// Unix returns the text with CRLF turned into LF.
func (f File) Unix() string { return strings.ReplaceAll(f.Text, "\r\n", "\n") }

// Stream is input of any size, as UTF-8.
type Stream struct {
	*bufio.Reader
	marked bool
}

// Decode reads r in the encoding that its byte-order mark names, if it has one.
func Decode(r io.Reader) Stream {
	const size = 64 << 10
	buffered := bufio.NewReaderSize(r, size)
	head, _ := buffered.Peek(3) // an error comes back with the first Read
	for _, mark := range []string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"} {
		if bytes.HasPrefix(head, []byte(mark)) {
			return Stream{bufio.NewReaderSize(transform.NewReader(buffered, unicode.BOMOverride(encoding.Nop.NewDecoder())), size), true}
		}
	}
	return Stream{buffered, false}
}

// File reads the rest of s. It does not look for NUL bytes, which the output of
// "env -0" has.
func (s Stream) File(name string) (File, error) {
	var text strings.Builder
	if _, err := io.Copy(&text, io.LimitReader(s, MaxSize+1)); err != nil {
		return File{}, err
	}
	if text.Len() > MaxSize {
		return File{}, fmt.Errorf("%s: is larger than the limit of %d MiB", name, MaxSize>>20)
	}
	f := File{name, text.String(), s.marked}
	if !strings.ContainsAny(f.Text, "\n\x00") { // lines that end in a bare CR would pass for one comment
		f.Text = strings.ReplaceAll(f.Text, "\r", "\r\n")
	}
	return f, nil
}

// Include reads a file that another one names. It must be a regular text file: a
// pipe or a device could block, or lose data by being read.
func Include(path string) (File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return File{}, errors.Unwrap(err)
	}
	if !info.Mode().IsRegular() {
		return File{}, errors.New("not a regular file")
	}
	if info.Size() == 0 { // as are the files of /proc, whose reading may block
		return File{Name: path}, nil
	}
	f, err := os.Open(path)
	if err != nil {
		return File{}, errors.Unwrap(err)
	}
	defer f.Close()
	file, err := Decode(f).File(path)
	if strings.Contains(file.Text, "\x00") {
		return File{}, errors.New("a binary file")
	}
	return file, err
}
