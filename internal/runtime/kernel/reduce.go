//go:build linux

package kernel

import (
	_ "embed"
	"fmt"
)

//go:embed reduce.hip
var reduce string

// ReduceName stands for the source of [Reduce] in errors.
const ReduceName = "reduce.hip"

// Reduce returns the code of the kernel "reduce_share" for a C type, and an
// operator of operators.hpp.
func Reduce(typ, operator string) string {
	return fmt.Sprintf("typedef %s T;\ntypedef %s Op;\n#line 1\n%s", typ, operator, reduce)
}
