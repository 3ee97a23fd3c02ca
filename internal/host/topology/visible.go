package topology

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Filter is what one variable such as HIP_VISIBLE_DEVICES did to the list of GPUs.
type Filter struct {
	Variable, Value string
	Of, Kept        int
	Ignored         string // the end of Value, from the first entry that names no GPU
}

// Visible returns the GPUs that HIP shows to a process, in its order. Those given
// must be in the order of [ComputeGPUs]. ROCR_VISIBLE_DEVICES picks first, and
// HIP_VISIBLE_DEVICES, or else CUDA_VISIBLE_DEVICES, picks among what is left.
func Visible(gpus []GPU, lookup func(string) (string, bool)) ([]GPU, []Filter) {
	var filters []Filter
	apply := func(variable, value string, byROCr bool) {
		kept, ignored := pick(gpus, value, byROCr)
		filters = append(filters, Filter{variable, value, len(gpus), len(kept), ignored})
		gpus = kept
	}
	if value, set := lookup("ROCR_VISIBLE_DEVICES"); set {
		apply("ROCR_VISIBLE_DEVICES", value, true)
	}
	for _, variable := range []string{"HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"} {
		if value, _ := lookup(variable); value != "" {
			apply(variable, value, false)
			break
		}
	}
	return gpus, filters
}

// pick reads a list of indexes and UUIDs. ROCr allows spaces and any case, and stops
// at a repeated entry, where HIP skips it.
func pick(gpus []GPU, list string, byROCr bool) (kept []GPU, ignored string) {
	seen := map[int]bool{}
	for list != "" {
		entry, rest, _ := strings.Cut(list, ",")
		if byROCr {
			entry = strings.Replace(strings.ToLower(strings.TrimSpace(entry)), "gpu-", "GPU-", 1)
		}
		i, err := strconv.Atoi(entry)
		if err != nil || !byROCr && entry != strconv.Itoa(i) {
			i = slices.IndexFunc(gpus, func(g GPU) bool {
				return len(entry) > len("GPU-") && g.UniqueID != 0 && strings.HasPrefix(fmt.Sprintf("GPU-%016x", g.UniqueID), entry)
			})
		}
		if i < 0 || i >= len(gpus) || byROCr && seen[i] {
			break
		}
		if !seen[i] {
			kept = append(kept, gpus[i])
		}
		seen[i], list = true, rest
	}
	return kept, list
}
