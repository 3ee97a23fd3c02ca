//go:build linux

package kernel

import (
	_ "embed"
	"fmt"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

//go:embed scan.hip
var scan string

// The shape of the scan's tiles: each thread has so many rows, or packs of 16 bytes.
const (
	ScanThreads   = 256
	scanRows      = 11
	scanSmallRows = 5
	shortScan     = 8 << 20 // bytes
)

// ScanShape returns the kernel that scans so many bytes on a platform, and how many blocks it needs.
func ScanShape(platform string, bytes uint64) (name string, blocks int) {
	name, tile := "small_scan", uint64(ScanThreads*scanSmallRows*16)
	if platform == "nvidia" && bytes > shortScan {
		name, tile = "scan", ScanThreads*scanRows*16
	}
	return name, int(max(1, (bytes+tile-1)/tile))
}

// ScanStateBytes returns the size of the states for scans of up to so many bytes.
func ScanStateBytes(bytes uint64) uint64 {
	tiles := bytes/(ScanThreads*scanSmallRows*16) + 1
	return 16 * (1 + tiles + tiles/32 + 2) // the ticket, the tiles and their groups
}

// ScanJob is struct Scan of scan.hip, the kernels' one argument.
type ScanJob[T any] struct {
	Dst, Src               hip.Pointer
	N                      uint64
	Carried, Total, States hip.Pointer
	Count, Launch          uint32
	Identity, First        T
}

// KernelArg spares a short scan the reflection of [hip.Module.Launch].
func (j ScanJob[T]) KernelArg() []byte { return region.Bytes([]ScanJob[T]{j}) }

// ScanName stands for the operator's source in errors.
const ScanName = "combine"

// Scan returns the code of the scan's kernels for a C type, around the definition of
// combine, whose lines keep their numbers.
func Scan(typ, combine string) string {
	return fmt.Sprintf("typedef %s T;\n#line 1\n%s\n#define SCAN_THREADS %d\n#define SCAN_ROWS %d\n#define SCAN_SMALL_ROWS %d\n#line 1 \"scan.hip\"\n%s",
		typ, combine, ScanThreads, scanRows, scanSmallRows, scan)
}
