package diff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/job"
	"github.com/rocshmem-go/rocshmem/internal/checker/legacy"
	"github.com/rocshmem-go/rocshmem/internal/checker/reader/ranks"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/text/textfile"
)

// ofRanks gives each rank its words as variables, with the prefix added.
func ofRanks(t *testing.T, target rocshmem.Target, each ...string) *Comparison {
	t.Helper()
	var text strings.Builder
	for rank, words := range each {
		fmt.Fprintf(&text, "%d: A=b\n", rank)
		for word := range strings.FieldsSeq(words) {
			fmt.Fprintf(&text, "%d: ROCSHMEM_%s\n", rank, word)
		}
	}
	d, err := ranks.Read("dump", textfile.Decode(strings.NewReader(text.String())), ranks.Either)
	require.NoError(t, err)
	c := New(rocshmem.Options{Target: target})
	c.AddDump("dump", d)
	return c
}

func outline(c *Comparison) string {
	r, text := c.Result(false), ""
	for _, f := range r.Findings {
		text += fmt.Sprintf("%v %s %s | ", f.Pos, f.Severity, strings.TrimPrefix(f.Message, "ROCSHMEM_"))
	}
	return text + r.Summary()
}

func TestRanks(t *testing.T) {
	const one = " | 2 ranks disagree on 1 setting"
	for _, c := range []struct {
		target rocshmem.Target
		each   []string
		want   string
	}{
		{rocshmem.CXX, []string{"", "HEAP_SIZE=1073741824", "HEAP_SIZE=0x40000000"}, "3 ranks agree"},
		{rocshmem.Go, []string{"HEAP_SIZE=4G", "HEAP_SIZE=4294967296"}, "2 ranks agree"},
		{rocshmem.CXX, []string{"HEAP_SIZE=4294967296", "HEAP_SIZE=4G"},
			`dump:4 error HEAP_SIZE: 4 GiB on rank 0; 4 GiB (written "4G": the C++ library takes 4 bytes) on rank 1` + one},
		{rocshmem.Go, []string{"", "HEAP_SIZE=2G", "HEAP_SIZE=2048M"},
			"dump:1 error HEAP_SIZE: 2 GiB on ranks 1-2; 1 GiB on rank 0 | 3 ranks disagree on 1 setting"},
		{rocshmem.Go, []string{"", "HEAP_SIZE=big"}, `dump:3 error HEAP_SIZE: 1 GiB on rank 0; the refused "big" on rank 1` + one},
		{rocshmem.CXX, []string{"USE_IB_HCA=a", ""},
			"dump:3 note USE_IB_HCA: a on rank 0; no value on rank 1 | 2 ranks agree, except on 1 setting that may differ"},
		{rocshmem.CXX, []string{"LDS_STAGE_TILE_BYTES=1024", "LDS_STAGE_TILE_BYTES=2048"}, "dump:4 error LDS_STAGE_TILE_BYTES: 1024 on rank 0; 2048 on rank 1" + one},
		{rocshmem.CXX, []string{"", "DISABLE_RCCL=1 TURBO=1"}, "dump:3 warning DISABLE_RCCL: no value on rank 0; 1 on rank 1 | 2 ranks may disagree on 1 setting"},
		{rocshmem.Go, []string{"SQ_SIZE=64", "GDA_SQ_SIZE=64", "SQ_SIZE=64 GDA_SQ_SIZE=64"}, "3 ranks agree"},
	} {
		assert.Equal(t, c.want, outline(ofRanks(t, c.target, c.each...)))
	}
}

func TestAbridged(t *testing.T) {
	var each []string
	for i := range 20 {
		each = append(each, fmt.Sprint("BOOTSTRAP_HOSTID=n", i))
	}
	r := ofRanks(t, rocshmem.CXX, each...).Result(false)
	assert.Contains(t, r.Findings[0].Message, "n7 on rank 7; and 12 more values")
	assert.Len(t, r.Differences[0].Groups, 20)
}

func TestFiles(t *testing.T) {
	heap := func(text, why string) job.Job {
		v := job.Var{Name: "ROCSHMEM_HEAP_SIZE", Value: job.Value{Text: text, Pos: finding.Pos{File: "a", Line: 2}}, Unresolved: why}
		return job.Job{Launches: []job.Launch{{Vars: []job.Var{v}}}}
	}
	respelled := heap("1G", "")
	respelled.Launches[0].Respelled = true
	unread := job.Job{Launches: make([]job.Launch, 1), Findings: []finding.Finding{job.Unread("", finding.Pos{File: "a", Line: 1}, "unread")}}
	const open = " | 2 ranks and 1 file could not be compared in full; 1 unresolved"
	for want, j := range map[string]job.Job{
		"2 ranks and 1 file agree": respelled,
		"a:1 note unread" + open:   unread,
		"a:2 note HEAP_SIZE depends on $1, so it is not compared" + open:                                         heap("", "depends on $1"),
		"a:2 error HEAP_SIZE: 1 GiB on ranks 0-1 of dump; 2 GiB in a | 2 ranks and 1 file disagree on 1 setting": heap("2147483648", ""),
	} {
		c := ofRanks(t, rocshmem.CXX, "", "")
		c.AddJob("a", legacy.Facts(j))
		assert.Equal(t, want, outline(c))
	}
}

func TestStrict(t *testing.T) {
	r := ofRanks(t, rocshmem.CXX, "USE_IB_HCA=a", "").Result(true)
	assert.Equal(t, finding.Error, r.Findings[0].Severity)
	assert.Equal(t, "2 ranks disagree on 1 setting", r.Summary())
}

func TestHostsKeepTheirNames(t *testing.T) {
	d, err := ranks.Read("dump", textfile.Decode(strings.NewReader("b: A=b\nc: ROCSHMEM_BACKEND=ro\na: A=b\n")), ranks.Either)
	require.NoError(t, err)
	c := New(rocshmem.Options{})
	c.AddDump("dump", d)
	assert.Equal(t, "dump:2 error BACKEND: no value on hosts a, b; ro on host c | 3 hosts disagree on 1 setting", outline(c))
	member := c.Result(false).Differences[0].Groups[0].Members[0]
	assert.Equal(t, []string{"a", "b"}, member.Labels)
	assert.Empty(t, member.Ranks)
}

func TestStrictComparesEveryName(t *testing.T) {
	assert.Equal(t, "2 ranks disagree on 2 settings", ofRanks(t, rocshmem.CXX, "", "DISABLE_RCCL=1 TURBO=1").Result(true).Summary())
}

func TestUnsetIsTheDefaultOfTheRelease(t *testing.T) {
	old, err := release.Parse("6.4")
	require.NoError(t, err)
	for contexts, want := range map[string]string{"1024": "2 files agree", "32": "b:1 error MAX_NUM_CONTEXTS: 32 in a; 1024 in b | 2 files disagree on 1 setting"} {
		c := New(rocshmem.Options{Choice: release.Name(old)})
		c.AddJob("a", legacy.Facts(job.FromEnviron([]string{"ROCSHMEM_MAX_NUM_CONTEXTS=" + contexts})))
		c.AddJob("b", legacy.Facts(job.FromEnviron(nil)))
		assert.Equal(t, want, outline(c))
	}
	c := New(rocshmem.Options{Choice: release.FromHints(release.Hints("ml rocm/6.4.1\nml rocm/7.2.0"))})
	c.AddJob("a", legacy.Facts(job.FromEnviron(nil)))
	c.AddJob("b", legacy.Facts(job.FromEnviron(nil)))
	assert.Contains(t, outline(c), "2 files could not be compared in full")
}
