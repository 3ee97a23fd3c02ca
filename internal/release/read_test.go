package release_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

func parse(t *testing.T, name string) release.Release {
	t.Helper()
	r, err := release.Parse(name)
	require.NoError(t, err)
	return r
}

// newest returns the newest release's row of a setting, whose prefix is optional.
func newest(t *testing.T, name string) *release.Row {
	t.Helper()
	rows := release.Newest().Setting("ROCSHMEM_" + strings.TrimPrefix(name, "ROCSHMEM_"))
	require.NotEmpty(t, rows, name)
	return rows[0]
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
		got := newest(t, row["variable"]).Read(raw)
		assert.Equal(t, want, got.Value, row)
		assert.Equal(t, row["error_printed"] == "yes", got.Refused, row)
		assert.Equal(t, row["counts_as_set"] == "yes", !got.Refused, row)
		if row["log_flags"] != "-" {
			assert.Equal(t, row["log_flags"], got.Meaning, row)
		}
	}
}

func TestMeaningWhereAValueIsUsed(t *testing.T) {
	for pair, want := range map[string]string{
		"BACKEND=ipc,gda": "gda", "BACKEND=ROCm": "ro", "BACKEND=reverse_offload": "", "GDA_PROVIDER=Pensando": "ionic",
		"GDA_PROVIDER=mellanox": "", "GDA_ALLTOALLV_WG_ALGO=get": "COPY", "GDA_ALLTOALLV_WG_ALGO=TARGET": "GET",
		"GDA_NET_MERGE_LEVEL=": "SYS", "GDA_NET_MERGE_LEVEL=pxb": "PXB", "GDA_NIC_POLICY=per_context\r": "ROUND_ROBIN",
		"HCA_LIST=a, b,": "a, b", "BOOTSTRAP_TIMEOUT=9223372036855": release.Overflow, "HEAP_ALLOCATOR_TYPE=Uncached": "uncached",
	} {
		name, raw, _ := strings.Cut(pair, "=")
		assert.Equal(t, want, newest(t, name).Read(raw).Meaning, pair)
	}
	assert.True(t, newest(t, "HEAP_ALLOCATOR_TYPE").Read("uncached ").Fatal)
	assert.True(t, newest(t, "SDMA_NUM_CHANNELS").Read("9").Fatal)
}

func TestAgreesWithTheReadingsOfOlderReleases(t *testing.T) {
	rows := testkit.Table(t, "testdata/release-readings.tsv")
	require.Len(t, rows, 198)
	for _, want := range rows {
		raw, err := strconv.Unquote(want["raw"])
		require.NoError(t, err)
		row := parse(t, want["release"]).Row(want["name"])
		require.NotNil(t, row, want)
		got := row.Read(raw)
		assert.Equal(t, want["reading"], got.Value, want)
		assert.Equal(t, want["error_printed"] == "yes", got.Refused, want)
	}
}

func TestEffectiveKnowsWhichFormerNamesAreRead(t *testing.T) {
	source := envvar.Pairs("test", []string{
		"ROCSHMEM_DISABLE_MIXED_IPC=0", "ROCSHMEM_DISABLE_IPC=1", "ROCSHMEM_SQ_SIZE=8", "ROCSHMEM_USE_IB_HCA=", "RO_NET_CPU_QUEUE=0",
	})
	for key, want := range map[string]string{
		"develop DISABLE_MIXED_IPC": "1", "7.0 DISABLE_MIXED_IPC": "0", "6.4 DISABLE_MIXED_IPC": "absent",
		"develop GDA_SQ_SIZE": "1024", "7.2 GDA_SQ_SIZE": "8", "7.0 GDA_SQ_SIZE": "absent",
		"develop USE_IB_HCA": "fatal", "7.2 USE_IB_HCA": "",
		"develop RO_NET_CPU_QUEUE": "0", "6.4 RO_NET_CPU_QUEUE": "1",
	} {
		r, name, _ := strings.Cut(key, " ")
		reading, has := parse(t, r).Effective("ROCSHMEM_"+name, source)
		switch {
		case !has:
			reading.Value = "absent"
		case reading.Fatal:
			reading.Value = "fatal"
		}
		assert.Equal(t, want, reading.Value, key)
	}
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
			if row := release.Newest().Row(s.Name); row != nil {
				require.False(t, row.Misreads(s.Value, s.Value), "%s=%q", s.Name, s.Value)
				effective, _ := release.Newest().Effective(s.Name, source)
				require.Equal(t, row.Read(s.Value).Meaning, effective.Meaning, s.Name)
			}
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"8GB", "-0x10", " true", "info :nocolor", "a, b\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		for _, name := range release.Recorded() {
			for _, row := range release.Rows(name) {
				first := row.Read(raw)
				if again := row.Read(first.Value); first.Value != release.Unknown && (again.Refused || again.Value != first.Value) {
					t.Fatalf("%s=%q gives %+v, and that gives %+v", name, raw, first, again)
				}
			}
		}
	})
}
