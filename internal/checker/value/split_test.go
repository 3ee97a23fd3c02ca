package value_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/internal/checker/value"
)

func TestFieldsKeepTheirSpans(t *testing.T) {
	const source = "a 'b c' # d\r\n\nx,\"y,z\"\n"
	lines := value.Literal(source, value.Span{File: "f", Line: 1, End: len(source)}).Lines()
	for want, fields := range map[string][]value.Text{
		"a|b c":   lines[0].Words(),
		"x|y,z":   lines[1].Split(",", `"`),
		`x|"y,z"`: lines[1].SplitQuoted(",", value.Quoting{Quotes: `"`}),
	} {
		assert.Equal(t, want, value.Concat(fields, "|").String())
		for _, field := range fields {
			assert.Equal(t, field.String(), source[field.At().Start:field.At().End])
		}
	}
	assert.Equal(t, 3, lines[1].At().Line)
}
