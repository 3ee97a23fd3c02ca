//go:build linux

package doctor_test

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rocshmem-go/rocshmem/config"
	"github.com/rocshmem-go/rocshmem/internal/checker/doctor"
	"github.com/rocshmem-go/rocshmem/internal/checker/fact"
	"github.com/rocshmem-go/rocshmem/internal/checker/finding"
	"github.com/rocshmem-go/rocshmem/internal/checker/rocshmem"
	"github.com/rocshmem-go/rocshmem/internal/host/netif"
	"github.com/rocshmem-go/rocshmem/internal/host/topology"
	"github.com/rocshmem-go/rocshmem/internal/release"
	"github.com/rocshmem-go/rocshmem/internal/testing/sysfstest"
)

func TestFindings(t *testing.T) {
	addresses := []netif.Address{{Interface: "eth0", IP: netip.MustParseAddr("192.0.2.1")}}
	login := doctor.Host{
		Addresses: addresses, Memory: 16 << 30, LockLimit: 8 << 20, Device: doctor.Device{Platform: "cpu", Memory: 16 << 30},
		Backends: map[config.Backend]error{"gda": topology.ErrNoNIC, "ro": errors.New("no MPI")},
	}
	laptop := login
	laptop.GPUs = []topology.GPU{{Name: "Radeon", Memory: 512 << 20}}
	noDriver := login
	noDriver.Device = doctor.Device{Err: errors.New("no driver")}

	noCompiler := login
	noCompiler.Device = doctor.Device{Platform: "amd", Name: "MI300X", Unfit: errors.New("no hiprtc")}
	pastTheEnd, allHidden, slowCopies := laptop, login, login
	pastTheEnd.Filters = []topology.Filter{{Variable: "HIP_VISIBLE_DEVICES", Value: "0,4", Of: 2, Kept: 1, Ignored: "4"}}
	allHidden.Filters = []topology.Filter{{Variable: "ROCR_VISIBLE_DEVICES", Of: 8}, {Variable: "HIP_VISIBLE_DEVICES", Value: "0", Ignored: "0"}}
	slowCopies.Device.Platform = "amd"
	slowCopies.SlowCopies = []string{"HSA_ENABLE_SDMA=0"}

	tree := sysfstest.Node(t)
	node := doctor.Host{
		GPUs: topology.GPUs(tree.Root), Addresses: addresses, LockLimit: 300 << 30, Missing: missing(otherVendors...),
		Device: doctor.Device{Platform: "amd", Name: "AMD Instinct MI300X", Memory: 192 << 30},
	}
	var err error
	node.NICs, err = topology.NICs(tree.Root)
	require.NoError(t, err)
	limited, degraded := node, node
	limited.LockLimit = 64 << 10
	tight, ample := node, node
	tight.LockLimit, ample.LockLimit = 2<<30, 3<<30
	tree.Down("mlx5_2")
	degraded.NICs, err = topology.NICs(tree.Root)
	require.NoError(t, err)

	for _, c := range []struct {
		host                  doctor.Host
		settings              string
		cxx, ours, messageHas string
	}{
		{laptop, "", "", "", ""},
		{node, "BACKEND=gda HEAP_SIZE=192G HCA_LIST=^ib9 BOOTSTRAP_SOCKET_IFNAME=^ib", "", "", ""},
		{node, "HEAP_SIZE=200G", "error", "error", "200 GiB, more than the 192 GiB of the AMD Instinct MI300X"},
		{login, "HEAP_SIZE=200G", "warning", "error", "more than the 16 GiB of this host"},
		{node, "USE_IB_HCA=mlx5_8 BACKEND=gda", "error", "error", "matches no NIC; this host has mlx5_0, mlx5_1"},
		{node, "USE_IB_HCA=mlx5_8 BACKEND=ipc", "warning", "warning", "matches no NIC"},
		{node, "HCA_LIST=mlx5_0,mlx5_8", "warning", "warning", `"mlx5_8" in ROCSHMEM_HCA_LIST`},
		{node, "HCA_LIST=mlx5_8 USE_IB_HCA=mlx5_0", "", "", ""},
		{node, "GDA_PROVIDER=bnxt", "error", "error", "ROCSHMEM_GDA_PROVIDER"},
		{degraded, "", "warning", "warning", "port 1 of mlx5_2 is not active"},
		{degraded, "HCA_LIST=^mlx5_2", "", "", ""},
		{degraded, "USE_IB_HCA=mlx5_2", "error", "error", "no NIC with an active port"},
		{limited, "", "warning", "warning", "limit is 64 KiB"},
		{limited, "BACKEND=gda", "warning", "error", "ulimit -l"},
		{tight, "BACKEND=gda", "warning", "warning", "the locked-memory limit of 2 GiB runs out"},
		{ample, "BACKEND=gda", "", "warning", "34 queue pairs to each PE, and each pins 516 KiB, so the locked-memory limit of 3 GiB runs out in a job of over 117 PEs"},
		{tight, "BACKEND=gda MAX_NUM_CONTEXTS=1", "", "", ""},
		{tight, "BACKEND=gda MAX_NUM_CONTEXTS=1 GDA_PCIE_RELAXED_ORDERING=1", "", "error", "locks at least ~2.02 GiB, with the heap of 1 GiB"},
		{limited, "BACKEND=ro", "", "", ""},
		{login, "BOOTSTRAP_SOCKET_IFNAME=ib", "error", "error", "this host has eth0"},
		{login, "BOOTSTRAP_SOCKET_IFNAME==eth0,eth", "warning", "warning", `"eth" in`},
		{login, "BOOTSTRAP_SOCKET_FAMILY=AF_INET6", "error", "error", "AF_INET6"},
		{login, "BACKEND=ro", "", "error", "no MPI"},
		{login, "BACKEND=gda HEAP_SIZE=4M", "error", "error", "no RDMA device"},
		{noDriver, "HIP_PLATFORM=amd", "", "error", "no driver"},
		{noDriver, "", "warning", "error", "has a GPU that does not work: no driver"},
		{noCompiler, "", "", "error", "kernels cannot run on the MI300X: no hiprtc"},
		{pastTheEnd, "", "warning", "warning", `leaves 1 of 2 GPUs: ROCm stops reading at "4"`},
		{allHidden, "", "error", "warning", `ROCR_VISIBLE_DEVICES="" hides all 8`},
		{slowCopies, "", "", "warning", "HSA_ENABLE_SDMA=0 makes copies run as kernels"},
	} {
		var environ []string
		for pair := range strings.FieldsSeq(c.settings) {
			environ = append(environ, "ROCSHMEM_"+pair)
		}
		for target, want := range map[rocshmem.Target]string{rocshmem.CXX: c.cxx, rocshmem.Go: c.ours} {
			label := fmt.Sprintf("%q for %s", c.settings, target)
			got := ""
			for _, f := range c.host.Findings(factsOf(environ).Main(), rocshmem.Options{Target: target}) {
				got += string(f.Severity)
				assert.Equal(t, finding.Host, f.Code, label)
				assert.Contains(t, f.Message, c.messageHas, label)
			}
			assert.Equal(t, want, got, label)
		}
	}
}

func TestFindingsByRelease(t *testing.T) {
	nics, err := topology.NICs(sysfstest.Node(t).Root)
	require.NoError(t, err)
	node := doctor.Host{NICs: nics, LockLimit: 300 << 30, Missing: missing(otherVendors...), Addresses: []netif.Address{{Interface: "eth0", IP: netip.MustParseAddr("192.0.2.1")}}}
	for key, want := range map[string]finding.Severity{
		"7.2 USE_IB_HCA=5_1": "", "7.13 USE_IB_HCA=5_1": finding.Error, "7.2 USE_IB_HCA=bnxt": finding.Warning,
		"7.2 HCA_LIST=bnxt": "", "7.13 HCA_LIST=bnxt": finding.Error,
	} {
		name, pair, _ := strings.Cut(key, " ")
		r, err := release.Parse(name)
		require.NoError(t, err)
		var got finding.Severity
		for _, f := range node.Findings(factsOf([]string{"ROCSHMEM_" + pair}).Main(), rocshmem.Options{Choice: release.Name(r)}) {
			got += f.Severity
		}
		assert.Equal(t, want, got, key)
	}
}

func factsOf(pairs []string) *fact.Facts { return fact.FromEnviron(pairs, rocshmem.Catalog{}) }
