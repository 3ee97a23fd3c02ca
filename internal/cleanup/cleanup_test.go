package cleanup_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rocshmem-go/rocshmem/internal/cleanup"
)

func TestEveryStepRunsOnceNewestFirst(t *testing.T) {
	var stack cleanup.Stack
	for _, name := range []string{"memory", "stream"} {
		stack.Push(func() error { return errors.New(name) })
	}
	assert.EqualError(t, stack.Run(), "stream\nmemory")
	assert.NoError(t, stack.Run())
}
