package rocshmem

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/diff"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

func TestComparator(t *testing.T) {
	old, err := release.Parse("6.4")
	require.NoError(t, err)
	named, hinted := Options{Choice: release.Name(old)}, Options{Choice: release.FromHints(release.Hints("ml rocm/6.4.1"))}
	for _, c := range []struct {
		options Options
		a, b    string // variables without their prefix, and "exec" for a launch that is respelled
		want    string
	}{
		{Options{}, "", "HEAP_SIZE=0x40000000", ""},
		{Options{Target: Go}, "HEAP_SIZE=4G", "HEAP_SIZE=4294967296", ""},
		{Options{}, "HEAP_SIZE=4294967296", "HEAP_SIZE=4G",
			`error HEAP_SIZE: 4 GiB in a; 4 GiB (written "4G": the C++ library takes 4 bytes) in b`},
		{Options{}, "HEAP_SIZE=4294967296", "exec HEAP_SIZE=4G", ""},
		{Options{Target: Go}, "", "HEAP_SIZE=big", `error HEAP_SIZE: 1 GiB in a; the refused "big" in b`},
		{Options{}, "USE_IB_HCA=x", "", "note USE_IB_HCA: x in a; no value in b"},
		{Options{}, "LDS_STAGE_TILE_BYTES=1024", "LDS_STAGE_TILE_BYTES=2048", "error LDS_STAGE_TILE_BYTES: 1 KiB in a; 2 KiB in b"},
		{Options{}, "", "DISABLE_RCCL=1 TURBO=1", "warning DISABLE_RCCL: no value in a; 1 in b"},
		{Options{Target: Go}, "SQ_SIZE=64", "SQ_SIZE=64 GDA_SQ_SIZE=64", ""},
		{named, "MAX_NUM_CONTEXTS=1024", "", ""},
		{named, "MAX_NUM_CONTEXTS=32", "", "error MAX_NUM_CONTEXTS: 32 in a; 1024 in b"},
		{hinted, "MAX_NUM_CONTEXTS=32", "", "warning MAX_NUM_CONTEXTS: 32 in a; 1024 in b"},
		{hinted, "MAX_NUM_CONTEXTS=33", "", "error MAX_NUM_CONTEXTS: 33 in a; 1024 in b"},
	} {
		source := func(name, words string) diff.Source {
			f := fact.FromEnviron(strings.Fields(strings.ReplaceAll(" "+words, " ", " "+Prefix)), Catalog{})
			if strings.HasPrefix(words, "exec") {
				f.Launches[0].Respelled = fact.Respelled
			}
			return diff.Source{Name: name, Facts: f}
		}
		r, err := c.options.Compare([]diff.Source{source("a", c.a), source("b", c.b)}, Catalog{}, false)
		require.NoError(t, err)
		got := ""
		for _, f := range r.Findings {
			got += fmt.Sprint(f.Severity, " ", strings.TrimPrefix(f.Message, Prefix))
		}
		assert.Equal(t, c.want, got, "%s against %s", c.a, c.b)
	}
}

func TestHintsAtTwoReleasesAreNoAgreement(t *testing.T) {
	o := Options{Choice: release.FromHints(release.Hints("ml rocm/6.4.1\nml rocm/7.2.0"))}
	empty := diff.Source{Name: "a", Facts: fact.FromEnviron(nil, Catalog{})}
	r, err := o.Compare([]diff.Source{empty, empty}, Catalog{}, false)
	require.NoError(t, err)
	assert.Contains(t, r.Summary(), "2 files could not be compared in full")
}
