package value_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

// In what is wanted, a bar parts the pieces, and a computed one shows its source in brackets.
func TestAlign(t *testing.T) {
	for _, c := range []struct {
		align                 func(string, string, value.Span) value.Text
		decoded, source, want string
	}{
		{value.Align, "a\nb\n", "  a\r\n  b\r\nc: d", "a|\n|b|\n"},
		{value.Align, "a b", "a\n  b", "a|[\n]|b"},
		{value.Align, "it's", "it''s'", "it'|s"},
		{value.Align, "ab", "ac", "a|[]"},
		{value.AlignEscaped, "8G\\\U0001F600", `\x38G\\\ud83d\ude00"`, `[\x38]|G|[\\]|[\ud83d\ude00]`},
		{value.AlignEscaped, "ab", "a\\\n  b", "a|b"},
	} {
		text := c.align(c.decoded, c.source, value.Span{Line: 1})
		var got []string
		for _, p := range text {
			source := c.source[p.At.Start:p.At.End]
			if !p.Has(value.Verbatim) {
				source = "[" + source + "]"
			}
			got = append(got, source)
			assert.Equal(t, 1+strings.Count(c.source[:p.At.Start], "\n"), p.At.Line)
		}
		assert.Equal(t, c.decoded, text.String())
		assert.Equal(t, c.want, strings.Join(got, "|"))
	}
}

func TestCursorKeepsSpans(t *testing.T) {
	c := value.Align("a\n  bc=d", "a\r\n  bc=d", value.Span{Line: 1}).Cursor()
	assert.True(t, c.Accept("a\n"))
	c.While(" ")
	assert.Equal(t, value.Literal("bc", value.Span{Line: 2, Start: 5, End: 7}), c.Until("="))
	assert.Equal(t, value.Span{Line: 2, Start: 7, End: 7}, c.Here())
	assert.Equal(t, "=d", c.Take(9).String())
}
