package rocshmem_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/envvar"
	"github.com/rocshmem-go/rocshmem/internal/checker/audit"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

// environment maps names to their texts.
type environment map[string]string

func (e environment) pairs() []string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(e)) {
		pairs = append(pairs, name+"="+e[name])
	}
	return pairs
}

func (e environment) findings(o rocshmem.Options) []finding.Finding {
	return audit.Environ(e.pairs(), rocshmem.Catalog{}).Findings(o)
}

// fixed returns e as its author would change it on the advice of f.
func (e environment) fixed(f finding.Finding) environment {
	next, advice := maps.Clone(e), f.Advice
	if advice.Action != finding.Add {
		delete(next, f.Name)
	}
	switch {
	case advice.Action == finding.Remove:
	case advice.Action == finding.Set || advice.Value != "":
		next[advice.Name] = advice.Value
	default:
		next[advice.Name] = e[f.Name]
	}
	return next
}

func (e environment) reading(r release.Release, setting string) release.Reading {
	reading, _ := r.Effective(setting, envvar.Pairs("test", e.pairs()))
	return reading
}

// spellings has good, misread, unlikely and invalid texts for each type.
var spellings = map[string][]string{
	"bool":         {"0", "1", "true", "false", "on", "off", "True", "2", "yes", "enabled"},
	"size":         {"4294967296", "0x100000000", "0x80000000", "8GB", "2G", "1T", "4k", "4", "2", "010", "1001", "1<<32", "1610612736"},
	"unsigned":     {"4", "64", "0x40", "1_024", "64_000", "064", "4k", "0", "65536", "4294967296"},
	"signed":       {"4", "0x4", "9", "04", "+2"},
	"seconds":      {"30", "2m", "5s", "0x10", "0", "2 min"},
	"microseconds": {"3", "1ms", "0x10"},
	"debug level":  {"INFO", "info", "ERROR", "WARN : nocolor", "env:full", "1", "WARNING"},
	"enum":         {"gda", "GDA", "shca", "mellanox", "get", "inet6", "INET", "AF_INET", "pxb", "uncached ", "per_context"},
}

func drawEnvironment(t *rapid.T) environment {
	names := append(release.Recorded(), "ROCSHMEM_HEAP_SIZ", "ROCSHMEM_SQ_SIZ", "ROCSHMEM_DISABLE_RCL", "ROCSHMEM_HCA_LST", "ROCSHMEM_TURBO", "ROCSHMEM_WAIT_TIMEOUT")
	e := environment{}
	for range rapid.IntRange(1, 3).Draw(t, "settings") {
		name := names[rapid.Uint32().Draw(t, "name")*2654435761%uint32(len(names))] // spread, since rapid favours small numbers
		setting := release.Current(name)
		if n := config.Identify(name); n.Kind == config.NameUnknown {
			setting = n.Current
		}
		declared, _ := rocshmem.Declared(setting)
		texts := spellings[declared.Type]
		if texts == nil {
			texts = []string{"mlx5_0", "mlx5_0,mlx5_1", "mlx5_0, mlx5_1", "mlx5_0:1", "eth0\r", "64K"}
		}
		text := rapid.SampledFrom(slices.Concat(texts, []string{"", "abc", "-1"}))
		e[name] = text.Draw(t, name)
		for _, other := range names { // the names of one setting are where a fix goes wrong
			if other != name && release.Current(other) == setting && rapid.IntRange(0, 2).Draw(t, "beside") == 2 {
				e[other] = text.Draw(t, other)
			}
		}
	}
	if rapid.IntRange(0, 3).Draw(t, "RCCL") == 3 {
		e[release.RCCLSwitch], e["ROCSHMEM_HEAP_SIZE"] = "1", rapid.SampledFrom(spellings["size"]).Draw(t, "heap")
	}
	return e
}

// eachChoice runs a property with no release, and with each one named and hinted at.
func eachChoice(t *testing.T, property func(*rapid.T, environment, rocshmem.Options)) {
	t.Helper()
	choices := []release.Choice{{}}
	for _, r := range release.All() {
		choices = append(choices, release.Name(r), release.Choice{Release: r, Basis: release.Hinted, Reason: "of a module"})
	}
	testkit.Property(t, func(t *rapid.T) {
		e := drawEnvironment(t)
		for _, choice := range choices {
			property(t, e, rocshmem.Options{Choice: choice})
		}
	})
}

func TestAFixEndsItsFindingAndBreaksNoRelease(t *testing.T) {
	eachChoice(t, func(t *rapid.T, e environment, o rocshmem.Options) {
		before := e.findings(o)
		for _, f := range before {
			if f.Advice.Action == finding.None {
				continue
			}
			next := e.fixed(f)
			about := fmt.Sprintf("%s (%s): %q became %q for: %s", o.Release, o.Basis, e.pairs(), next.pairs(), f.Message)
			for _, left := range next.findings(o) {
				if left.Name != f.Name && left.Name != f.Advice.Name {
					continue
				}
				// A name may have had a second fault, such as a bad value under an old name.
				second := slices.ContainsFunc(before, func(old finding.Finding) bool {
					return old.Cause() != f.Cause() && release.Current(old.Name) == release.Current(left.Name)
				})
				second = second || f.Code == finding.Invalid && left.Code == finding.Conflict // which it had hidden
				// The right name may be overridden by another setting, or be that of a release which is not known to run.
				idle := left.Code == finding.NoEffect && left.Name != f.Name && (len(e) > 1 || f.Code == finding.Unknown && !o.Certain())
				// A limit is held only against a valid value, under a name that is read.
				limited := strings.HasPrefix(string(left.Kind), "limit: ") && (f.Code == finding.Invalid || f.Advice.Name != f.Name)
				require.True(t, second && left.Cause() != f.Cause() || idle || limited, "%s, and then: %s", about, left.Message)
			}
			for _, r := range o.Possible() {
				requireUnbroken(t, r, o.Certain(), f, e, next, about)
			}
		}
	})
}

// requireUnbroken compares what r makes of each setting before and after the fix of f.
func requireUnbroken(t *rapid.T, r release.Release, certain bool, f finding.Finding, e, next environment, about string) {
	for name := range maps.Keys(next.union(e)) {
		setting := release.Current(name)
		was, is := e.reading(r, setting), next.reading(r, setting)
		if setting != release.Current(f.Name) && setting != release.Current(f.Advice.Name) {
			require.Equal(t, was, is, "%s, in %s", about, r)
			continue
		}
		require.False(t, is.Fatal && !was.Fatal, "%s, in %s", about, r)
		// A release that read a value as it was meant still does, unless that value was the fault.
		declared, _ := rocshmem.Declared(name)
		text, set := e[name]
		meant, err := declared.Canonical(text)
		row := r.Row(name)
		readRight := set && row != nil && err == nil && !row.Misreads(text, meant) && was.Meaning == row.Means(meant)
		overridden := f.Code == finding.NoEffect && name == f.Name && certain
		mendsSibling := name != f.Name && (f.Code == finding.Misread || f.Code == finding.Invalid)
		if readRight && f.Code != finding.Suspicious && !overridden && !mendsSibling {
			require.Equal(t, was.Meaning, is.Meaning, "%s, in %s", about, r)
		}
	}
}

func (e environment) union(other environment) environment {
	all := maps.Clone(other)
	maps.Copy(all, e)
	return all
}

func TestOnlyWhatAllReleasesAgreeOnIsAnErrorByAHint(t *testing.T) {
	eachChoice(t, func(t *rapid.T, e environment, o rocshmem.Options) {
		if o.Basis != release.Hinted {
			return
		}
		without := e.findings(rocshmem.Options{})
		for _, f := range e.findings(o) {
			require.True(t, f.Severity != finding.Error || slices.ContainsFunc(without, func(other finding.Finding) bool {
				return other.Name == f.Name && other.Severity == finding.Error
			}), "%s: %s", o.Release, f.Message)
		}
	})
}

func TestExportsAreReadAsTheyWereMeant(t *testing.T) {
	eachChoice(t, func(t *rapid.T, e environment, o rocshmem.Options) {
		j := audit.Environ(e.pairs(), rocshmem.Catalog{})
		if finding.Count(j.Exported(o), finding.Error) > 0 {
			return // nothing is exported then
		}
		pairs := rocshmem.Pairs(j.Main(), o)
		written := environment{}
		for _, pair := range pairs {
			name, text, _ := strings.Cut(pair, "=")
			written[name] = text
		}
		for name, text := range e {
			declared, ours := config.Registry().Lookup(name)
			if !ours {
				declared, _ = rocshmem.Declared(name)
			}
			meant, err := declared.Canonical(text)
			if declared.Name == "" || err != nil || meant == "" {
				continue
			}
			for _, r := range o.Possible() {
				rows := r.Setting(name)
				// A release that is not known to run keeps what it had. One that is gets all settings that it has.
				if len(rows) == 0 || rows[0].Parser.Takes == "" || r.Row(name) == nil && (!ours || r != o.Release) || rows[0].Parser.Presence && !ours ||
					rows[0].Misreads(meant, meant) || !ours && len(e) > 1 && release.Current(name) != name {
					continue
				}
				require.Equal(t, rows[0].Means(meant), written.reading(r, name).Meaning, "%s (%s): %q became %q, as %s reads %s", o.Release, o.Basis, e.pairs(), pairs, r, name)
			}
		}
	})
}
