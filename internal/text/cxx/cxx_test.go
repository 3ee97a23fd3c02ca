package cxx_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/internal/text/cxx"
)

func TestSplit(t *testing.T) {
	for code, want := range map[string]string{
		"a::b(1'000) // c\n{":         "a|:|:|b|(|1'000|)|{",
		`f("a\"{", '\'') /* } */ ;`:   `f|(|"a\"{"|,|'\''|)|;`,
		"R\"x(a)\" {\n)x\" R \\\n ##": "R\"x(a)\" {\n)x\"|R|#|#",
		`"open\`:                      `"open\`,
		"/* open":                     "",
		`R"`:                          `R"`,
	} {
		var got []string
		for _, token := range cxx.Split(code) {
			assert.Equal(t, token.Text, code[token.Start:token.End()])
			got = append(got, token.Text)
		}
		assert.Equal(t, want, strings.Join(got, "|"), code)
	}
}

func TestDefined(t *testing.T) {
	const code = `enum { A = 1 }; int *f(int (*g)()) { if (h(B == 2)) { return k(C); } } void declared();`
	assert.Equal(t, map[string]bool{"A": true, "f": true}, cxx.Split(code).Defined())
}
