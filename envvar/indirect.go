package envvar

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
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

func (l *loader) prepareExpansion() {
	l.texts, l.secrets = map[string]string{}, map[string]bool{}
	for _, f := range l.fields {
		for _, name := range f.names {
			l.secrets[name] = f.secret
		}
	}
}

// remember keeps the text of f for later variables that refer to it.
func (l *loader) remember(f *field, text string) {
	if l.texts != nil && len(f.names) > 0 {
		l.texts[f.name()] = f.scalar.trim(text)
	}
}

func (l *loader) expand(f *field, raw string) (string, error) {
	environment := map[string]string{}
	l.addReferences(environment, raw)
	for name := range environment {
		if l.secrets[name] {
			l.secrets[f.name()] = true
		}
	}
	key := "=" // for a field with no name: one that no variable has
	if len(f.names) > 0 {
		key = f.name()
	}
	environment[key] = raw
	return expand(key, environment)
}

// addReferences adds the variables that text refers to, directly or through
// others, to found.
func (l *loader) addReferences(found map[string]string, text string) {
	os.Expand(text, func(name string) string {
		if _, seen := found[name]; !seen {
			found[name] = l.textOf(name)
			l.addReferences(found, found[name])
		}
		return ""
	})
}

func (l *loader) textOf(name string) string {
	if text, ok := l.texts[name]; ok {
		return text
	}
	for _, source := range slices.Backward(l.sources) {
		if raw, _, ok := source.Lookup(name); ok {
			return raw
		}
	}
	return ""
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
		text = strings.TrimPrefix(text, "\ufeff")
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
