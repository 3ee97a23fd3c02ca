//go:build linux && rdma

package gda

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/testing/testkit"
)

func needGuest(t *testing.T) {
	t.Helper()
	if _, err := os.Stat("/sys/class/infiniband/rxe1"); err != nil {
		testkit.Missing(t, "needs the Soft-RoCE devices that test/rdma.sh provides")
	}
}

func TestRDMAContract(t *testing.T) {
	needGuest(t)
	contract(t, open)
}

func TestRDMADepthAndTrafficClassReachTheDevice(t *testing.T) {
	needGuest(t)
	// Soft-RoCE rounds a depth up to one under a power of two. The last is more
	// than its completion queues hold.
	for depth, class := range map[uint32]uint8{7: 0, 255: 96, 32767: 255} {
		cfg := config.Default()
		cfg.GDA.SQSize, cfg.GDA.TrafficClass, cfg.GDA.PCIeRelaxedOrdering = depth, class, class == 96
		s := newStream(t, twoPEs(t, cfg, open)[0])
		for pe := range 2 {
			require.NoError(t, s.Put(pe, 0, make([]byte, bulkBytes), false))
			state, err := s.links[pe].pair.Query()
			require.NoError(t, err)
			assert.EqualValues(t, depth, state.Depth)
			assert.Equal(t, class, state.TrafficClass)
		}
	}
}

func TestRDMASettingsChooseTheNIC(t *testing.T) {
	needGuest(t)
	for _, c := range []struct {
		set     func(*config.Config)
		nics    [2]string
		refusal string
	}{
		{set: func(*config.Config) {}, nics: [2]string{"rxe0", "rxe1"}},
		{set: func(c *config.Config) { c.UseIBHCA = "rxe1" }, nics: [2]string{"rxe1", "rxe1"}},
		{set: func(c *config.Config) { c.HCAList = "rxe0" }, nics: [2]string{"rxe0", "rxe0"}},
		{set: func(c *config.Config) { c.HCAList = "^rxe0" }, nics: [2]string{"rxe1", "rxe1"}},
		{set: func(c *config.Config) { c.UseIBHCA = "mlx5_0" }, refusal: "ROCSHMEM_USE_IB_HCA.*rxe0, rxe1"},
		{set: func(c *config.Config) { c.HCAList = "^rxe0,rxe1" }, refusal: "ROCSHMEM_HCA_LIST"},
		{set: func(c *config.Config) { c.GDA.Provider = "mlx5" }, refusal: "ROCSHMEM_GDA_PROVIDER"},
		{set: func(c *config.Config) { c.GDA.GIDIndex = 1 }, nics: [2]string{"rxe0", "rxe1"}},
		{set: func(c *config.Config) { c.GDA.GIDIndex = 77 }, refusal: `no GID 77.* 1 \(192\.0\.2\.`},
		{set: func(c *config.Config) { c.GDA.SQSize = 1<<20 + 1 }, refusal: "ROCSHMEM_GDA_SQ_SIZE is 1048577.*at most 1048576"},
	} {
		cfg := config.Default()
		c.set(&cfg)
		pes, err := tryTwoPEs(t, cfg, open)
		if c.refusal != "" {
			assert.Regexp(t, c.refusal, err)
			assert.Regexp(t, c.refusal, Check(cfg))
			continue
		}
		require.NoError(t, err)
		assert.NoError(t, Check(cfg))
		chosen := [2]string{pes[0].nic, pes[1].nic}
		assert.Equal(t, c.nics, chosen)
	}
}
