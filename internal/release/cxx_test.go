package release

import (
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

func lookup(t *testing.T, name string) envvar.Var {
	t.Helper()
	v, ok := config.Registry().Lookup("ROCSHMEM_" + strings.TrimPrefix(name, "ROCSHMEM_"))
	require.True(t, ok, name)
	return v
}

// readings.tsv was observed from a transcription of the parser, built with g++ 12.
func TestAgreesWithTheObservedReadings(t *testing.T) {
	rows := testkit.Table(t, "testdata/readings.tsv")
	require.Len(t, rows, 351)
	for _, row := range rows {
		raw, err := strconv.Unquote(row["raw"])
		require.NoError(t, err)
		want := row["effective"]
		if text, err := strconv.Unquote(want); err == nil {
			want = text
		} else {
			want = strings.NewReplacer("true", "1", "false", "0").Replace(want)
		}
		got := Read(lookup(t, row["variable"]), raw)
		assert.Equal(t, want, got.Value, row)
		assert.Equal(t, row["error_printed"] == "yes", got.Refused, row)
		assert.Equal(t, row["counts_as_set"] == "yes", !got.Refused, row)
		if row["log_flags"] != "-" {
			assert.Equal(t, row["log_flags"], got.Meaning, row)
		}
	}
}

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
		require.Equal(t, lines[i], strings.Join(got, " "), "%q", text)
	}
}

func TestMeaningWhereAValueIsUsed(t *testing.T) {
	for pair, want := range map[string]string{
		"BACKEND=ipc,gda": "gda", "BACKEND=ROCm": "ro", "BACKEND=reverse_offload": "", "GDA_PROVIDER=Pensando": "ionic",
		"GDA_PROVIDER=mellanox": "", "GDA_ALLTOALLV_WG_ALGO=get": "COPY", "GDA_ALLTOALLV_WG_ALGO=TARGET": "GET",
		"GDA_NET_MERGE_LEVEL=": "SYS", "GDA_NET_MERGE_LEVEL=pxb": "PXB", "GDA_NIC_POLICY=per_context\r": "ROUND_ROBIN",
		"HCA_LIST=a, b,": "a, b", "BOOTSTRAP_TIMEOUT=9223372036855": Overflow, "HEAP_ALLOCATOR_TYPE=Uncached": "uncached",
	} {
		name, raw, _ := strings.Cut(pair, "=")
		assert.Equal(t, want, Read(lookup(t, name), raw).Meaning, pair)
	}
	assert.True(t, Read(lookup(t, "HEAP_ALLOCATOR_TYPE"), "uncached ").Fatal)
	assert.True(t, Read(lookup(t, "SDMA_NUM_CHANNELS"), "9").Fatal)
}

func TestEffectiveKnowsWhichFormerNamesAreRead(t *testing.T) {
	source := envvar.Pairs("test", []string{"ROCSHMEM_DISABLE_MIXED_IPC=0", "ROCSHMEM_DISABLE_IPC=1", "ROCSHMEM_SQ_SIZE=8", "ROCSHMEM_USE_IB_HCA="})
	assert.Equal(t, "1", Effective(lookup(t, "DISABLE_MIXED_IPC"), source).Value)
	assert.Equal(t, "1024", Effective(lookup(t, "GDA_SQ_SIZE"), source).Value)
	assert.True(t, Effective(lookup(t, "USE_IB_HCA"), source).Fatal)
}

// spelling draws text that is often valid for v.
func spelling(v envvar.Var) *rapid.Generator[string] {
	switch v.Type {
	case "enum":
		return rapid.StringMatching(` ?(?i:` + strings.Join(v.Choices, "|") + `)\r?`)
	case "bool":
		return rapid.StringMatching(`(?i:0|1|true|false|on|off|yes|no)`)
	case "debug level":
		return rapid.StringMatching(`(?i:(none|error|warn|env|version|info|api|trace)(: ?(noerror|noenv|env|all|full|nocolor|stats)){0,3})`)
	case "size":
		return rapid.StringMatching(`[1-9][0-9]{0,6}(\.[0-9]{1,3})? ?[kKMGT]i?B?|[0-9]{1,19}`)
	case "seconds", "microseconds":
		return rapid.StringMatching(`-?[1-9][0-9]{0,3}(s|m|h|000ms)?`)
	case "signed", "unsigned":
		return rapid.StringMatching(`\+?([1-9][0-9]{0,9}|[1-8]|0x[0-9a-f]{1,8}|[1-9]_000|[1-9]e[0-3])`)
	}
	return rapid.StringMatching(`[ ^=,;:a-c\t\x{e9}]{0,12}`)
}

func TestCanonicalSpellingReadsBackInBothParsers(t *testing.T) {
	vars := config.Registry().Settings(config.Default())
	testkit.Property(t, func(t *rapid.T) {
		var written []string
		for _, v := range vars {
			written = append(written, v.Name+"="+spelling(v.Var).Draw(t, v.Name))
		}
		cfg, _ := config.Load(envvar.Pairs("drawn", written)) // what is refused keeps its default
		environ, err := cfg.Environ(written)
		require.NoError(t, err)
		source := envvar.Pairs("canonical", environ)
		again, settings, err := config.Registry().Inspect(source)
		require.NoError(t, err)
		require.Equal(t, cfg, again)
		require.Len(t, settings, len(vars))
		for _, s := range settings {
			if Knows(s.Var, s.Name) {
				require.False(t, Misreads(s.Var, s.Value, s.Value), "%s=%q", s.Name, s.Value)
				require.Equal(t, Read(s.Var, s.Value), Effective(s.Var, source), s.Name)
			}
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"8GB", "-0x10", " true", "info :nocolor", "a, b\n"} {
		f.Add(seed)
	}
	vars := config.Registry().Settings(config.Default())
	f.Fuzz(func(t *testing.T, raw string) {
		for _, v := range vars {
			first := Read(v.Var, raw)
			again := Read(v.Var, first.Value)
			if again.Refused || again.Value != first.Value {
				t.Fatalf("%s=%q gives %+v, and that gives %+v", v.Name, raw, first, again)
			}
		}
	})
}
