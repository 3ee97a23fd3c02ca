package config

import "github.com/rocshmem-go/rocshmem/envvar"

// Backend selects how PEs reach each other.
type Backend string

// The values of Backend.
const (
	BackendAuto Backend = ""
	BackendIPC  Backend = "ipc"
	BackendRO   Backend = "ro"
	BackendGDA  Backend = "gda"
)

// Choices implements [envvar.Enum].
func (Backend) Choices() []string { return []string{"ipc", "ro", "gda", "|auto"} }

// UnmarshalText reads a choice in any case.
func (b *Backend) UnmarshalText(text []byte) error { return envvar.UnmarshalEnum(b, text) }

// MarshalText returns the value as it is.
func (b Backend) MarshalText() ([]byte, error) { return []byte(b), nil }

// SocketFamily is an IP version.
type SocketFamily string

// The values of SocketFamily.
const (
	SocketFamilyAny  SocketFamily = "AF_UNSPEC"
	SocketFamilyIPv4 SocketFamily = "AF_INET"
	SocketFamilyIPv6 SocketFamily = "AF_INET6"
)

// Choices implements [envvar.Enum].
func (SocketFamily) Choices() []string {
	return []string{"AF_UNSPEC|UNSPEC", "AF_INET|INET", "AF_INET6|INET6"}
}

// UnmarshalText reads a choice in any case.
func (s *SocketFamily) UnmarshalText(text []byte) error { return envvar.UnmarshalEnum(s, text) }

// MarshalText returns the value as it is.
func (s SocketFamily) MarshalText() ([]byte, error) { return []byte(s), nil }

// Provider is a NIC vendor: "bnxt", "ionic", "mlx5", or empty for any.
type Provider string

// Choices implements [envvar.Enum].
func (Provider) Choices() []string {
	return []string{"bnxt|bnxt_re", "ionic|pensando", "mlx5", "|auto"}
}

// UnmarshalText reads a choice in any case.
func (p *Provider) UnmarshalText(text []byte) error { return envvar.UnmarshalEnum(p, text) }

// MarshalText returns the value as it is.
func (p Provider) MarshalText() ([]byte, error) { return []byte(p), nil }

// Platform is where kernels run: "amd", "nvidia", "cpu", or empty for the first
// of these that works.
type Platform string

// Choices implements [envvar.Enum].
func (Platform) Choices() []string { return []string{"amd", "nvidia", "cpu", "|auto"} }

// UnmarshalText reads a choice in any case.
func (p *Platform) UnmarshalText(text []byte) error { return envvar.UnmarshalEnum(p, text) }

// MarshalText returns the value as it is.
func (p Platform) MarshalText() ([]byte, error) { return []byte(p), nil }

// HeapAllocator is a kind of GPU memory, or empty for the library's choice.
type HeapAllocator string

// Choices implements [envvar.Enum].
func (HeapAllocator) Choices() []string {
	return []string{"uncached", "finegrained", "coarsegrained", "vmm_posix", "vmm_fabric", ""}
}

// UnmarshalText reads a choice in any case.
func (h *HeapAllocator) UnmarshalText(text []byte) error { return envvar.UnmarshalEnum(h, text) }

// MarshalText returns the value as it is.
func (h HeapAllocator) MarshalText() ([]byte, error) { return []byte(h), nil }

// AlltoallvAlgo is "GET", "COPY", or empty, which acts as GET.
type AlltoallvAlgo string

// Choices implements [envvar.Enum].
func (AlltoallvAlgo) Choices() []string { return []string{"GET", "COPY", ""} }

// UnmarshalText reads a choice in any case.
func (a *AlltoallvAlgo) UnmarshalText(text []byte) error { return envvar.UnmarshalEnum(a, text) }

// MarshalText returns the value as it is.
func (a AlltoallvAlgo) MarshalText() ([]byte, error) { return []byte(a), nil }

// MergeLevel is a PCIe distance: "PIX", "PXB", "PHB" or "SYS", nearest first.
type MergeLevel string

// Choices implements [envvar.Enum].
func (MergeLevel) Choices() []string { return []string{"PIX", "PXB", "PHB", "SYS"} }

// UnmarshalText reads a choice in any case.
func (m *MergeLevel) UnmarshalText(text []byte) error { return envvar.UnmarshalEnum(m, text) }

// MarshalText returns the value as it is.
func (m MergeLevel) MarshalText() ([]byte, error) { return []byte(m), nil }

// NICPolicy is "ROUND_ROBIN" or "PER_CONTEXT".
type NICPolicy string

// Choices implements [envvar.Enum].
func (NICPolicy) Choices() []string { return []string{"ROUND_ROBIN", "PER_CONTEXT"} }

// UnmarshalText reads a choice in any case.
func (n *NICPolicy) UnmarshalText(text []byte) error { return envvar.UnmarshalEnum(n, text) }

// MarshalText returns the value as it is.
func (n NICPolicy) MarshalText() ([]byte, error) { return []byte(n), nil }
