package release

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rocshmem-go/rocshmem/envvar"
)

// Overflow is the Meaning of a time-out that does not fit in microseconds.
const Overflow = "overflow"

// use returns what the library does with a parsed value.
func use(v envvar.Var, value, raw string) (meaning string, fatal bool) {
	switch strings.TrimPrefix(v.Name, "ROCSHMEM_") {
	case "DEBUG_LEVEL":
		return logFlags(value, raw), false
	case "BACKEND":
		return firstInside(lower(value), "gda", "ro", "ipc"), false
	case "GDA_PROVIDER":
		return strings.Replace(firstInside(lower(value), "bnxt", "ionic", "pensando", "mlx5"), "pensando", "ionic", 1), false
	case "GDA_ALLTOALLV_WG_ALGO":
		if value == "" || strings.Contains(value, "GET") {
			return firstInside(value, "GET"), false
		}
		return "COPY", false
	case "HEAP_ALLOCATOR_TYPE":
		return oneOf(v, value, value), value != "" && oneOf(v, value, "") == ""
	case "GDA_NET_MERGE_LEVEL":
		return oneOf(v, value, "SYS"), false
	case "GDA_NIC_POLICY":
		return oneOf(v, value, "ROUND_ROBIN"), false
	case "GDA_NET_FORCE_MERGE":
		return strings.Trim(value, " \t"), false
	case "HCA_LIST", "BOOTSTRAP_SOCKET_IFNAME":
		return withoutEmptyItems(value), false
	case "BOOTSTRAP_HOSTID":
		return value[:min(len(value), 1023)], false
	case "BOOTSTRAP_TIMEOUT":
		if n, _ := strconv.ParseInt(value, 10, 64); n > math.MaxInt64/1_000_000 || n < math.MinInt64/1_000_000 {
			return Overflow, false
		}
		return value, value == "0"
	case "SDMA_NUM_CHANNELS":
		n, _ := strconv.Atoi(value)
		return value, n < 1 || n > 8
	}
	return value, false
}

// firstInside returns the first of words that occurs anywhere in value.
func firstInside(value string, words ...string) string {
	for _, word := range words {
		if strings.Contains(value, word) {
			return word
		}
	}
	return ""
}

// oneOf matches the whole value, untrimmed, in any case.
func oneOf(v envvar.Var, value, otherwise string) string {
	if i := slices.IndexFunc(v.Choices, func(c string) bool { return lower(c) == lower(value) }); i >= 0 {
		return v.Choices[i]
	}
	return otherwise
}

// withoutEmptyItems keeps spaces, as the library does. A list of nothing but
// commas is not the empty list: it matches no name.
func withoutEmptyItems(list string) string {
	kept := strings.Join(strings.FieldsFunc(list, func(r rune) bool { return r == ',' }), ",")
	if kept == "" {
		return list
	}
	return kept
}
