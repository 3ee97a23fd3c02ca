//go:build linux

package kernel

import (
	"fmt"
	"strings"
)

// The collective calls and their operators, by the numbers that a barrier's
// message has for them. With "end", rocshmem-run says that a PE's only kernel is over.
var (
	calls     = []string{"barrier", "broadcast", "reduce", "reduce_scatter", "alltoall", "alltoallv", "fcollect", "end"}
	operators = []string{"none", "sum", "prod", "min", "max", "and", "or", "xor"}
)

// enum declares names for kernels, in upper case and after a prefix.
func enum(prefix string, names []string) string {
	return "enum { " + prefix + strings.ToUpper(strings.Join(names, ", "+prefix)) + " };\n"
}

// callName names an rs::Signature of barrier.hpp.
func callName(signature uint64) string {
	kind, op := int(signature&15), int(signature>>4&15)
	if kind >= len(calls) || op >= len(operators) {
		return "an unknown call"
	}
	if op != 0 {
		return operators[op] + "_" + calls[kind]
	}
	return calls[kind]
}

// describeCall adds the arguments.
func describeCall(signature, root uint64) string {
	name, bits, family, count := callName(signature), 8*(signature>>8&31), signature>>13&3, signature>>16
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
