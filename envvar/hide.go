package envvar

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/rocshmem-go/rocshmem/internal/text/quote"
	"github.com/rocshmem-go/rocshmem/internal/text/secret"
)

// All text of a variable that an Error or a Setting holds has passed through this file.

// These stand in for text that must not be shown.
const (
	secretText = "[secret]"
	fileText   = "[file]"
)

// isSecretName is false for the shell's own folders.
func isSecretName(name string) bool { return name != "PWD" && name != "OLDPWD" && secret.IsName(name) }

// looksSecret reports whether v is free text under the name of a secret. A struct that was
// written for another library has no tag that says so.
func (v *variable) looksSecret() bool {
	typ := pointee(v.scalar.typ)
	isText := isString(typ) && !isEnum(typ) || v.scalar.isCustom() && !isNumber(typ) || is[[]byte](v.typ)
	return isText && len(v.oneOf) == 0 && !v.file && len(v.names) > 0 && isSecretName(v.name())
}

// standIn returns what is shown in place of the whole text of r, or "".
func (v *variable) standIn(r *reading) string {
	switch {
	case v.secret || r.quotesSecret:
		return secretText
	case r.isFromFile():
		return fileText
	}
	return ""
}

// replace leaves empty text as it is, since that is no secret and often the fault.
func replace(text, standIn string) string {
	if text == "" {
		return ""
	}
	return standIn
}

// shownValue returns the value of r for people.
func (v *variable) shownValue(r *reading) string {
	switch standIn := v.standIn(r); {
	case standIn == "":
		return v.shown(r.value)
	case standIn == fileText && r.isPath && !r.isContent && r.err == nil:
		return r.path
	case r.value.IsZero() && !r.isContent:
		return ""
	default:
		return standIn
	}
}

// shownRaw returns the text of r as it was written, for people.
func (v *variable) shownRaw(r *reading) string {
	switch standIn := v.standIn(r); {
	case r.isPath && !r.isContent && v.isSurelyPath(r):
		return r.Raw
	case standIn != "":
		return replace(r.Raw, standIn)
	case r.err != nil && v.mayMask(r.text):
		return replace(r.Raw, secretText)
	case r.err != nil:
		return v.withoutRunOn(v.scalar.withoutPasswords(r.Raw))
	}
	if shown := v.shown(r.value); shown != v.format(r.value) || v.isMasked(r.value) {
		return shown
	}
	return v.scalar.withoutPasswords(r.Raw)
}

// isSurelyPath tells the path of a missing file from a key or a password that someone
// has put in its place. For a secret, a bare word could be either.
func (v *variable) isSurelyPath(r *reading) bool {
	if _, unread := errors.AsType[*fileError](r.err); !unread {
		return true
	}
	path := strings.TrimSpace(r.Raw)
	if !quote.Printable(path) || len(path) > 255 || secret.Redact(path) != path {
		return false
	}
	extension := filepath.Ext(path)
	hasExtension := len(extension) > 1 && len(extension) <= 5 && extension == strings.ToLower(extension)
	inFolder := strings.ContainsAny(path, `/\`) && (path == strings.ToLower(path) || strings.ContainsAny(path[:1], ".~$"))
	isAbsolute := filepath.IsAbs(path) && !strings.ContainsAny(path, "+=") // base64 may start with a slash
	return !v.secret || isAbsolute || hasExtension || inFolder
}

// refusal makes the Error of a reading that failed.
func (v *variable) refusal(r *reading) *Error {
	return &Error{Name: r.Name, Raw: v.shownRaw(r), Origin: r.Origin, Err: v.shownReason(r)}
}

// shownReason returns the error of r, unless that could quote what shownRaw leaves out.
func (v *variable) shownReason(r *reading) error {
	if _, unread := errors.AsType[*fileError](r.err); unread || errors.Is(r.err, ErrRequired) && r.text == "" {
		return r.err
	}
	if r.path != "" {
		return hidden(r.err, "the file's text "+v.plainReason(r.err))
	}
	if v.standIn(r) != "" || v.mayMask(r.text) {
		return hidden(r.err, v.plainReason(r.err))
	}
	err, redacted := r.err, v.scalar.withoutPasswords(r.text)
	shown := v.withoutRunOn(redacted)
	switch {
	case shown != redacted && (redacted != r.text || sharesWord(err.Error(), r.text[len(shown)-len(elision):])):
		err = hidden(err, v.plainReason(err)+"; it runs on into other text, which is not shown")
	case redacted != r.text:
		err = hidden(err, v.plainReason(err)+v.passwordHint())
	case shown != r.text:
		err = hidden(err, err.Error())
	}
	if r.text != r.Raw {
		return fmt.Errorf("expands to %q: %w", shown, err)
	}
	return err
}

func (v *variable) passwordHint() string {
	if is[url.URL](pointee(v.scalar.typ)) {
		return "; a mark such as / or # in its password must be percent-encoded"
	}
	return ""
}

// plainReason words err from the declaration alone, since any parser may quote its input.
func (v *variable) plainReason(err error) string {
	if a, ok := errors.AsType[advice](err); ok {
		return a.Error()
	}
	for _, plain := range []error{ErrEmpty, ErrNegative} {
		if errors.Is(err, plain) {
			return plain.Error()
		}
	}
	text := "is not a valid " + cmp.Or(v.typeWord, v.codec.typeName()) + " value"
	if allowed := cmp.Or(v.allowed(false), form(v.codec)); allowed != "" {
		text += " (" + allowed + ")"
	}
	return text
}

// A hiddenReason answers [errors.Is] for an error that it does not give away.
type hiddenReason struct {
	text string
	is   func(error) bool // a function, because fmt and encoders would look inside an error
}

func hidden(err error, text string) error {
	return &hiddenReason{text, func(target error) bool { return errors.Is(err, target) }}
}

func (h *hiddenReason) Error() string        { return h.text }
func (h *hiddenReason) Is(target error) bool { return h.is(target) }

// withoutPasswords is [secret.Redact], which also serves a url.URL that was written with no scheme.
func (s *scalar) withoutPasswords(text string) string {
	beforeColon, afterColon, _ := strings.Cut(text, ":")
	if is[url.URL](pointee(s.typ)) && !strings.Contains(beforeColon, "/") && !strings.HasPrefix(afterColon, "//") {
		return secret.Redact("//" + text)[len("//"):]
	}
	return secret.Redact(text)
}
