package release

import (
	"strconv"
	"strings"
)

// The functions here follow libstdc++'s operator>>, which skips white space,
// takes the longest start that fits the type, and ignores the rest.

const spaces = " \t\n\v\f\r"

// readDigits returns the sign and digits that a stream takes for an integer. Base
// 0 lets a leading 0 or 0x choose.
func readDigits(raw string, base int) (text string, chosen int) {
	rest := strings.TrimLeft(raw, spaces)
	var sign string
	if rest != "" && (rest[0] == '-' || rest[0] == '+') {
		sign, rest = strings.TrimPrefix(rest[:1], "+"), rest[1:]
	}
	alphabet := "0123456789"
	switch {
	case base != 0:
	case strings.HasPrefix(rest, "0x"), strings.HasPrefix(rest, "0X"):
		base, alphabet, rest = 16, "0123456789abcdefABCDEF", rest[2:]
	case strings.HasPrefix(rest, "0"):
		base, alphabet = 8, "01234567"
	default:
		base = 10
	}
	return sign + rest[:len(rest)-len(strings.TrimLeft(rest, alphabet))], base
}

// readUnsigned refuses a minus sign, as the library checks for one itself.
func readUnsigned(raw string, bits int) (string, bool) {
	text, base := readDigits(raw, 0)
	n, err := strconv.ParseUint(text, base, bits)
	return strconv.FormatUint(n, 10), err == nil
}

func readSigned(raw string, bits int) (string, bool) {
	text, base := readDigits(raw, 0)
	n, err := strconv.ParseInt(text, base, bits)
	return strconv.FormatInt(n, 10), err == nil
}

// readBool tries the words, then starts over with a decimal 0 or 1.
func readBool(raw string) (string, bool) {
	switch text := strings.TrimLeft(raw, spaces); {
	case strings.HasPrefix(text, "true"):
		return "1", true
	case strings.HasPrefix(text, "false"):
		return "0", true
	}
	text, base := readDigits(raw, 10)
	n, err := strconv.ParseInt(text, base, 64)
	return strconv.FormatInt(n, 10), err == nil && (n == 0 || n == 1)
}

func readWord(raw string) string {
	word := strings.TrimLeft(raw, spaces)
	if i := strings.IndexAny(word, spaces); i >= 0 {
		return word[:i]
	}
	return word
}

func readLine(raw string) string {
	line, _, _ := strings.Cut(raw, "\n")
	return line
}

// lower is std::tolower in the C locale.
func lower(s string) string {
	b := []byte(s)
	for i, c := range b {
		if 'A' <= c && c <= 'Z' {
			b[i] = c + 'a' - 'A'
		}
	}
	return string(b)
}
