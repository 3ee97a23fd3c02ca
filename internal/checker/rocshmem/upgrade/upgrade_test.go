package upgrade

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/diff"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/release"
)

// about returns what a change from ROCm 6.4 to the development version says of one name.
func about(t *testing.T, f *fact.Facts, name string) string {
	t.Helper()
	from, err := release.Parse("6.4")
	require.NoError(t, err)
	to, err := release.Parse("develop")
	require.NoError(t, err)
	var found []string
	for _, f := range Compare([]diff.Source{{Name: "f", Facts: f}}, from, to).Findings {
		if f.Name == name {
			found = append(found, fmt.Sprint(f.Severity, " ", f.Kind))
		}
	}
	return strings.Join(found, ", ")
}

func environ(pairs ...string) *fact.Facts {
	f := fact.FromEnviron(pairs, rocshmem.Catalog{})
	for _, v := range f.Main().Env {
		f.Assignments = append(f.Assignments, fact.Assignment{Variable: v, Path: fact.Straight})
	}
	return f
}

func TestChanges(t *testing.T) {
	for pair, want := range map[string]string{
		"ROCSHMEM_SQ_SIZE=4096":         "error no-longer-read",
		"ROCSHMEM_GDA_SQ_SIZE=4096":     "error newly-read",
		"ROCSHMEM_HEAP_SIZE=0x40000000": "error read-differently",
		"ROCSHMEM_HEAP_SIZE=4294967296": "",
		"ROCSHMEM_MAX_NUM_CONTEXTS=64":  "",
	} {
		name, _, _ := strings.Cut(pair, "=")
		assert.Equal(t, want, about(t, environ(pair), name), pair)
	}
	assert.Equal(t, "warning default-changed", about(t, environ(), "ROCSHMEM_MAX_NUM_CONTEXTS"))
}

func TestValuesThatAreNotKnownToReachALaunch(t *testing.T) {
	const name = "ROCSHMEM_HEAP_SIZE"
	v := fact.Variable{Name: name, Value: value.Of(value.Computed("0x40000000", value.Span{File: "f", Line: 1}))}
	f := environ()
	f.Assignments = []fact.Assignment{{Variable: v, Path: fact.Unseen}}
	assert.Equal(t, "error read-differently", about(t, f, name))

	f.Assignments[0].Path = fact.Straight
	assert.Empty(t, about(t, f, name), "it is seen not to reach the launch")

	f.Launches = nil
	assert.Equal(t, "error read-differently", about(t, f, name), "the literals are all that there is")

	v.Value = value.Of(value.Unknown(value.Reason{Cause: value.Argument, Subject: "$1"}))
	assert.Equal(t, "note not compared", about(t, &fact.Facts{Assignments: []fact.Assignment{{Variable: v}}}, name))
}
