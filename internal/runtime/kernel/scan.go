//go:build linux

package kernel

import (
	_ "embed"
	"fmt"
)

//go:embed scan.hip
var scan string

// The shape of the scan's tiles: each thread has scanRows packs of 16 bytes.
const (
	ScanThreads   = 256
	scanRows      = 12
	ScanTileBytes = ScanThreads * scanRows * 16
)

// ScanName stands for the operator's source in errors.
const ScanName = "combine"

// Scan returns the code of the kernel "scan" for a C type, around the definition of
// combine, whose lines keep their numbers.
func Scan(typ, combine string) string {
	return fmt.Sprintf("typedef %s T;\n#line 1\n%s\n#define SCAN_THREADS %d\n#define SCAN_ROWS %d\n#line 1 \"scan.hip\"\n%s",
		typ, combine, ScanThreads, scanRows, scan)
}
