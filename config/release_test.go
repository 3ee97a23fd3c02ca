package config_test

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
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

func loadFor(t *testing.T, r config.Release, p ...string) config.Config {
	t.Helper()
	cfg, err := r.Load(pairs(p...))
	require.NoError(t, err)
	return cfg
}

func TestAReleaseHasItsOwnDefaults(t *testing.T) {
	want := config.Default()
	want.MaxNumContexts, want.MaxNumHostContexts = 1024, 40
	assert.Equal(t, want, loadFor(t, "6.4"))
	assert.True(t, loadFor(t, "7.14.1").SDMA.Enabled)
	assert.EqualValues(t, "NONE", loadFor(t, "7.2").DebugLevel)
	assert.Equal(t, config.Default(), loadFor(t, ""))
	assert.Equal(t, config.Default(), loadFor(t, "develop"))
	assert.EqualValues(t, 32, loadFor(t, "6.4", "ROCSHMEM_MAX_NUM_CONTEXTS=0x20").MaxNumContexts)

	cfg, err := config.Release("6.4").Load(pairs("ROCSHMEM_MAX_NUM_CONTEXTS=-1"))
	require.ErrorIs(t, err, envvar.ErrNegative)
	assert.Equal(t, want, cfg)

	for _, name := range release.Names() {
		environ, err := config.Release(name).Environ(loadFor(t, config.Release(name)), nil)
		require.NoError(t, err, name)
		assert.NotNil(t, environ, "os/exec takes nil for the parent's environment")
	}
}

func TestAReleaseLoadsItsOwnNames(t *testing.T) {
	for environ, want := range map[string]bool{
		"RO_NET_CPU_QUEUE=1": true, "RO_NET_CPU_QUEUE=please": true, "RO_NET_CPU_QUEUE=0": false, "RO_NET_CPU_QUEUE=": false,
		"RO_NET_CPU_QUEUE=1 ROCSHMEM_RO_NET_CPU_QUEUE=0": false,
	} {
		assert.Equal(t, want, loadFor(t, "6.4", strings.Fields(environ)...).RO.NetCPUQueue, environ)
		assert.False(t, loadFor(t, "7.2", strings.Fields(environ)...).RO.NetCPUQueue, environ)
	}
}

func TestAReleaseGetsWhatIsNotItsDefault(t *testing.T) {
	cfg := loadFor(t, "7.14")
	cfg.SDMA.Enabled = false
	environ, err := config.Release("7.14").Environ(cfg, nil)
	require.NoError(t, err)
	assert.Equal(t, []string{"ROCSHMEM_SDMA_ENABLED=0", "ROCSHMEM_SDMA_THRESHOLD=256"}, environ)

	environ, err = config.Release("10.2").Environ(config.Default(), nil)
	require.NoError(t, err)
	assert.Equal(t, []string{"ROCSHMEM_SDMA_ENABLED=0", "ROCSHMEM_SDMA_THRESHOLD=1024"}, environ, "its defaults are not established")
}

func TestAReleaseRefusesWhatItCannotTake(t *testing.T) {
	for pair, want := range map[string]string{
		"6.4 ROCSHMEM_BACKEND=gda":                  "is not read by ROCm 6.4, but only by ROCm 7.1.1 onward and Hygon's fork",
		"7.2 ROCSHMEM_WAIT_TIMEOUT=5":               "is read by rocshmem-go alone, and not by ROCm 7.2",
		"7.2 ROCSHMEM_DEBUG_LEVEL=INFO:nocolor":     "is refused by ROCm 7.2, which takes NONE, VERSION",
		"7.2 ROCSHMEM_DEBUG_LEVEL=ERROR":            "Release.Load gives the release's own default",
		"7.0 ROCSHMEM_RO_PROGRESS_DELAY=4294967295": `does not fit ROCm 7.0, which would make "-1" of it`,
	} {
		name, setting, _ := strings.Cut(pair, " ")
		r := config.Release(name)
		_, _, line, _ := runtime.Caller(0)
		environ, err := r.Environ(loadFor(t, r, setting), nil)
		require.ErrorIs(t, err, errors.ErrUnsupported, pair)
		require.ErrorContains(t, err, fmt.Sprintf("release_test.go:%d: ROCSHMEM_", line+1))
		require.ErrorContains(t, err, want)
		assert.Nil(t, environ)
	}
	_, err := config.Release("7.1").Load()
	require.ErrorContains(t, err, "may be 7.1.0 or 7.1.1")
	_, err = config.Release("5").Environ(config.Default(), nil)
	require.ErrorContains(t, err, "choose from 6.4, ")
}

func TestWithNoReleaseOlderOnesGetTheirNames(t *testing.T) {
	cfg := config.Default()
	environ, err := cfg.Environ([]string{"RO_NET_CPU_QUEUE=1"})
	require.NoError(t, err)
	assert.Equal(t, []string{"ROCSHMEM_RO_NET_CPU_QUEUE=0"}, environ)

	cfg.DisableMixedIPC, cfg.RO.NetCPUQueue = true, true
	environ, err = cfg.Environ(nil)
	require.NoError(t, err)
	assert.Equal(t, []string{
		"ROCSHMEM_DISABLE_MIXED_IPC=1", "ROCSHMEM_RO_DISABLE_IPC=1", "ROCSHMEM_RO_NET_CPU_QUEUE=1", "RO_NET_CPU_QUEUE=1",
	}, environ)
}

// texts returns values for v: the defaults of the releases, and those at the edges of their parsers.
func texts(v envvar.Var) []string {
	all := []string{v.Default}
	for _, name := range release.NamesOf(v) {
		for _, row := range release.Rows(name) {
			all = append(all, row.Default)
		}
	}
	switch v.Type {
	case "bool":
		return append(all, "0", "1")
	case "enum":
		return append(all, v.Choices...)
	case "debug level":
		return append(all, "INFO", "TRACE", "API", "INFO:nocolor", "NONE:env:all")
	case "string", "name list", "interface list":
		return append(all, "mlx5_0", "a,b", "^a", "a;b", "put", "two\nlines", "a b", strings.Repeat("x", 1024))
	}
	for _, n := range []int64{-1, 0, 1, 7, 255, 4096, math.MaxInt32, math.MaxUint32, 8 << 30, math.MaxInt64} {
		all = append(all, strconv.FormatInt(n, 10))
	}
	return all
}

// drawChanges returns NAME=value for about half of the settings. Some of the values are invalid.
func drawChanges(t *rapid.T) []string {
	var changes []string
	for _, s := range config.Registry().Settings(config.Default()) {
		if rapid.Bool().Draw(t, "changes "+s.Name) {
			changes = append(changes, s.Name+"="+rapid.SampledFrom(texts(s.Var)).Draw(t, s.Name))
		}
	}
	return changes
}

// drawBase returns an environment that says something else under any name of any release.
func drawBase(t *rapid.T) []string {
	base := []string{"HOME=/h"}
	text := rapid.SampledFrom([]string{"", "0", "1", "8GB", "-1", "gda"})
	for _, name := range release.Recorded() {
		if rapid.IntRange(0, 3).Draw(t, "has "+name) == 3 {
			base = append(base, name+"="+text.Draw(t, name), name+"="+text.Draw(t, name))
		}
	}
	return base
}

// hasValue reports whether a child that runs r has the value of s in an environment.
func hasValue(r release.Release, s envvar.Setting, environ ...string) bool {
	got, reads := r.Effective(s.Name, pairs(environ...))
	if !reads {
		return s.Value == s.Default
	}
	return !got.Refused && !got.Fatal && got.Meaning == got.Row.Means(s.Value)
}

func TestWhatAChildReadsEqualsTheStruct(t *testing.T) {
	for _, r := range release.All() {
		t.Run(r.String(), func(t *testing.T) {
			named := config.Release(r.String())
			testkit.Property(t, func(t *rapid.T) {
				changes, base := drawChanges(t), drawBase(t)
				start := rapid.SampledFrom([]config.Release{named, ""}).Draw(t, "defaults of")
				cfg, _ := start.Load(pairs(changes...)) // what is invalid keeps its default
				if _, err := named.Environ(cfg, base); err != nil {
					requireNoWayToSay(t, r, cfg, err)
					message := err.Error()
					changes = slices.DeleteFunc(changes, func(pair string) bool {
						name, _, _ := strings.Cut(pair, "=")
						return strings.Contains(message, ": "+name+"=")
					})
					cfg, _ = named.Load(pairs(changes...))
				}

				before := slices.Clone(base)
				environ, err := named.Environ(cfg, base)
				require.NoError(t, err)
				require.Equal(t, before, base)
				require.Contains(t, environ, "HOME=/h")
				for _, s := range config.Registry().Settings(cfg) {
					require.True(t, hasValue(r, s, environ...), "%s=%q in %q", s.Name, s.Value, environ)
				}
				for _, reader := range []config.Release{named, ""} {
					again, err := reader.Load(pairs(environ...))
					require.NoError(t, err)
					require.Equal(t, cfg, again)
				}
			})
		})
	}
}

// requireNoWayToSay holds that err names exactly the settings whose value r has
// neither by default nor under any name.
func requireNoWayToSay(t *rapid.T, r release.Release, cfg config.Config, err error) {
	require.ErrorIs(t, err, errors.ErrUnsupported)
	message := err.Error()
	for _, s := range config.Registry().Settings(cfg) {
		possible := hasValue(r, s) || slices.ContainsFunc(release.NamesOf(s.Var), func(name string) bool {
			return hasValue(r, s, name+"="+s.Value)
		})
		require.Equal(t, !possible, strings.Contains(message, ": "+s.Name+"="), "%s=%q: %s", s.Name, s.Value, message)
	}
}

func TestWithNoReleaseEachOneReadsWhatWasChanged(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		cfg, _ := config.Load(pairs(drawChanges(t)...)) // what is invalid keeps its default
		base := drawBase(t)
		environ, err := cfg.Environ(base)
		require.NoError(t, err)
		for _, s := range config.Registry().Settings(cfg) {
			named := slices.ContainsFunc(base, func(pair string) bool {
				name, _, _ := strings.Cut(pair, "=")
				return slices.Contains(release.NamesOf(s.Var), name)
			})
			for _, r := range release.All() {
				if (s.Set || named) && r.Takes(s) == nil {
					require.True(t, hasValue(r, s, environ...), "%s: %s=%q in %q", r, s.Name, s.Value, environ)
				}
			}
		}
	})
}
