package value

import (
	"strings"
	"unicode/utf8"
)

// Align finds where each part of decoded text stands in its source, which starts at a span's
// Start and Line, and may run on past the text. What was copied becomes verbatim pieces. It serves
// where decoding drops or folds white space and doubled quotes: a YAML scalar, or CRLF turned into LF.
// If the two texts part in any other way, the rest is computed.
func Align(decoded, source string, at Span) Text {
	a := aligner{decoded: decoded, source: source, at: at}
	return a.align()
}

// AlignEscaped is Align for the inside of a string with backslashes, as in JSON or YAML's double quotes.
func AlignEscaped(decoded, source string, at Span) Text {
	a := aligner{decoded: decoded, source: source, at: at, escapes: true}
	return a.align()
}

type aligner struct {
	decoded, source string // what is left of them
	at              Span   // of source
	escapes         bool
	out             Text
}

func (a *aligner) align() Text {
	if a.decoded == "" {
		return Literal("", a.skip(0))
	}
	for a.decoded != "" {
		n := a.common()
		switch {
		case n > 0:
			a.emit(n, n, Verbatim)
		case a.escapes && len(a.source) > 1 && a.source[0] == '\\':
			a.escape()
		case a.decoded[0] == ' ' && strings.HasPrefix(a.source, "\n"):
			a.emit(1, 1, 0)
		case a.source != "" && strings.IndexByte(" \t\r\n'", a.source[0]) >= 0:
			a.skip(1)
		default:
			a.emit(len(a.decoded), 0, 0)
		}
	}
	return a.out
}

// common counts the bytes that were copied.
func (a *aligner) common() int {
	n := 0
	for n < min(len(a.decoded), len(a.source)) && a.decoded[n] == a.source[n] && (!a.escapes || a.source[n] != '\\') {
		n++
	}
	return n
}

func (a *aligner) escape() {
	char, size := utf8.DecodeRuneInString(a.decoded)
	switch c := a.source[1]; {
	case c == '\n' || c == '\r':
		a.skip(2)
	case c == 'x':
		a.emit(size, len(`\x00`), 0)
	case c == 'u' && char > 0xffff:
		a.emit(size, len(`\ud83d\ude00`), 0)
	case c == 'u':
		a.emit(size, len(`\u0000`), 0)
	case c == 'U':
		a.emit(size, len(`\U00000000`), 0)
	default:
		a.emit(size, len(`\n`), 0)
	}
}

// emit makes a piece of some decoded bytes, which some bytes of the source give.
func (a *aligner) emit(decoded, source int, traits Traits) {
	piece := Piece{S: a.decoded[:decoded], At: a.skip(source), Traits: traits}
	if strings.Contains(piece.S, Hole) { // an escaped NUL, which no environment can hold
		piece = Unknown(Reason{Cause: NotUnderstood, At: piece.At})[0]
	}
	a.out, a.decoded = append(a.out, piece), a.decoded[decoded:]
}

func (a *aligner) skip(n int) Span {
	n = min(n, len(a.source))
	skipped := a.at
	skipped.End = skipped.Start + n
	a.at.Start += n
	a.at.Line += strings.Count(a.source[:n], "\n")
	a.source = a.source[n:]
	return skipped
}
