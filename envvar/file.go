package envvar

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"
)

// maxFileSize stops a path such as /dev/zero from taking all memory.
const maxFileSize = 64 << 20

// A fileError says why a file was not read. It holds neither the path nor the
// contents, so it can be shown for a secret.
type fileError struct{ cause error }

func (e *fileError) Error() string { return "cannot read the file: " + e.cause.Error() }
func (e *fileError) Unwrap() error { return e.cause }

// readFile returns a text file of one line without what an editor or echo adds to it:
// the line end, and a byte order mark. Any other file is returned whole.
func readFile(path string) (string, error) {
	data, err := readLimited(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return "", &fileError{err}
	}
	whole := string(data)
	hasNUL := strings.Contains(whole, "\x00")
	if hasNUL && (strings.HasPrefix(whole, "\xff\xfe") || strings.HasPrefix(whole, "\xfe\xff")) {
		return "", &fileError{because(ErrSyntax, "it is UTF-16; save it as UTF-8")}
	}
	line, rest, ended := strings.Cut(whole, "\n")
	if rest != "" || hasNUL || !utf8.ValidString(line) {
		return whole, nil
	}
	if ended {
		line = strings.TrimSuffix(line, "\r")
	}
	return strings.TrimPrefix(line, "\ufeff"), nil
}

func readLimited(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, because(ErrRange, "it is larger than %v", Size(maxFileSize))
	}
	return data, err
}
