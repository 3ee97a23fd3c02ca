package envvar

import (
	"errors"
	"reflect"
	"strings"
)

// hiddenText stands for the text of a secret.
const hiddenText = "[secret]"

// hideIf leaves empty text as it is, since that is no secret and often the fault.
func hideIf(hidden bool, text string) string {
	if hidden && text != "" {
		return hiddenText
	}
	return text
}

// text is the value as a Setting or an Error may show it.
func (f *field) text(value reflect.Value, hidden bool) string {
	if hidden && value.IsZero() {
		return ""
	}
	return hideIf(hidden, f.codec.format(value))
}

// refusal makes the Error for an entry of f.
func (f *field) refusal(e Entry, err error, hidden bool) *Error {
	if hidden {
		err = f.hideReason(markWhiteSpace(err, f.scalar, e.Raw))
	}
	return &Error{Name: e.Name, Raw: hideIf(hidden, e.Raw), Origin: e.Origin, Err: err}
}

// errWhiteSpace is the likeliest reason that a good secret is refused.
var errWhiteSpace = errors.New("it starts or ends with white space, which a secret keeps")

func markWhiteSpace(err error, s *scalar, text string) error {
	if s.verbatim && strings.TrimSpace(text) != text {
		return errors.Join(err, errWhiteSpace)
	}
	return err
}

// hideReason replaces err, since any parser may quote its input, by a reason made
// from the declaration alone.
func (f *field) hideReason(err error) error {
	text := "is not a valid " + f.codec.typeName() + " value"
	if allowed := f.scalar.allowed(false); allowed != "" {
		text += " (" + allowed + ")"
	}
	if errors.Is(err, errWhiteSpace) {
		text += "; " + errWhiteSpace.Error()
	}
	for _, plain := range []error{ErrEmpty, ErrNegative, ErrRequired} {
		if errors.Is(err, plain) {
			text = plain.Error()
		}
	}
	if unread, ok := errors.AsType[*fileError](err); ok {
		text = unread.Error()
	}
	return &hiddenReason{text, func(target error) bool { return errors.Is(err, target) }}
}

// A hiddenReason answers [errors.Is] for an error that it does not give away.
type hiddenReason struct {
	text string
	is   func(error) bool
}

func (h *hiddenReason) Error() string        { return h.text }
func (h *hiddenReason) Is(target error) bool { return h.is(target) }
