package envvar

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// columns is the width of help and listings.
const columns = 80

// printable escapes what a terminal would act on, or would not show.
func printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if strconv.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// word quotes text unless it is one visible word.
func word(text string) string {
	if quoted := strconv.Quote(text); text == "" || len(quoted) > len(text)+2 || strings.Contains(text, " ") {
		return quoted
	}
	return text
}

// indent breaks text between words into indented lines. A long word runs over.
func indent(text string) []string {
	const margin = "      "
	var lines []string
	for word := range strings.SplitSeq(printable(text), " ") {
		if last := len(lines) - 1; last >= 0 && utf8.RuneCountInString(lines[last]+" "+word) <= columns {
			lines[last] += " " + word
		} else {
			lines = append(lines, margin+word)
		}
	}
	return lines
}

// escapeMarkdown keeps text from being read as markup.
func escapeMarkdown(text string) string {
	text = printable(text)
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && strings.IndexByte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"+decimalDigits, text[i]) >= 0
	}
	var b strings.Builder
	for i, r := range text {
		if strings.ContainsRune("\\`*[<&~$", r) || r == '_' && (!inWord(i-1) || !inWord(i+1)) || i == 0 && strings.ContainsRune("#>", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}
