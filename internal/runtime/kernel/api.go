//go:build linux

package kernel

import "slices"

// This file is the device API: rocSHMEM's names and signatures, and what each calls.

// A family is a set of functions. Each {axis} in its name is replaced by each of that
// axis's choices in turn, and a choice gives the $words of the rest their meaning.
//
// A body is one expression. It has line, the caller's line, and with {ctx} the rs::Call c.
type family struct {
	result, name, parameters, body string
	// ours marks an overload that today's rocSHMEM lacks. It can be called, but it is not among
	// the functions that a reference to the name finds.
	ours bool
}

// A choice is a piece of a name, and pairs of a $word and its meaning.
type choice struct {
	piece string
	words []string
}

// typed is the choice of a type. $W is a type of the same size that can be volatile.
func typed(name, cType string) choice { return choice{name, []string{"$T", cType, "$W", cType}} }

var (
	words32 = []choice{typed("int", "int"), typed("uint", "unsigned"), typed("int32", "int32_t"), typed("uint32", "uint32_t")}
	words64 = []choice{
		typed("long", "long"), typed("ulong", "unsigned long"), typed("longlong", "long long"), typed("ulonglong", "unsigned long long"),
		typed("int64", "int64_t"), typed("uint64", "uint64_t"), typed("size", "size_t"), typed("ptrdiff", "ptrdiff_t"),
	}
	narrow = []choice{
		typed("char", "char"), typed("schar", "signed char"), typed("uchar", "unsigned char"), typed("short", "short"), typed("ushort", "unsigned short"),
	}
	reals  = []choice{typed("float", "float"), typed("double", "double")}
	halves = []choice{{"half", []string{"$T", "__half", "$W", "uint16_t"}}, {"bfloat16", []string{"$T", "__hip_bfloat16", "$W", "uint16_t"}}}

	thread, wave, group = scope("", "Thread"), scope("_wave", "Wave"), scope("_wg", "Group")
)

// scope is the choice of who makes a call together. Of a collective that moves data,
// only the wavefront's form has a result, $R.
func scope(suffix, name string) choice {
	result := "void"
	if name == "Wave" {
		result = "int"
	}
	return choice{suffix, []string{"$S", "rs::" + name, "$R", result}}
}

func each(word string, piecesAndMeanings ...string) (choices []choice) {
	for pair := range slices.Chunk(piecesAndMeanings, 2) {
		choices = append(choices, choice{pair[0], []string{word, pair[1]}})
	}
	return choices
}

var axes = map[string][]choice{
	"{ctx}":         each("$CTX", "", "ROCSHMEM_CTX_DEFAULT", "ctx_", "ctx"),
	"{scope}":       {thread, wave, group},
	"{together}":    {wave, group},
	"{nbi}":         each("$LATER", "", "false", "_nbi", "true"),
	"{vector}":      {{"", []string{"$VAL", "$T val", "$WANTED", "val, nullptr"}}, {"_vector", []string{"$VAL", "$T *vals", "$WANTED", "0, vals"}}},
	"{atomic int}":  slices.Concat(words32, words64),
	"{atomic}":      slices.Concat(words32, words64, reals),
	"{integer}":     slices.Concat(words32, words64, narrow),
	"{number}":      slices.Concat(words32, words64, narrow, reals),
	"{type}":        slices.Concat(words32, words64, narrow, reals, halves),
	"{update}":      each("$OP", "add", "rs::ADD", "and", "rs::AND", "or", "rs::OR", "xor", "rs::XOR"),
	"{arithmetic}":  each("$OP", "sum", "rs::Sum", "prod", "rs::Prod", "min", "rs::Min", "max", "rs::Max"),
	"{bitwise}":     each("$OP", "and", "rs::And", "or", "rs::Or", "xor", "rs::Xor"),
	"{reduce}":      each("$F", "reduce", "reduce", "reduce_scatter", "reduce_scatter"),
	"{exchange}":    each("$F", "alltoall", "alltoall", "fcollect", "fcollect"),
	"{barrier}":     each("$COMPLETES", "barrier", "true", "sync", "false"),
	"{signal}":      each("$OP", "add", "rs::ADD", "set", "rs::SWAP"),
	"{set lds}":     {{piece: "set_lds_stage"}, {piece: "set_tdm_lds"}},
	"{query lds}":   {{piece: "query_lds_stage_bytes"}, {piece: "query_tdm_lds_bytes"}},
	"{init or end}": {{piece: "init"}, {piece: "finalize"}},
}

const (
	transfer    = "$T *dest, const $T *source, size_t nelems, "
	transferMem = "void *dest, const void *source, size_t nelems, "
	signalled   = "uint64_t *sig_addr, uint64_t signal, int sig_op, int pe"
	many        = "$T *ivars, size_t nelems, "
	condition   = "const int *status, int cmp, $VAL"
	manyWords   = "rs::Words<$T>{ivars, nelems, status, cmp, $WANTED}"
	teamData    = "rocshmem_team_t team, $T *dest, const $T *source, "
	teamMem     = "rocshmem_team_t team, void *dest, const void *source, "
	asChars     = "(char *)dest, (const char *)source"
)

// families have rocshmem_ before their names.
var families = []family{
	// Starting, and facts.
	{result: "void", name: "wg_{init or end}", body: "0"},
	{result: "void", name: "wg_init_thread", parameters: "int requested, int *provided", body: "*provided = 4"}, // THREAD_MULTIPLE
	{result: "void", name: "query_thread", parameters: "int *provided", body: "*provided = 4"},
	{result: "void", name: "{set lds}", parameters: "void *lds, size_t lds_bytes", body: "0"},
	{result: "size_t", name: "{query lds}", body: "0"},
	{result: "int", name: "{ctx}my_pe", body: "(rs::state().pe - c.ctx.start) / c.ctx.stride"},
	{result: "int", name: "{ctx}n_pes", body: "c.ctx.size ? c.ctx.size : rs::state().size"},
	{result: "int", name: "team_my_pe", parameters: "rocshmem_team_t team", body: "rs::member(team, rs::state().pe)"},
	{result: "int", name: "team_n_pes", parameters: "rocshmem_team_t team", body: "team.size ? team.size : -1"},
	{
		result: "int", name: "team_translate_pe", parameters: "rocshmem_team_t team, int src_pe, rocshmem_team_t dest_team",
		body: "src_pe >= 0 && src_pe < team.size ? rs::member(rs::resolved(dest_team), team.start + src_pe * team.stride) : -1",
	},
	{result: "void *", name: "ptr", parameters: "const void *dest, int pe", body: "rs::pointer(rs::world(line), dest, pe)"},
	{result: "int", name: "max_num_teams", body: "rs::state().max_teams"},

	// Contexts.
	{result: "int", name: "wg_ctx_create", parameters: "int64_t options, rocshmem_ctx_t *ctx", body: "rs::create_context(rs::world_team(), ctx)"},
	{result: "int", name: "wg_ctx_create", parameters: "rocshmem_ctx_t *ctx", body: "rs::create_context(rs::world_team(), ctx)", ours: true},
	{result: "int", name: "wg_team_create_ctx", parameters: "rocshmem_team_t team, long options, rocshmem_ctx_t *ctx", body: "rs::create_context(team, ctx)"},
	{result: "void", name: "wg_ctx_destroy", parameters: "rocshmem_ctx_t *ctx", body: "rs::destroy_context(ctx, line)"},

	// Order. A fence or a quiet for some PEs is one for all.
	{result: "void", name: "{ctx}fence", body: "rs::record<rs::LOG_FENCE>(line), rs::order(c), RS_SANITIZED(rs::san::order(c, false))"},
	{
		result: "void", name: "{ctx}fence", parameters: "int pe",
		body: "rs::check_pes(c, &pe, 1), rs::record<rs::LOG_FENCE>(line), rs::order(c), RS_SANITIZED(rs::san::order(c, false, &pe, 1))",
	},
	{result: "void", name: "{ctx}quiet", body: "rs::record<rs::LOG_QUIET>(line), rs::quiet(c), RS_SANITIZED(rs::san::order(c, true))"},
	{
		result: "void", name: "{ctx}pe_quiet", parameters: "const int *target_pes, size_t npes",
		body: "rs::check_pes(c, target_pes, npes), rs::record<rs::LOG_QUIET>(line), rs::quiet(c), RS_SANITIZED(rs::san::order(c, true, target_pes, npes))",
	},
	{result: "void", name: "{ctx}threadfence_system", body: "__threadfence_system(), RS_SANITIZED(rs::san::fence_system())"},

	// Transfers.
	{result: "void", name: "{ctx}putmem{nbi}{scope}", parameters: transferMem + "int pe", body: "rs::put<$S>(c, dest, source, nelems, pe, $LATER)"},
	{result: "void", name: "{ctx}getmem{nbi}{scope}", parameters: transferMem + "int pe", body: "rs::get<$S>(c, dest, source, nelems, pe, $LATER)"},
	{result: "void", name: "{ctx}{type}_put{nbi}{scope}", parameters: transfer + "int pe", body: "rs::put<$S>(c, dest, source, rs::bytes_of<$T>(nelems), pe, $LATER)"},
	{result: "void", name: "{ctx}{type}_get{nbi}{scope}", parameters: transfer + "int pe", body: "rs::get<$S>(c, dest, source, rs::bytes_of<$T>(nelems), pe, $LATER)"},
	{result: "void", name: "{ctx}{type}_p", parameters: "$T *dest, $T value, int pe", body: "rs::put_one(c, ($W *)dest, rs::bits<$W>(value), pe)"},
	{result: "$T", name: "{ctx}{type}_g", parameters: "const $T *source, int pe", body: "rs::bits<$T>(rs::get_one(c, (const $W *)source, pe))"},

	// Signals.
	{
		result: "void", name: "{ctx}putmem_signal{nbi}{scope}", parameters: transferMem + signalled,
		body: "rs::put_signal<$S, $LATER>(c, dest, source, nelems, sig_addr, signal, sig_op, pe)",
	},
	{
		result: "void", name: "{ctx}{type}_put_signal{nbi}{scope}", parameters: transfer + signalled,
		body: "rs::put_signal<$S, $LATER>(c, dest, source, rs::bytes_of<$T>(nelems), sig_addr, signal, sig_op, pe)",
	},
	{result: "void", name: "{ctx}signal_{signal}", parameters: "uint64_t *sig_addr, uint64_t signal, int pe", body: "rs::post<$OP, rs::LOG_SIGNAL>(c, sig_addr, pe, signal)"},
	{result: "uint64_t", name: "signal_fetch{scope}", parameters: "const uint64_t *sig_addr", body: "rs::fetch_signal($S(), sig_addr)"},
	{result: "uint64_t", name: "signal_wait_until", parameters: "uint64_t *sig_addr, int cmp, uint64_t cmp_value", body: "rs::wait_until(line, sig_addr, cmp, cmp_value)"},

	// Atomics.
	{result: "$T", name: "{ctx}{atomic}_atomic_fetch", parameters: "$T *source, int pe", body: "rs::atomic<rs::FETCH>(c, source, pe)"},
	{result: "$T", name: "{ctx}{atomic}_atomic_swap", parameters: "$T *dest, $T value, int pe", body: "rs::atomic<rs::SWAP>(c, dest, pe, value)"},
	{result: "void", name: "{ctx}{atomic}_atomic_set", parameters: "$T *dest, $T value, int pe", body: "rs::post<rs::SWAP>(c, dest, pe, value)"},
	{result: "$T", name: "{ctx}{atomic int}_atomic_fetch_{update}", parameters: "$T *dest, $T value, int pe", body: "rs::atomic<$OP>(c, dest, pe, value)"},
	{result: "void", name: "{ctx}{atomic int}_atomic_{update}", parameters: "$T *dest, $T value, int pe", body: "rs::post<$OP>(c, dest, pe, value)"},
	{result: "$T", name: "{ctx}{atomic int}_atomic_fetch_inc", parameters: "$T *dest, int pe", body: "rs::atomic<rs::ADD>(c, dest, pe, ($T)1)"},
	{result: "void", name: "{ctx}{atomic int}_atomic_inc", parameters: "$T *dest, int pe", body: "rs::post<rs::ADD>(c, dest, pe, ($T)1)"},
	{
		result: "$T", name: "{ctx}{atomic int}_atomic_compare_swap", parameters: "$T *dest, $T cond, $T value, int pe",
		body: "rs::atomic<rs::COMPARE_SWAP>(c, dest, pe, value, cond)",
	},

	// Waits.
	{result: "void", name: "{number}_wait_until", parameters: "$T *ivars, int cmp, $T val", body: "rs::wait_until(line, ivars, cmp, val)"},
	{result: "int", name: "{number}_test", parameters: "$T *ivars, int cmp, $T val", body: "rs::test(ivars, cmp, val)"},
	{result: "void", name: "{number}_wait_until_all{vector}", parameters: many + condition, body: "rs::wait_for_all(line, " + manyWords + ")"},
	{result: "size_t", name: "{number}_wait_until_any{vector}", parameters: many + condition, body: "rs::wait_for_any(line, " + manyWords + ")"},
	{
		result: "size_t", name: "{number}_wait_until_some{vector}", parameters: many + "size_t *indices, " + condition,
		body: "rs::wait_for_some(line, " + manyWords + ", indices, nelems)",
	},

	// Collectives.
	{result: "void", name: "{ctx}{barrier}_all{scope}", body: "rs::synchronize<$S, $COMPLETES>(c, rs::world_team())"},
	{result: "void", name: "ctx_{barrier}{scope}", parameters: "rocshmem_ctx_t ctx, rocshmem_team_t team", body: "rs::synchronize<$S, $COMPLETES>(rs::Call{ctx, line}, team)"},
	{result: "void", name: "{barrier}{scope}", body: "rs::synchronize<$S, $COMPLETES>(rs::world(line), rs::world_team())"},
	{result: "void", name: "{barrier}{scope}", parameters: "rocshmem_team_t team", body: "rs::synchronize<$S, $COMPLETES>(rs::world(line), team)", ours: true},
	{result: "void", name: "grid_barrier", body: "rs::grid_barrier(line)"},
	{result: "$R", name: "{ctx}{type}_broadcast{together}", parameters: teamData + "int nelems, int pe_root", body: "rs::broadcast<$S>(c, team, dest, source, nelems, pe_root), 0"},
	{result: "$R", name: "{ctx}broadcastmem{together}", parameters: teamMem + "int nelems, int pe_root", body: "rs::broadcast<$S>(c, team, " + asChars + ", nelems, pe_root), 0"},
	{result: "$R", name: "{ctx}{type}_{exchange}{together}", parameters: teamData + "int nelems", body: "rs::$F<$S>(c, team, dest, source, nelems), 0"},
	{result: "$R", name: "{ctx}{exchange}mem{together}", parameters: teamMem + "int nelems", body: "rs::$F<$S>(c, team, " + asChars + ", nelems), 0"},
	{
		result: "void", name: "{ctx}{type}_alltoallv_wg",
		parameters: "rocshmem_team_t team, $T *dest, const size_t dest_nelems[], const size_t dest_displs[], $T *source, const size_t source_nelems[], const size_t source_displs[]",
		body:       "rs::alltoallv<rs::Group>(c, team, dest, dest_nelems, dest_displs, (const $T *)source, source_nelems, source_displs)",
	},
	{result: "int", name: "{ctx}{type}_{arithmetic}_{reduce}{together}", parameters: teamData + "int nreduce", body: "rs::$F<$S, $OP>(c, team, dest, source, nreduce), 0"},
	{result: "int", name: "{ctx}{integer}_{bitwise}_{reduce}{together}", parameters: teamData + "int nreduce", body: "rs::$F<$S, $OP>(c, team, dest, source, nreduce), 0"},

	// The collectives of a block, as they were named until early 2025.
	{result: "void", name: "{ctx}wg_{barrier}_all", body: "rs::synchronize<rs::Group, $COMPLETES>(c, rs::world_team())"},
	{result: "void", name: "{ctx}wg_team_sync", parameters: "rocshmem_team_t team", body: "rs::synchronize<rs::Group, false>(c, team)"},
	{result: "void", name: "{ctx}{number}_wg_broadcast", parameters: teamData + "int nelems, int pe_root", body: "rs::broadcast<rs::Group>(c, team, dest, source, nelems, pe_root)"},
	{result: "void", name: "{ctx}{number}_wg_{exchange}", parameters: teamData + "int nelems", body: "rs::$F<rs::Group>(c, team, dest, source, nelems)"},
	{result: "int", name: "{ctx}{number}_{arithmetic}_wg_reduce", parameters: teamData + "int nreduce", body: "rs::reduce<rs::Group, $OP>(c, team, dest, source, nreduce), 0"},
	{result: "int", name: "{ctx}{integer}_{bitwise}_wg_reduce", parameters: teamData + "int nreduce", body: "rs::reduce<rs::Group, $OP>(c, team, dest, source, nreduce), 0"},
}

// constants are declared if a source uses a name in them that has ROCSHMEM_ or
// rocshmem_ before it, other than one of the handles' types, and has none of its own.
var constants = []string{
	"enum ROCSHMEM_STATUS { ROCSHMEM_SUCCESS, ROCSHMEM_ERROR };",
	"enum ROCSHMEM_OP { ROCSHMEM_SUM, ROCSHMEM_MAX, ROCSHMEM_MIN, ROCSHMEM_PROD, ROCSHMEM_AND, ROCSHMEM_OR, ROCSHMEM_XOR, ROCSHMEM_REPLACE };",
	"enum rocshmem_thread_ops { ROCSHMEM_THREAD_SINGLE, ROCSHMEM_THREAD_FUNNELED, ROCSHMEM_THREAD_WG_FUNNELED, ROCSHMEM_THREAD_SERIALIZED, ROCSHMEM_THREAD_MULTIPLE };",
	"enum rocshmem_team_configs { ROCSHMEM_TEAM_DEFAULT_CONFIGS, ROCSHMEM_TEAM_NUM_CONTEXTS };",
	"struct rocshmem_team_config_t { int num_contexts; };",
	"constexpr int ROCSHMEM_CTX_ZERO = 0;",
	"constexpr int ROCSHMEM_CTX_NOSTORE = 1;",
	"constexpr int ROCSHMEM_CTX_SERIALIZED = 2;",
	"constexpr int ROCSHMEM_CTX_WG_PRIVATE = 4;",
	"constexpr int ROCSHMEM_CTX_SHARED = 8;",
	"constexpr size_t ROCSHMEM_SYNC_VALUE = 0, ROCSHMEM_REDUCE_MIN_WRKDATA_SIZE = 1024;",
	"constexpr size_t ROCSHMEM_BARRIER_SYNC_SIZE = 256, ROCSHMEM_REDUCE_SYNC_SIZE = 256, ROCSHMEM_BCAST_SYNC_SIZE = 256;",
	// The largest of any rocSHMEM, so that an array of this size fits them all. Its releases have 257.
	"constexpr size_t ROCSHMEM_ALLTOALL_SYNC_SIZE = 513, ROCSHMEM_FCOLLECT_SYNC_SIZE = ROCSHMEM_ALLTOALL_SYNC_SIZE;",
	"static __device__ constexpr rocshmem_team_t ROCSHMEM_TEAM_SHARED = {0, 0, 1, rs::SHARED_SIZE};",
	"static __device__ constexpr rs::Contexts rocshmem_ctx_array = {};",
}
