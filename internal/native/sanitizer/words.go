//go:build linux

package sanitizer

import (
	"fmt"
	"strings"
)

// These tables are the one source of the library's enums, and of the words for them.

type kind uint32

// The kinds that Go itself reports.
const (
	plainLoad kind = iota
	plainStore
	collectiveSource
	collectiveDest
)

// kinds has, for each kind of access, what it is called and what it does to the memory.
var kinds = []struct{ name, noun, verb string }{
	plainLoad:        {"Load", "load", "reads it"},
	plainStore:       {"Store", "store", "writes it"},
	collectiveSource: {"CollectiveSource", "collective", "reads it"},
	collectiveDest:   {"CollectiveDest", "collective", "writes it"},
	{"AtomicLoad", "atomic or volatile load", "reads it"},
	{"AtomicStore", "atomic or volatile store", "writes it"},
	{"PutSource", "put", "reads it"},
	{"DeferredPutSource", "put_nbi", "reads it"},
	{"PutDest", "put", "writes it"},
	{"GetSource", "get", "reads it"},
	{"GetDest", "get", "writes it"},
	{"DeferredGetSource", "get_nbi", "reads it"},
	{"DeferredGetDest", "get_nbi", "writes it"},
	{"Fetch", "atomic", "reads it"},
	{"Update", "atomic", "writes it"},
	{"PostedUpdate", "atomic", "writes it"},
	{"Signal", "signal", "writes it"},
	{"Free", "Free", "frees it"},
	{"Wait", "wait", "reads it"},
	{"Barrier", "barrier", ""},
	{"Sync", "sync", ""},
	{"Collective", "collective", ""},
}

type problem uint32

const (
	race problem = iota
	outOfBounds
	useAfterFree
	unwritten
	exhausted
	partOfBlock
	partOfWave
	crowded
)

var problems = []string{
	race: "Race", outOfBounds: "OutOfBounds", useAfterFree: "UseAfterFree", unwritten: "Unwritten", exhausted: "Exhausted",
	partOfBlock: "PartOfBlock", partOfWave: "PartOfWave", crowded: "Crowded",
}

// missing says what a race lacks. $A and $B are its accesses, and $V is what came between them.
var missing = []struct{ name, text string }{
	{"WaveSync", "no __syncthreads or __syncwarp between $A and $B"},
	{"BlockSync", "no __syncthreads between $A and $B"},
	{"BlockSyncBeforeCall", "no __syncthreads between $A and $B: rocSHMEM's _wg calls do not start with one"},
	{"BlockSyncAfterCall", "no __syncthreads after $A: rocSHMEM's _nbi_wg calls do not end with one, " +
		"and a fence or a quiet does not wait for other wavefronts"},
	{"BlockSyncBeforeFlag", "no __syncthreads between $A and $V, which another thread sets"},
	{"LaterFlag", "$V can come before $A: set a flag after it, and after a __syncthreads if another thread sets that"},
	{"BlockSyncAfterWait", "no __syncthreads before $B: only another thread of its block has waited for $A"},
	{"GridSync", "nothing orders $A and $B, which are in different blocks: " +
		"use atomics, a flag after a __threadfence, or two launches"},
	{"StreamSync", "nothing orders $A and $B, which are on different streams"},
	{"HostSync", "no Synchronize between $A and $B"},
	{"HostBarrier", "no Barrier between $A and $B; a kernel needs a Synchronize before it"},
	{"SyncOfPEs", "no barrier, and no signal from one PE to the other, between $A and $B"},
	{"SyncOfPEsPastWait", "nothing orders $A and $B: another thread of the block waits, but no __syncthreads holds this one back"},
	{"BlockFence", "no __threadfence_block, and no release, between $A and $V"},
	{"DeviceFence", "no __threadfence, and no release at the scope of the device, between $A and $V"},
	{"SystemFence", "no __threadfence_system, and no release at the scope of the system, between $A and $V"},
	{"Fence", "no fence between $A and $B"},
	{"FenceBeforeFlag", "no fence between $A and $V"},
	{"Quiet", "no quiet between $A and $B"},
	{"ContextQuiet", "no quiet of its own context between $A and $B"},
	{"ContextQuietBeforeFlag", "no quiet of its own context between $A and $V"},
	{"QuietBeforeFlag", "no quiet between $A and $V: a fence orders only puts and atomics, of one context and to one PE"},
	{"QuietBeforeSync", "no quiet between $A and $V, which unlike a barrier does not complete it"},
	{"OwnSignal", "the wait before $B can be ended by another put's signal: a signal tells only of its own data, " +
		"so put a fence after $A, or give each put a signal of its own"},
	{"WholePut", "the wait before $B saw one word of $A, whose other words may come later: " +
		"wait for each word, or use a put with a signal"},
	{"SameType", "$A and $B are on different types, and so are not atomic with each other"},
}

func enums() string {
	enum := func(name string, count int, nameOf func(int) string) string {
		names := make([]string, count)
		for i := range names {
			names[i] = "k" + nameOf(i)
		}
		return fmt.Sprintf("enum %s : uint32_t { %s };\n", name, strings.Join(names, ", "))
	}
	return enum("Kind", len(kinds), func(i int) string { return kinds[i].name }) +
		enum("Problem", len(problems), func(i int) string { return problems[i] }) +
		enum("Missing", len(missing), func(i int) string { return missing[i].name })
}
