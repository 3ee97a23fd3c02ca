package main

import (
	"path"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rocshmem-go/rocshmem/internal/checker/catalog"
	"github.com/rocshmem-go/rocshmem/internal/checker/lists"
	"github.com/rocshmem-go/rocshmem/internal/checker/policy"
	"github.com/rocshmem-go/rocshmem/internal/checker/walk"
)

// listed holds the flags that add variables to rocSHMEM's.
type listed struct{ variables, track []string }

func addVariables(cmd *cobra.Command) *listed {
	l := &listed{}
	cmd.Flags().StringArrayVar(&l.variables, "variables", nil,
		"also this `LIST` of variables: the path of a JSON Schema, or "+lists.RCCL+"; may be repeated")
	return l
}

func addVariablesAndTrack(cmd *cobra.Command) *listed {
	l := addVariables(cmd)
	cmd.Flags().StringSliceVar(&l.track, "track", nil,
		"also follow and compare the names that match a `PATTERN`, such as 'HSA_*'; may be repeated")
	return l
}

// catalog returns that of the flags, and of the policy that is nearest to the first of paths.
func (l *listed) catalog(paths []string) (catalog.Catalog, error) {
	chooser, err := lists.NewChooser(files{}, nil, l.variables, l.track)
	if err != nil {
		return nil, err
	}
	p, err := nearestPolicy(paths)
	if err != nil {
		return nil, err
	}
	return chooser.For(p)
}

func nearestPolicy(paths []string) (*policy.Policy, error) {
	if len(paths) == 0 {
		return &policy.Policy{}, nil
	}
	return walk.New(files{}).Policy(path.Dir(filepath.ToSlash(paths[0])))
}
