// Teams and contexts.
#ifndef ROCSHMEM_TEAM_HPP
#define ROCSHMEM_TEAM_HPP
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
  sync_block();
  if (thread_index() == 0) {
    id = -1;
    for (int i = 0, n = team.size ? state().max_contexts : 0; i < n && id < 0; i++) {
      int slot = (block_index() + i) % n;
      if (atomicCAS(state().contexts + slot, 0u, 1u) == 0) id = slot + 1;
    }
  }
  sync_block();
  *ctx = rocshmem_ctx_t{id, team.start, team.stride, team.size};
  sync_block();
  return ctx->id < 0 ? -1 : 0;
}

RS_INLINE void destroy_context(rocshmem_ctx_t *ctx, unsigned line) {
  Call c = {*ctx, line};
  sync_block(); // *ctx may be shared
  if (c.ctx.id > 0 && thread_index() == 0) {
    quiet(c);
    RS_SANITIZED(san::order(c, true));
    atomicExch(state().contexts + c.ctx.id - 1, 0u);
  }
  ctx->id = -1;
}

// Checks a collective call, and returns the caller's rank in its team.
RS_INLINE int rank_in(Call c, rocshmem_team_t team) {
  int me = member(team, state().pe);
  check_context(c);
  if (me < 0) refuse(BAD_TEAM, c.line);
  return me;
}

// Returns c with PEs numbered as in a team.
RS_INLINE Call within(Call c, rocshmem_team_t team) { return Call{{c.ctx.id, team.start, team.stride, team.size}, c.line}; }

} // namespace rs
#endif
