package topology_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/testing/sysfstest"
)

// assign returns the names that Assign chooses, less "mlx5_", or its error.
func assign(t *testing.T, tree sysfstest.Tree, cfg config.Config, gpus ...string) string {
	t.Helper()
	if gpus == nil {
		for _, gpu := range topology.GPUs(tree.Root) {
			gpus = append(gpus, gpu.Address)
		}
	}
	nics, err := topology.NICs(tree.Root)
	require.NoError(t, err)
	if nics, err = topology.Assign(nics, cfg, gpus); err != nil {
		return err.Error()
	}
	var names []string
	for _, n := range nics {
		names = append(names, strings.TrimPrefix(n.Name, "mlx5_"))
	}
	return strings.Join(names, " ")
}

func TestAssignOnANode(t *testing.T) {
	const all = "; this host has mlx5_0, mlx5_1, mlx5_2 (down), mlx5_3, mlx5_4, mlx5_5, mlx5_6, mlx5_7"
	tree := sysfstest.Node(t)
	assert.Equal(t, "0 1 2 3 4 5 6 7", assign(t, tree, config.Config{}), "the tree counts before bus numbers")
	assert.Equal(t, "7 3 5", assign(t, tree, config.Config{}, "0000:E3:00.0", "00000000:63:00.0", "a3:00.0"))
	assert.Equal(t, "0 1 2", assign(t, tree, config.Config{}, "", "cpu", ""), "the least used")
	tree.Down("mlx5_2")
	for want, cfg := range map[string]config.Config{
		"0 1 3 3 4 5 6 7": {},
		"1 1 3 3 4 5 6 7": {HCAList: "^mlx5_0"},
		"0 0 0 0 0 7 7 7": {HCAList: "mlx5_0,mlx5_7", GDA: config.GDA{Provider: "mlx5"}},
		"5 5 5 5 5 5 5 5": {HCAList: "mlx5_0", UseIBHCA: "mlx5_5"},

		`ROCSHMEM_USE_IB_HCA="mlx5" matches no NIC` + all:                     {UseIBHCA: "mlx5"},
		`ROCSHMEM_HCA_LIST="mlx5_2" matches no NIC with an active port` + all: {HCAList: "mlx5_2"},
		`ROCSHMEM_GDA_PROVIDER="bnxt" matches no NIC` + all:                   {GDA: config.GDA{Provider: "bnxt"}},
	} {
		assert.Equal(t, want, assign(t, tree, cfg))
	}
}

func TestPortsOfOneCardAreShared(t *testing.T) {
	tree := sysfstest.New(t)
	tree.NIC("mlx5_0", "mlx5_core", "pci0000:00/0000:00:01.0/0000:05:00.0")
	tree.NIC("mlx5_1", "mlx5_core", "pci0000:00/0000:00:01.0/0000:05:00.1")
	assert.Equal(t, "0 1 0", assign(t, tree, config.Config{}, "0000:01:00.0", "0000:02:00.0", "0000:03:00.0"))
}

func TestNICs(t *testing.T) {
	tree := sysfstest.New(t)
	assert.Equal(t, "this host has no RDMA device", assign(t, tree, config.Config{}, ""))
	tree.NIC("soft", "", "")
	tree.Down("soft")
	assert.Equal(t, "no NIC has an active port; this host has soft (rxe, down)", assign(t, tree, config.Config{}, ""))

	tree.NIC("rdma10", "bnxt_en", "pci0000:00/0000:00:01.0")
	tree.NIC("rdma2", "ionic", "pci0000:00/0000:00:02.0")
	nics, err := topology.NICs(tree.Root)
	require.NoError(t, err)
	require.Equal(t, "rdma2 (ionic), rdma10 (bnxt), soft (rxe, down)", topology.Describe(nics))
	assert.Equal(t, []string{"0000:00:02.0", ""}, []string{nics[0].Address, nics[2].Address})
	assert.Equal(t, []topology.Port{{Number: 1, Active: true, LinkLayer: "Ethernet"}}, nics[0].Ports)
}

func TestGPUs(t *testing.T) {
	tree := sysfstest.New(t)
	assert.Empty(t, topology.GPUs(tree.Root))
	tree.Device("pci0000:00/0000:00:01.0", map[string]string{"class": "0x030200", "vendor": "0x10de", "device": "0x2330"})
	tree.Device("pci0000:00/0000:00:01.1", map[string]string{"class": "0x040300", "vendor": "0x10de"}) // its audio
	tree.Device("pci0000:00/0000:00:02.0", map[string]string{"class": "0x030000", "vendor": "0x1a03"}) // the console
	assert.Equal(t, []topology.GPU{{Vendor: "nvidia", Name: "NVIDIA GPU 0x2330", Address: "0000:00:01.0"}}, topology.GPUs(tree.Root))
	assert.Equal(t, uint64(192<<30), topology.GPUs(sysfstest.Node(t).Root)[7].Memory)
}
