// Contexts, barriers, broadcast and reduce.
#ifndef ROCSHMEM_COLLECTIVE_HPP
#define ROCSHMEM_COLLECTIVE_HPP
#include <rocshmem/access.hpp>

namespace rs {

RS_INLINE rocshmem_team_t world_team() { return rocshmem_team_t{0, 0, 1, state().size}; }

// Returns the rank in a team of a PE of the job, or -1.
RS_INLINE int member(rocshmem_team_t team, int pe) {
  int steps = pe - team.start;
  return team.size && steps >= 0 && steps % team.stride == 0 && steps / team.stride < team.size ? steps / team.stride : -1;
}

RS_INLINE int create_context(rocshmem_team_t team, rocshmem_ctx_t *ctx) {
  __shared__ int id;
  __syncthreads();
  if (thread_index() == 0) {
    id = -1;
    for (int i = 0, n = team.size ? state().max_contexts : 0; i < n && id < 0; i++) {
      int slot = (block_index() + i) % n;
      if (atomicCAS(state().contexts + slot, 0u, 1u) == 0) id = slot + 1;
    }
  }
  __syncthreads();
  *ctx = rocshmem_ctx_t{id, team.start, team.stride, team.size};
  __syncthreads();
  return ctx->id < 0 ? -1 : 0;
}

RS_INLINE void destroy_context(rocshmem_ctx_t *ctx, unsigned line) {
  Call c = {*ctx, line};
  __syncthreads(); // *ctx may be shared
  if (c.ctx.id > 0 && thread_index() == 0) {
    quiet(c);
    atomicExch(state().contexts + c.ctx.id - 1, 0u);
  }
  ctx->id = -1;
}

// One thread's part of a barrier: it writes the round's number to every member, and
// awaits theirs. Its own flag remembers the round.
RS_COLD bool meet(Call c, rocshmem_team_t team, int me) {
  uint64_t row = state().flags + team.slot * state().row;
  uint64_t *flags = (uint64_t *)(state().heap + row), round = peek(flags + me) + 1;
  if (failed()) return false;
  quiet(c);
  if (RS_NETWORK && c.ctx.id) quiet(world(c.line));
  poke(flags + me, round);
  for (int i = 1; i < team.size; i++) store(c, Place{team.start + (me + i) % team.size * team.stride, row + 8 * me}, round);
  Spin spin;
  int next = 0;
  while (next < team.size && (peek(flags + next) >= round ? ++next : spin.pause())) {}
  int arrived = next;
  for (int i = next; i < team.size; i++) arrived += peek(flags + i) >= round;
  for (int i = next; i < team.size; i++) {
    if (peek(flags + i) < round) report(MISSING_PE, c.line, spin.expired, team.start + i * team.stride, arrived, team.size);
  }
  fence();
  return arrived == team.size || !failed();
}

// Returns the caller's rank in the team.
template <class S> RS_INLINE int barrier(Call c, rocshmem_team_t team) {
  int me = member(team, state().pe);
  check_context(c);
  if (me < 0) refuse(BAD_TEAM, c.line);
  record<LOG_BARRIER, S>(c.line, team.slot, team.size);
  S::sync();
  if (S::any(S::index() == 0 && !meet(c, team, me))) hipx_exit();
  record<LOG_BARRIER_EXIT, S>(c.line, team.slot, team.size);
  return me;
}

RS_COLD bool meet_blocks(unsigned line) {
  Record *record = state().record;
  unsigned blocks = gridDim.x * gridDim.y * gridDim.z, round = peek(&record->grid_round);
  if (failed()) return false;
  __threadfence();
  if (atomicAdd(&record->grid_arrived, 1u) + 1 == blocks) {
    atomicExch(&record->grid_arrived, 0u);
    __threadfence();
    atomicAdd(&record->grid_round, 1u);
  }
  for (Spin spin; peek(&record->grid_round) == round;) {
    if (spin.pause()) continue;
    report(MISSING_BLOCKS, line, spin.expired, 0, peek(&record->grid_arrived), blocks);
    return false;
  }
  __threadfence();
  return true;
}

RS_INLINE void grid_barrier(unsigned line) {
  record<LOG_BARRIER, Group>(line, -1, gridDim.x * gridDim.y * gridDim.z);
  __syncthreads();
  if (__syncthreads_or(thread_index() == 0 && !meet_blocks(line))) hipx_exit();
  record<LOG_BARRIER_EXIT, Group>(line, -1, gridDim.x * gridDim.y * gridDim.z);
}

RS_INLINE Call within(Call c, rocshmem_team_t team) { return Call{{c.ctx.id, team.start, team.stride, team.size}, c.line}; }

template <class T> RS_INLINE void broadcast(Call c, rocshmem_team_t team, T *dest, const T *source, int n, int root) {
  barrier<Group>(c, team);
  get<Group>(within(c, team), dest, source, bytes_of<T>(n), root);
  barrier<Group>(c, team);
}

// Each member works out one share of the result, which no other touches, so dest
// may be source.
template <class T, class F> RS_INLINE int reduce(Call c, rocshmem_team_t team, T *dest, const T *source, int n, F combine) {
  int me = barrier<Group>(c, team);
  c = within(c, team);
  place(c, dest, bytes_of<T>(n), me), place(c, source, bytes_of<T>(n), me);
  for (int64_t i = (int64_t)n * me / team.size + thread_index(); i < (int64_t)n * (me + 1) / team.size; i += block_threads()) {
    T total = load<T>(c, word(c, source + i, 0));
    for (int pe = 1; pe < team.size; pe++) total = combine(total, load<T>(c, word(c, source + i, pe)));
    for (int pe = 0; pe < team.size; pe++) store(c, word(c, dest + i, pe), total);
  }
  barrier<Group>(c, team);
  return 0;
}

} // namespace rs
#endif
