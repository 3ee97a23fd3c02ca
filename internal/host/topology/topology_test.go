package topology_test

import (
	"fmt"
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
		"0 0 7 7 0 7 7 7": {HCAList: "mlx5_0,mlx5_7", GDA: config.GDA{Provider: "mlx5"}},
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

func TestPEsSpreadOverNICsThatAreEquallyDeep(t *testing.T) {
	guest, gpus := sysfstest.New(t), []string{}
	for i := range 4 { // a cloud's guest has a domain for each device
		gpus = append(gpus, fmt.Sprintf("%04x:00:00.0", 1+i))
		guest.Device(fmt.Sprintf("pci%04x:00/%s", 1+i, gpus[i]), map[string]string{"class": "0x120000"})
		guest.NIC(fmt.Sprint("mlx5_", i), "mlx5_core", fmt.Sprintf("pci%04x:00/%04[1]x:00:00.0", 0x101+i))
	}
	assert.Equal(t, "0 1 2 3", assign(t, guest, config.Config{}, gpus...))

	const top = "pci0000:00/0000:00:01.0/0000:01:00.0/"
	oneSwitch := sysfstest.New(t)
	oneSwitch.Device(top+"0000:02:00.0/0000:03:00.0", map[string]string{"class": "0x120000"})
	oneSwitch.Device(top+"0000:02:01.0/0000:04:00.0", map[string]string{"class": "0x120000"})
	oneSwitch.NIC("mlx5_0", "mlx5_core", top+"0000:02:02.0/0000:05:00.0")
	oneSwitch.NIC("mlx5_1", "mlx5_core", top+"0000:02:03.0/0000:06:00.0")
	assert.Equal(t, "0 1", assign(t, oneSwitch, config.Config{}, "0000:03:00.0", "0000:04:00.0"))
}

func TestAPartitionHasTheNICOfItsGPU(t *testing.T) {
	assert.Equal(t, "3 3 3 5", assign(t, sysfstest.Node(t), config.Config{}, "0000:63:00.0", "0000:63:00.1", "0000:63:00.7", "0000:a3:00.2"))
}

func TestVisibleGPUs(t *testing.T) {
	tree := sysfstest.Node(t)
	tree.ComputeNode(0, 0, 0, 0, 0)
	for i := range 11 { // node 10 comes after node 9
		tree.ComputeNode(1+i, 0xe3-i/8*0x20, i%8, 24<<30, 0xab00+uint64(i))
	}
	all := topology.ComputeGPUs(tree.Root)
	require.Len(t, all, 11)
	assert.Equal(t, topology.GPU{Vendor: "amd", Name: "AMD Instinct MI300X", Address: "0000:c3:00.2", Memory: 24 << 30, UniqueID: 0xab0a}, all[10])

	for environ, want := range map[string]string{
		"":                                 "0 1 2 3 4 5 6 7 8 9 10",
		"HIP=":                             "0 1 2 3 4 5 6 7 8 9 10",
		"ROCR=":                            "",
		"HIP=-1":                           "ignored:-1",
		"HIP=3,1,3,2;CUDA=0":               "3 1 2",
		"CUDA=4":                           "4",
		"ROCR=3,1,3,2":                     "3 1 ignored:3,2",
		"ROCR=0, 1;HIP=0, 1":               "0 ignored: 1",
		"ROCR=4,5,6;HIP=2,0":               "6 4",
		"ROCR=4,5;HIP=4,5":                 "ignored:4,5",
		"ROCR=gpu-000000000000AB09,2,11,3": "9 2 ignored:11,3",
		"HIP=GPU-000000000000ab01,GPU-000000000000ffff": "1 ignored:GPU-000000000000ffff",
	} {
		gpus, filters := topology.Visible(all, func(name string) (string, bool) {
			for pair := range strings.SplitSeq(environ, ";") {
				if value, ok := strings.CutPrefix(pair, strings.TrimSuffix(name, "_VISIBLE_DEVICES")+"="); ok {
					return value, true
				}
			}
			return "", false
		})
		var got []string
		for _, gpu := range gpus {
			got = append(got, fmt.Sprint(gpu.UniqueID-0xab00))
		}
		for _, f := range filters {
			if f.Ignored != "" {
				got = append(got, "ignored:"+f.Ignored)
			}
		}
		assert.Equal(t, want, strings.Join(got, " "), environ)
	}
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
