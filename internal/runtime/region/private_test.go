//go:build linux

package region

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnAbandonedMappingLetsGoOfItsPages(t *testing.T) {
	owner, err := OnHost(4096, nil)
	require.NoError(t, err)
	defer owner.Close()
	ticket, err := owner.Share(nil, false)
	require.NoError(t, err)
	second, err := Open(ticket, nil, true)
	require.NoError(t, err)
	defer second.Close()

	owner.Host[0] = 7
	require.EqualValues(t, 7, second.Host[0])
	require.NoError(t, second.Abandon())
	second.Host[1] = 8 // as a library might, without a fault
	assert.Equal(t, [][]byte{{7, 0}, {0, 8}}, [][]byte{owner.Host[:2], second.Host[:2]})
}
