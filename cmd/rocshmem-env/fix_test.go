package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/check"
)

func TestAFileThatChangedMeanwhileIsKept(t *testing.T) {
	name := filepath.Join(t.TempDir(), "job.sh")
	require.NoError(t, os.WriteFile(name, []byte("edited"), 0o644))
	assert.ErrorContains(t, replace(check.Change{File: name, Old: []byte("read"), New: []byte("fixed")}), "has changed")
	kept, err := os.ReadFile(name)
	require.NoError(t, err)
	assert.Equal(t, "edited", string(kept))
}
