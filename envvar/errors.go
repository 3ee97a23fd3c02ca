package envvar

import (
	"errors"
	"fmt"
	"path"
	"runtime"

	"github.com/rocshmem-go/rocshmem/internal/text/quote"
)

// These are the kinds of reason in an [Error], for [errors.Is]. An error from your
// own UnmarshalText or parser is wrapped as it is. Where text is hidden, [errors.Is]
// still matches that error, but [errors.As] and [errors.Unwrap] do not return it, since
// it may quote the text.
var (
	ErrNegative    = errors.New("must not be negative")
	ErrRange       = errors.New("out of range")
	ErrSyntax      = errors.New("invalid syntax")
	ErrEmpty       = errors.New("must not be empty")
	ErrRequired    = errors.New("is required, but not set")
	ErrConflict    = errors.New("two names of one variable disagree")
	ErrDeclaration = errors.New("bad declaration")
)

// Error is one refused value or declaration, or what a struct's own Validate returned.
type Error struct {
	Name   string // the variable, as its source spelled it; or the Go name of a field or struct
	Raw    string // its text, untrimmed, without what must not be shown: see the package's comment
	Origin string // where it was set; empty for a value made in code
	Err    error  // the reason
	File   string // full path of the file that called this library
	Line   int    // line of that call
}

// Error names the origin, unless that is the process environment. It quotes the
// text, so the result is safe to print on a terminal.
func (e *Error) Error() string {
	subject := fmt.Sprintf("%s=%q", e.Name, e.Raw)
	if e.Raw == "" && (errors.Is(e.Err, ErrDeclaration) || errors.Is(e.Err, ErrRequired) || errors.Is(e.Err, errOwnRule)) {
		subject = e.Name
	}
	if e.Origin != "" && e.Origin != processOrigin {
		subject += " (" + e.Origin + ")"
	}
	if e.File != "" {
		subject = fmt.Sprintf("%s:%d: %s", path.Base(e.File), e.Line, subject)
	}
	return quote.Terminal(fmt.Sprintf("%s: %v", subject, e.Err))
}

// Unwrap returns the reason.
func (e *Error) Unwrap() error { return e.Err }

// reason is an error that matches one of the Err values, but has its own text.
type reason struct {
	kind error
	text string
}

func (r *reason) Error() string { return r.text }
func (r *reason) Unwrap() error { return r.kind }

func because(kind error, format string, args ...any) error {
	return &reason{kind, fmt.Sprintf(format, args...)}
}

// advice is an [ErrSyntax] that says what to change. It quotes no text, so it also serves a secret.
type advice string

func (a advice) Error() string { return string(a) }
func (advice) Unwrap() error   { return ErrSyntax }

// joinAtCaller joins errs and stamps them with a call site. Exported functions call it
// directly; skip counts the wrappers between them and the user.
func joinAtCaller(errs []*Error, skip int) error {
	if len(errs) == 0 {
		return nil
	}
	_, file, line, _ := runtime.Caller(2 + skip)
	all := make([]error, len(errs))
	for i, e := range errs {
		e.File, e.Line = file, line
		all[i] = e
	}
	return errors.Join(all...)
}
