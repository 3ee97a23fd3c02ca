package fact_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/testing/toy"
)

func TestPick(t *testing.T) {
	f := fact.Facts{Launches: []fact.Launch{
		{Via: []string{"srun"}, Program: "./train", Role: fact.Job},
		{Via: []string{"srun"}, Program: "./trainer", Role: fact.Job},
		{Program: "./report", Role: fact.Program},
	}}
	for which, want := range map[string]string{"": "./report", "2": "srun ./trainer", "./train": "srun ./train", "port": "./report"} {
		launch, err := f.Pick(which)
		require.NoError(t, err)
		assert.Equal(t, want, launch.Label(), which)
	}
	_, err := f.Pick("4")
	assert.ErrorContains(t, err, "choose from: 1 (srun ./train")
}

func TestWhatWasNotFollowedIsNoDefault(t *testing.T) {
	f := fact.FromEnviron([]string{"CAR_DOORS=2", "HOME=/"}, toy.Catalog{})
	for name, path := range map[string]fact.Path{"CAR_DOORS": fact.Unseen, "CAR_FUEL": fact.Unseen, "CAR_NAME": fact.Straight} {
		v := fact.Variable{Name: name, Value: value.Of(value.Computed("9", value.Span{}))}
		f.Assignments = append(f.Assignments, fact.Assignment{Variable: v, Path: path})
	}
	f.Gaps = []fact.Gap{{Name: "CAR_TURBO"}}
	got := map[string]string{}
	for _, v := range f.WithDoubts(f.Main()).Env {
		got[v.Name] = v.Value.Texts[0].String()
	}
	assert.Equal(t, map[string]string{"CAR_DOORS": "2", "CAR_FUEL": value.Hole, "CAR_TURBO": value.Hole}, got)
}
