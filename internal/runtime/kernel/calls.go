//go:build linux

package kernel

import (
	"fmt"
	"strings"
)

// The collective calls and their operators, by the numbers that a barrier's
// message has for them.
var (
	calls     = []string{"barrier", "broadcast", "reduce", "reduce_scatter", "alltoall", "alltoallv", "fcollect"}
	operators = []string{"none", "sum", "prod", "min", "max", "and", "or", "xor"}
)

// enum declares names for kernels, in upper case and after a prefix.
func enum(prefix string, names []string) string {
	return "enum { " + prefix + strings.ToUpper(strings.Join(names, ", "+prefix)) + " };\n"
}

// describeCall words an rs::Signature of barrier.hpp.
func describeCall(signature, root uint64) string {
	kind, op, bits, family, count := int(signature&15), int(signature>>4&15), 8*(signature>>8&31), signature>>13&3, signature>>16
	if kind >= len(calls) || op >= len(operators) {
		return "an unknown call"
	}
	name := calls[kind]
	if op != 0 {
		name = operators[op] + "_" + name
	}
	typ := fmt.Sprint([...]string{"uint", "int", "float", "bfloat"}[family], bits)
	switch name {
	case "barrier":
		return name
	case "alltoallv":
		return name + " of " + typ
	case "broadcast":
		return fmt.Sprintf("%s of %d %s from root %d", name, count, typ, root)
	}
	return fmt.Sprintf("%s of %d %s", name, count, typ)
}
