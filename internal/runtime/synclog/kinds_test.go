package synclog

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/config"
)

func TestConfigAllowsExactlyTheKinds(t *testing.T) {
	var names []string
	for k := Kind(1); int(k) < len(kinds); k++ {
		if !k.ends() {
			names = append(names, k.String())
		}
	}
	events, ok := config.Registry().Lookup("ROCSHMEM_SYNCLOG_EVENTS")
	require.True(t, ok)
	assert.Equal(t, names, events.Choices, "the oneOf tag of config.SyncLog.Events")
}
