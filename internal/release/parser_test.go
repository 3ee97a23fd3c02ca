package release

import (
	"cmp"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

func TestAgreesWithLibstdcxxOnNewSpellings(t *testing.T) {
	program := filepath.Join(t.TempDir(), "extract")
	out, err := exec.CommandContext(t.Context(), testkit.Program(t, "g++"), "-o", program, "testdata/extract.cpp").CombinedOutput()
	require.NoError(t, err, "%s", out)
	if macros, _ := exec.CommandContext(t.Context(), "g++", "-dM", "-E", "testdata/extract.cpp").Output(); !strings.Contains(string(macros), "__GLIBCXX__") {
		testkit.Missing(t, "needs a g++ that uses libstdc++")
	}

	pieces := append(strings.Fields("0 0 1 1 7 8 9 x X 0x f G e . , _ + - true false tr 2147483647 4294967295 9223372036854775808"), " ", "\t", "\r", "\v")
	random := rand.New(rand.NewPCG(1, 2))
	texts := make([]string, 50_000)
	for i := range texts {
		for range random.IntN(6) {
			texts[i] += pieces[random.IntN(len(pieces))]
		}
	}
	cmd := exec.CommandContext(t.Context(), program)
	cmd.Stdin = strings.NewReader(strings.Join(texts, "\x00") + "\x00")
	out, err = cmd.Output()
	require.NoError(t, err)

	lines := strings.Split(string(out), "\n")
	show := func(value string, ok bool) string { return map[bool]string{true: value, false: "-"}[ok] }
	for i, text := range texts {
		got := []string{show(readUnsigned(text, 64)), show(readUnsigned(text, 32)), show(readSigned(text, 64)), show(readSigned(text, 32)), show(readBool(text))}
		plain, _ := readDecimal(text)
		got = append(got, cmp.Or(plain, "-"), strconv.Itoa(int(atoi(text))))
		require.Equal(t, lines[i], strings.Join(got, " "), "%q", text)
	}
}
