package envvar

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"unicode/utf16"
)

// read parses raw into dst, after it has applied the options expand and file. A
// default that comes to nothing is no default.
func (l *loader) read(f *field, dst reflect.Value, raw string, isDefault bool) error {
	text := raw
	if f.Expand {
		var err error
		if text, err = l.expand(f, raw); err != nil {
			return err
		}
	}
	l.remember(f, text)
	if text == "" && isDefault && !f.NotEmpty {
		return nil
	}
	var err error
	if path := strings.TrimSpace(text); f.LoadFile && path != "" {
		err = f.parseFile(dst, path)
	} else {
		err = f.parse(dst, text)
	}
	if err != nil && text != raw {
		return fmt.Errorf("expands to %q: %w", text, err)
	}
	return err
}

// maxFileSize stops a path such as /dev/zero from taking all memory.
const maxFileSize = 64 << 20

// A fileError says why a file was not read. It holds neither the path nor the
// contents, so it can be shown for a secret.
type fileError struct{ cause error }

func (e *fileError) Error() string { return "cannot read the file: " + e.cause.Error() }
func (e *fileError) Unwrap() error { return e.cause }

func (f *field) parseFile(dst reflect.Value, path string) error {
	text, err := readFile(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return &fileError{err}
	}
	if !f.scalar.verbatim {
		text = withoutByteOrderMark(text)
	}
	if err := f.parse(dst, text); err != nil {
		return fmt.Errorf("the file's text: %w", markWhiteSpace(err, f.scalar, text))
	}
	return nil
}

func readFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if len(data) > maxFileSize {
		return "", because(ErrRange, "it is larger than %v", Size(maxFileSize))
	}
	return string(data), err
}

// withoutByteOrderMark decodes a file that an editor or PowerShell saved with one.
func withoutByteOrderMark(text string) string {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if len(text) >= 2 && len(text)%2 == 0 && order.Uint16([]byte(text[:2])) == '\ufeff' {
			units := make([]uint16, len(text)/2)
			_, _ = binary.Decode([]byte(text), order, units) // the sizes match
			return string(utf16.Decode(units[1:]))
		}
	}
	return strings.TrimPrefix(text, "\ufeff")
}
