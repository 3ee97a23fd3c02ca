package value

import (
	"strings"
	"unicode/utf8"
)

// Align finds where each part of decoded text stands in its source, which starts at a span's
// Start and Line, and may run on past the text. What was copied becomes verbatim pieces. It serves
// where decoding drops or folds white space and doubled quotes: a YAML scalar, or CRLF turned into LF.
// If the two texts part in any other way, the rest is computed.
func Align(decoded, source string, at Span) Text { return align(decoded, source, at, "") }

// AlignEscaped is Align for the inside of a string with backslashes, as in JSON or YAML's double quotes.
func AlignEscaped(decoded, source string, at Span) Text { return align(decoded, source, at, `\`) }

func align(decoded, source string, at Span, escape string) (out Text) {
	at.End = at.Start
	if decoded == "" {
		return Literal("", at)
	}
	for decoded != "" {
		made, taken, traits := correspond(decoded, source, escape)
		taken = min(taken, len(source))
		at.Start, at.End = at.End, at.End+taken
		if strings.Contains(decoded[:made], Hole) { // an escaped NUL, which no environment can hold
			out = append(out, Unknown(Reason{Cause: NotUnderstood, At: at})...)
		} else if made > 0 {
			out = append(out, Piece{S: decoded[:made], At: at, Traits: traits})
		}
		at.Line += strings.Count(source[:taken], "\n")
		decoded, source = decoded[made:], source[taken:]
	}
	return out
}

// correspond returns how many of the first decoded bytes were made of how many of the source.
func correspond(decoded, source, escape string) (made, taken int, traits Traits) {
	n := 0
	for n < min(len(decoded), len(source)) && decoded[n] == source[n] && source[n:n+1] != escape {
		n++
	}
	switch char, size := utf8.DecodeRuneInString(decoded); {
	case n > 0:
		return n, n, Verbatim
	case len(source) > 1 && source[:1] == escape:
		if source[1] == '\n' || source[1] == '\r' {
			size = 0
		}
		digits := map[byte]int{'x': 2, 'u': 4, 'U': 8}[source[1]]
		if source[1] == 'u' && char > 0xffff {
			digits = len(`d83d\ude00`)
		}
		return size, len(`\u`) + digits, 0
	case char == ' ' && strings.HasPrefix(source, "\n"):
		return 1, 1, 0
	case source != "" && strings.IndexByte(" \t\r\n'", source[0]) >= 0:
		return 0, 1, 0
	}
	return len(decoded), 0, 0
}
