//go:build linux

package doctor_test

import (
	"encoding/json"
	"math"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/doctor"
	"github.com/rocshmem-go/rocshmem/internal/checker/output"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/checker/value"
	"github.com/rocshmem-go/rocshmem/internal/host/netif"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/testing/sysfstest"
)

// hostOf returns a host with no limits, on which all libraries load but the absent ones.
func hostOf(t *testing.T, tree sysfstest.Tree, absent ...string) doctor.Host {
	t.Helper()
	nics, err := topology.NICs(tree.Root)
	require.NoError(t, err)
	for i := range nics {
		nics[i].Examine()
	}
	return doctor.Host{
		GPUs: topology.GPUs(tree.Root), NICs: nics, LockLimit: math.MaxUint64, Missing: missing(absent...),
		Addresses: []netif.Address{{Interface: "eth0", IP: netip.MustParseAddr("192.0.2.1")}},
		Device:    doctor.Device{Platform: "amd", Name: "AMD Instinct MI300X", Memory: 192 << 30},
	}
}

func missing(absent ...string) map[string]bool {
	all := map[string]bool{}
	for _, need := range release.None.Needs() {
		present := func(file string) bool { return !slices.Contains(absent, filepath.Base(file)) }
		all[need.Files[0]] = !slices.ContainsFunc(need.Files, present)
	}
	return all
}

var otherVendors = []string{"libbnxt_re.so", "libionic.so", "libionic.so.1"}

// expect takes jobs that start with their release, "?" or "go". A value of "$" is unresolved.
// It wants no finding, or one whose severity, message and fix hold each part between "...".
func expect(t *testing.T, h doctor.Host, wants map[string]string) {
	t.Helper()
	for job, want := range wants {
		words := strings.Fields(job)
		var o rocshmem.Options
		if words[0] == "go" {
			o.Target = rocshmem.Go
		} else if words[0] != "?" {
			r, err := release.Parse(words[0])
			require.NoError(t, err)
			o.Choice = release.Name(r)
		}
		launch := factsOf(strings.Fields(strings.ReplaceAll(job, " ", " ROCSHMEM_"))).Main()
		for i, v := range launch.Env {
			if v.Value.Texts[0].String() == "$" {
				launch.Env[i].Value = value.Of(value.Unknown(value.Reason{Cause: value.NotFollowed}))
			}
		}
		found := h.Findings(launch, o)
		if want == "" {
			assert.Empty(t, found, job)
		} else if assert.Len(t, found, 1, job) {
			for part := range strings.SplitSeq(want, "...") {
				assert.Contains(t, string(found[0].Severity)+": "+found[0].Message+"; fix "+found[0].Fix, part, job)
			}
		}
	}
}

func TestGIDs(t *testing.T) {
	const port = "class/infiniband/mlx5_0/ports/1/"
	tree := sysfstest.Node(t)
	tree.Write(port+"gids/0", "fe80:0000:0000:0000:0000:0000:0000:0000")
	tree.Write(port+"gids/3", "0000:0000:0000:0000:0000:0000:0000:0000")
	expect(t, hostOf(t, tree, otherVendors...), map[string]string{
		"go BACKEND=gda": "error...port 1 of mlx5_0 has no GID", "?": "warning...has no GID", "? HCA_LIST=^mlx5_0": "",
	})
	for index, address := range map[string]string{"5": "fe80::1", "10": "::ffff:192.0.2.7", "11": "2001:db8::1"} {
		tree.Write(port+"gids/"+index, netip.MustParseAddr(address).StringExpanded())
		tree.Write(port+"gid_attrs/types/"+index, "RoCE v2")
	}
	expect(t, hostOf(t, tree, otherVendors...), map[string]string{
		"go BACKEND=gda GDA_GID_INDEX=3": "error...entry 3 of mlx5_0 is empty; RoCE v2 on IPv4 is entry 10...fix ROCSHMEM_GDA_GID_INDEX=10",
		"hygon IB_GID_INDEX=0":           "warning...fix ROCSHMEM_IB_GID_INDEX=10",
		"hygon IB_GID_INDEX=5":           "",
		"hygon IB_GID_INDEX=$":           "",
		"7.14 IB_GID_INDEX=3":            "",
		"? GDA_GID_INDEX=3":              "",
		"go GDA_GID_INDEX=3 BACKEND=ipc": "",
		"go GDA_GID_INDEX=3 HCA_LIST=$":  "",
	})
}

func TestLinkLayers(t *testing.T) {
	tree := sysfstest.Node(t)
	tree.Write("class/infiniband/mlx5_7/ports/1/link_layer", "InfiniBand")
	expect(t, hostOf(t, tree, otherVendors...), map[string]string{
		"go":                                  "warning...an InfiniBand NIC (mlx5_7)...HCA_LIST=mlx5_0,mlx5_1,mlx5_2,mlx5_3,mlx5_4,mlx5_5,mlx5_6",
		"? HCA_LIST=mlx5_0,mlx5_7":            "warning...fix ROCSHMEM_HCA_LIST=mlx5_7",
		"? HCA_LIST=^mlx5_7":                  "",
		"? BACKEND=ro":                        "",
		"? GDA_NET_FORCE_MERGE=mlx5_0;mlx5_1": "",
		"? GDA_NET_FORCE_MERGE=mlx5_0;mlx5_7": "warning...cannot connect",
		"? GDA_NET_FORCE_MERGE=mlx5_0;mlx5_8": `warning..."mlx5_8" in ROCSHMEM_GDA_NET_FORCE_MERGE matches no NIC`,
	})
}

func TestLibraries(t *testing.T) {
	tree := sysfstest.Node(t)
	expect(t, hostOf(t, tree, append(otherVendors, "libibverbs.so")...), map[string]string{
		"7.14":             "warning...libibverbs.so does not load...ro instead...libibverbs-dev",
		"10.0 BACKEND=gda": "warning...and without it exits",
		"?":                "",
		"10.1":             "", "7.14 BACKEND=ipc": "", "go": "", "6.4": "",
	})
	expect(t, hostOf(t, tree, append(otherVendors, "libnuma.so", "libnuma.so.1")...), map[string]string{"?": "libnuma.so.1 does not load"})
	expect(t, hostOf(t, tree, append(otherVendors, "libmpi.so")...), map[string]string{
		"? BACKEND=ro": "warning...libmpi.so...exits", "7.2 UNIQUEID_WITH_MPI=1": "libmpi.so", "?": "",
	})
	expect(t, hostOf(t, sysfstest.New(t), "libibverbs.so", "libibverbs.so.1"), map[string]string{"?": ""})
	expect(t, hostOf(t, tree), map[string]string{
		"7.14": "warning...which here is bnxt's, but mlx5_0 needs mlx5...fix ROCSHMEM_GDA_PROVIDER=mlx5", "7.14 GDA_PROVIDER=mlx5": "", "go": "",
	})
}

func TestBroadcom(t *testing.T) {
	tree := sysfstest.New(t)
	tree.NIC("bnxt_re0", "bnxt_en", "pci0000:00/0000:00:01.0/0000:05:00.0")
	with := func(part, firmware string) doctor.Host {
		tree.Write("class/infiniband/bnxt_re0/device/device", part)
		tree.Write("class/infiniband/bnxt_re0/fw_ver", firmware)
		return hostOf(t, tree)
	}
	expect(t, with("0x1750", "233.2.104.0"), map[string]string{"develop BACKEND=gda": "error...part 0x1750", "7.14 BACKEND=gda": "warning", "go": ""})
	expect(t, with("0x1760", "233.2.76.0"), map[string]string{
		"?": "warning...firmware 233.2.76.0...or risk", "7.2": "update it; fix", "? GDA_OVERRIDE_NIC_FIRMWARE_CHECK=1": "",
		"? GDA_OVERRIDE_NIC_FIRMWARE_CHECK=$": "",
	})
	for _, firmware := range []string{"233.2.104.0", "233.10.1.0", "235.1.0.0", "", "n/a"} {
		expect(t, with("0x1760", firmware), map[string]string{"develop BACKEND=gda": ""})
	}
	tree.NIC("mlx5_0", "mlx5_core", "pci0000:00/0000:00:02.0/0000:06:00.0")
	expect(t, hostOf(t, tree), map[string]string{
		"? GDA_PROVIDER=mlx5": "warning...would take bnxt_re0...fix ROCSHMEM_HCA_LIST=mlx5_0", "? GDA_PROVIDER=mlx5 HCA_LIST=mlx5_0": "",
		"go GDA_PROVIDER=mlx5": "",
	})
}

func TestDMABuf(t *testing.T) {
	tree := sysfstest.Node(t)
	h, file := hostOf(t, tree, otherVendors...), filepath.Join(tree.Root, "config")
	h.NoDMABuf = doctor.WhyNoDMABuf(file)
	expect(t, h, map[string]string{"? GDA_ENABLE_DMABUF=1": "warning...config cannot be read", "?": "", "7.2 GDA_ENABLE_DMABUF=1": ""})
	tree.Write("config", "CONFIG_DMABUF_MOVE_NOTIFY=y\n# CONFIG_PCI_P2PDMA is not set")
	assert.Equal(t, file+" lacks CONFIG_PCI_P2PDMA=y", doctor.WhyNoDMABuf(file))
	tree.Write("config", "CONFIG_DMABUF_MOVE_NOTIFY=y\nCONFIG_PCI_P2PDMA=y")
	assert.Empty(t, doctor.WhyNoDMABuf(file))
}

func TestQueuePairsPinMemory(t *testing.T) {
	h := hostOf(t, sysfstest.Node(t), otherVendors...)
	h.LockLimit = 2 << 30
	expect(t, h, map[string]string{
		"?":                    "warning...33 queue pairs to each PE, and each pins 68 KiB...over 467 PEs",
		"? GDA_SQ_SIZE=1025":   "each pins 132 KiB",
		"? GDA_SQ_SIZE=512":    "",
		"? GDA_SQ_SIZE=$":      "",
		"? MAX_NUM_CONTEXTS=$": "",
		"7.2":                  "",
	})
	h.LockLimit, h.Memory = math.MaxUint64, 512<<30
	expect(t, h, map[string]string{"?": "", "? MAX_NUM_CONTEXTS=256 GDA_NUM_QPS_PER_PE_USR_CTX=16": "a PE's 64 GiB of this host's memory runs out"})
}

func TestFreeMemoryAndPartitions(t *testing.T) {
	tree := sysfstest.Node(t)
	tree.Write("bus/pci/devices/0000:23:00.0/mem_info_vram_used", "205084688384")
	tree.Write("bus/pci/devices/0000:43:00.0/mem_info_vram_used", "161061273600")
	h := hostOf(t, tree, otherVendors...)
	expect(t, h, map[string]string{
		"? HEAP_SIZE=64G":  "warning...only 1 GiB of memory is free on the AMD Instinct MI300X at 0000:23:00.0",
		"go HEAP_SIZE=2G":  "warning...only 1 GiB",
		"? HEAP_SIZE=193G": "error",
		"7.2":              "",
	})

	part := topology.GPU{Name: "AMD Instinct MI300X", Address: "0000:03:00.0", Memory: 24 << 30}
	part.Complete(topology.GPU{Address: "0000:23:00.0", Memory: 24 << 30, Used: 1, ComputePartition: "SPX"})
	part.Complete(topology.GPU{Address: "0000:03:00.0", Memory: 192 << 30, Used: 100 << 30, ComputePartition: "CPX"})
	h.GPUs = []topology.GPU{part}
	expect(t, h, map[string]string{
		"? HEAP_SIZE=32G": "error...more than the 24 GiB of a partition of the AMD Instinct MI300X in mode CPX", "? HEAP_SIZE=24G": "",
	})
	h.GPUs = append(h.GPUs, topology.GPU{Memory: 192 << 30}, topology.GPU{Name: "Radeon", Memory: 512 << 20})
	expect(t, h, map[string]string{"? HEAP_SIZE=32G": "warning...free on a partition...0000:03:00.0; fix", "? HEAP_SIZE=8G": ""})
}

func TestTheReportHasTheFacts(t *testing.T) {
	tree := sysfstest.Node(t)
	for file, text := range map[string]string{
		"bus/pci/devices/0000:03:00.0/mem_info_vram_used":        "4096",
		"bus/pci/devices/0000:03:00.0/current_compute_partition": "SPX",
		"bus/pci/devices/0000:03:00.0/current_memory_partition":  "NPS1",
		"class/infiniband/mlx5_0/fw_ver":                         "28.39.1002",
		"class/infiniband/mlx5_0/device/device":                  "0x1021",
		"class/infiniband/mlx5_0/ports/1/gids/3":                 "0000:0000:0000:0000:0000:ffff:c000:0207",
		"class/infiniband/mlx5_0/ports/1/gid_attrs/types/3":      "RoCE v2",
	} {
		tree.Write(file, text)
	}
	_, data := hostOf(t, tree, "libmpi.so").Report(output.Style{}, config.Default(), release.None)
	text, err := json.Marshal(data)
	require.NoError(t, err)
	var sorted any
	require.NoError(t, json.Unmarshal(text, &sorted))
	text, err = json.Marshal(sorted)
	require.NoError(t, err)
	for _, want := range []string{
		`{"address":"0000:03:00.0","compute_partition":"SPX","memory":206158430208,"memory_partition":"NPS1",` +
			`"name":"AMD Instinct MI300X","nic":"mlx5_0","used_memory":4096}`,
		`"firmware":"28.39.1002","name":"mlx5_0","part":"0x1021","ports":[{"active":true,` +
			`"gids":[{"address":"192.0.2.7","index":3,"type":"RoCE v2"}],"link_layer":"Ethernet","number":1}],"provider":"mlx5"`,
		`"backends":[{"name":"ipc","reason":"","usable":true},`, `"dmabuf":true,"dmabuf_reason":""`,
		`"interface":"eth0","lock_limit":null,"locked":{"context":`, `"platform":"amd"`,
		`{"for":"mpi","loads":false,"name":"libmpi.so"}`, `"pair_bytes":69632,"pairs_per_pe":33`,
	} {
		assert.Contains(t, string(text), want)
	}
}
