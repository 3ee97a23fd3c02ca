package envvar

import (
	"slices"
	"strings"
	"unicode"
)

// A refused value may run on into text that is not the variable's, and that may be a secret:
//
//	docker run -e APP_CACHE=8GB,HF_TOKEN=hf_x
//
// Errors and listings show it as "8GB,...".

const elision = "..."

// withoutRunOn cuts a text that v has refused where it stops being one value or one list.
func (v *variable) withoutRunOn(text string) string {
	var separators []string
	switch c := withoutPointer(v.codec).(type) {
	case list:
		separators = []string{c.separator}
	case mapping:
		separators = []string{c.separator, c.pairSeparator}
	default:
		if v.scalar.isCustom() && v.scalar.takesEmpty() { // it may be a list that parses itself
			separators = []string{","}
		}
	}
	breaks := " \t\r\n,;&|="
	if v.scalar.positional {
		breaks += ":"
	}
	if n := ownLength(text, breaks, separators); n < len(text) {
		return text[:n] + elision
	}
	return text
}

// ownLength returns the length of text up to the first item that runs on after one of breaks.
func ownLength(text, breaks string, separators []string) int {
	if len(separators) == 0 {
		return ownLengthOfItem(text, breaks)
	}
	n := 0
	for item := range strings.SplitSeq(text, separators[0]) {
		if own := ownLength(item, breaks, separators[1:]); own < len(item) {
			return n + own
		}
		n += len(item) + len(separators[0])
	}
	return len(text)
}

// ownLengthOfItem keeps the marks after the first word, since they are often the fault.
func ownLengthOfItem(text, breaks string) int {
	start := len(text) - len(strings.TrimLeft(text, breaks))
	end := strings.IndexAny(text[start:], breaks)
	if end < 0 {
		return len(text)
	}
	rest := text[start+end:]
	next := strings.IndexFunc(rest, isWordPart)
	switch {
	case next < 0 || continuesNumber(rest):
		return len(text)
	case rest[0] == '=': // the first word is another variable's name, as in 8GBHF_TOKEN=hf_x
		return len(text) - len(strings.TrimLeft(text[start:], decimalDigits))
	}
	return start + end + next
}

// continuesNumber reports whether rest holds only digits and units, as after the first word of
// "1,000", "4 * 1024", "8 GB" and "30 seconds".
func continuesNumber(rest string) bool {
	if strings.ContainsAny(strings.TrimRight(rest, " \t\r\n"), "=\r\n") {
		return false
	}
	return !slices.ContainsFunc(words(rest), func(word string) bool {
		unit := strings.TrimSuffix(lowerASCII(strings.TrimLeft(word, decimalDigits)), "s")
		return unit != "" && !slices.Contains(units, unit)
	})
}

// units lack their last "s".
var units = strings.Fields(`b k m g t kb mb gb tb ki mi gi ti kib mib gib tib byte kilobyte megabyte gigabyte terabyte
	n u h d sec second millisecond microsecond min minute hour day`)

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isWordPart(r) })
}

// sharesWord reports whether a message quotes any word of text.
func sharesWord(message, text string) bool {
	return slices.ContainsFunc(words(text), func(word string) bool { return strings.Contains(message, word) })
}
