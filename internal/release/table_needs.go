package release

import (
	"math/bits"
	"slices"
)

// Need is a shared object that the library loads while it runs.
type Need struct {
	// For is "gda", "mpi", or the provider of a NIC.
	For string
	// Files are tried in turn, and the first that loads is enough.
	Files []string
	// From says what installs it.
	From string
	in   string
}

// needs has the older releases of each object last. An unnumbered name comes only with the
// files for development. Where it is not known which name a release tries, it has both.
var needs = []Need{
	{For: "gda", Files: []string{"libibverbs.so.1", "libibverbs.so"}, From: "rdma-core", in: "10.1+"},
	{For: "gda", Files: []string{"libibverbs.so", "/usr/lib/x86_64-linux-gnu/libibverbs.so"}, From: "libibverbs-dev or rdma-core-devel", in: "7.2-10.0"},
	{For: "gda", Files: []string{"libnuma.so.1", "libnuma.so"}, From: "libnuma1 or numactl-libs", in: "7.2-7.12 10.1+"},
	{For: "gda", Files: []string{"libnuma.so"}, From: "libnuma-dev or numactl-devel", in: "7.13-10.0"},
	{For: "bnxt", Files: []string{"libbnxt_re.so", "/usr/local/lib/libbnxt_re.so"}, From: "Broadcom's RoCE library", in: "7.2+"},
	{For: "ionic", Files: []string{"libionic.so.1", "libionic.so", "/usr/local/lib/libionic.so"}, From: "AMD's ionic library", in: "10.1+"},
	{For: "ionic", Files: []string{"libionic.so", "/usr/local/lib/libionic.so"}, From: "AMD's ionic library, with its files for development", in: "7.2-10.0"},
	{For: "mlx5", Files: []string{"libmlx5.so.1", "libmlx5.so"}, From: "rdma-core", in: "10.1+"},
	{For: "mlx5", Files: []string{"libmlx5.so"}, From: "libibverbs-dev or rdma-core-devel", in: "7.2-10.0"},
	{For: "mpi", Files: []string{"libmpi.so"}, From: "Open MPI, with its lib folder in LD_LIBRARY_PATH", in: "7.1.1+"},
}

// Needs returns what r loads, or with None, what any release does.
func (r Release) Needs() []Need {
	return slices.DeleteFunc(slices.Clone(needs), func(n Need) bool { return r != None && !n.In().Has(r) })
}

// In returns the releases that load it.
func (n Need) In() Set { return parseSet(n.in) }

// Providers returns the vendors of NICs whose libraries r tries if none is named. It takes the
// first that loads, whatever the NIC, and chooses its NIC without regard to the provider.
func (r Release) Providers() []string {
	if !parseSet("7.2+").Has(r) {
		return nil
	}
	return []string{"bnxt", "ionic", "mlx5"}
}

// What each release with [Release.Providers] asks of a Broadcom NIC.
const (
	BroadcomPart     = "0x1760" // BCM57608
	BroadcomFirmware = "233.2.104.0"
)

// DMABufOptions are the lines that the library looks for in the kernel's configuration.
var DMABufOptions = []string{"CONFIG_DMABUF_MOVE_NOTIFY=y", "CONFIG_PCI_P2PDMA=y"}

// PairsPerPeer returns how many queue pairs gda makes to each PE at the start, given
// those of the default context, those of each other context, and the number of those.
func PairsPerPeer(ofDefault, ofEach, contexts uint64) uint64 { return ofDefault + ofEach*contexts }

// PinnedByPair returns the bytes of host memory that a queue pair pins, or 0 if that is not known.
func (r Release) PinnedByPair(provider string, sendQueue uint32) uint64 {
	const entryBytes, pageBytes, fewestEntries = 64, 4096, 32
	if provider != "mlx5" || !parseSet("7.13+").Has(r) {
		return 0
	}
	return entryBytes<<bits.Len32(max(sendQueue, fewestEntries)-1) + pageBytes
}

// GIDIndex is the variable by which a fork chooses an entry of a port's GID table.
const GIDIndex = "ROCSHMEM_IB_GID_INDEX"
