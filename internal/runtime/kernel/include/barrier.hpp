// Barriers between PEs, which package barrier describes, and between blocks.
#ifndef ROCSHMEM_BARRIER_HPP
#define ROCSHMEM_BARRIER_HPP
#include <rocshmem/team.hpp>

namespace rs {

#include <rocshmem/calls.hpp>

enum { RADIX = 8, SITE_BITS = 36 };

struct Progress {
  uint64_t round, differed_at, mine, theirs, sender, unused[3];
};

struct Inbox {
  uint64_t rounds[2][2], unused[4];
};

// Signature is what all members of a collective call must have alike.
struct Signature {
  uint64_t call, root; // of 56 and of 20 bits
};

template <class T> RS_INLINE Signature signature(unsigned kind, unsigned op, uint64_t count, int root = 0) {
  unsigned family = sizeof(T) == 2 && notation<T>() == 2 && (float)T(257.0f) != 257.0f ? 3 : notation<T>(); // 3: bfloat16
  return Signature{kind | op << 4 | (sizeof(T) | family << 5) << 8 | count << 16, (uint64_t)root & 0xfffff};
}

RS_INLINE uint64_t team_memory(rocshmem_team_t team) { return state().teams + team.slot * state().team_bytes; }
RS_INLINE uint64_t scratch_of(rocshmem_team_t team) { return team_memory(team) + state().scratch; }

// Returns the PE of a member. Members count round, so that -1 is the last.
RS_INLINE int pe_at(rocshmem_team_t team, int member) {
  return team.start + (member < 0 ? member + team.size : member >= team.size ? member - team.size : member) * team.stride;
}

RS_INLINE void store_two(Call c, Place to, uint64_t first, uint64_t second) {
  if (to.far()) return submit(Command{0, PUT_WORDS_COMMAND, 0, c.ctx.id, to.pe, to.offset, 0, 16, first, second}, c.line, false);
  poke((uint64_t *)to.address(), first);
  poke((uint64_t *)to.address() + 1, second);
}

// A word of a message, as barrier.Message describes it: 56 bits, with the round's phase atop each byte.
constexpr uint64_t TOP_BITS = 0x8080808080808080;

RS_INLINE uint64_t spread(uint64_t x) {
  x = (x & 0x000000000fffffff) | (x << 4 & 0x0fffffff00000000);
  x = (x & 0x00003fff00003fff) | (x << 2 & 0x3fff00003fff0000);
  return (x & 0x007f007f007f007f) | (x << 1 & 0x7f007f007f007f00);
}

RS_INLINE uint64_t pack(uint64_t x) {
  x = (x & 0x007f007f007f007f) | (x & 0x7f007f007f007f00) >> 1;
  x = (x & 0x00003fff00003fff) | (x & 0x3fff00003fff0000) >> 2;
  return (x & 0x000000000fffffff) | (x & 0x0fffffff00000000) >> 4;
}

// One thread's part of a barrier. It returns false if the barrier failed.
RS_COLD bool meet(Call c, rocshmem_team_t team, int me, Signature mine) {
  if (failed()) return false;
  Progress *progress = (Progress *)(state().heap + team_memory(team));
  uint64_t round = peek(&progress->round) + 1, phase = (round + 1) / 2 % 2 * TOP_BITS, site = site_of(c.line);
  uint64_t first = spread(mine.call) | phase, second = spread(mine.root << SITE_BITS | site) | phase;
  poke(&progress->round, round);
  quiet(c);
  if (RS_NETWORK && c.ctx.id) quiet(world(c.line));

  Spin spin;
  uint64_t step = team_memory(team) + sizeof(Progress) + round % 2 * 16; // this round's place in the step's first inbox
  for (int unit = 1; unit < team.size; unit *= RADIX, step += (RADIX - 1) * sizeof(Inbox)) {
    for (int i = 1; i < RADIX && i * unit < team.size; i++) store_two(c, Place{pe_at(team, me + i * unit), step + (i - 1) * sizeof(Inbox)}, first, second);
    for (int i = 1; i < RADIX && i * unit < team.size; i++) {
      const uint64_t *message = (const uint64_t *)(state().heap + step + (i - 1) * sizeof(Inbox));
      uint64_t call, where;
      while (call = peek(message), where = peek(message + 1), (call & TOP_BITS) != phase || (where & TOP_BITS) != phase) {
        if (spin.pause()) continue;
        report(peek(&progress->round) == round ? STALLED_BARRIER : CROWDED_BARRIER, c.line, spin.expired, pack(first) << 32 | team.slot, team.start, team.stride, team.size);
        return false;
      }
      if (call == first && where == second) continue;
      int sender = pe_at(team, me - i * unit);
      where = pack(where);
      if (call != first || where >> SITE_BITS != mine.root) {
        report(DIFFERENT_CALL, c.line, false, pack(first), pack(call), where, mine.root << 32 | sender);
        return false;
      }
      if (progress->differed_at) continue;
      progress->mine = site, progress->theirs = where & ((uint64_t(1) << SITE_BITS) - 1), progress->sender = sender;
      progress->differed_at = round;
    }
    fence();
  }
  return true;
}

// Returns the caller's rank in the team. One thread calls announce with that rank, to tell the
// sanitizer what the barrier stands for.
template <class S, class F> RS_INLINE int barrier(Call c, rocshmem_team_t team, Signature mine, F announce) {
  int me = rank_in(c, team);
  record<LOG_BARRIER, S>(c.line, team.slot, team.size);
  RS_SANITIZED(san::gather<S>(c.line));
  S::sync();
  if (S::index() == 0) {
    RS_SANITIZED(announce(me));
    if (!meet(c, team, me, mine)) stop();
    RS_SANITIZED(hipx_san_depart());
  }
  S::sync();
  record<LOG_BARRIER_EXIT, S>(c.line, team.slot, team.size);
  return me;
}

// The barrier that ends a collective.
template <class S> RS_INLINE void conclude(Call c, rocshmem_team_t team, Signature mine) {
  barrier<S>(c, team, mine, [](int) {});
}

// The user's barrier, or sync. Ours complete the caller's puts either way, and rocSHMEM's sync does not.
template <class S, bool completes> RS_INLINE void synchronize(Call c, rocshmem_team_t team) {
  barrier<S>(c, team, Signature{CALL_BARRIER, 0}, [&](int) { RS_SANITIZED(san::arrive(team, completes ? HIPX_SAN_BARRIER : HIPX_SAN_SYNC)); });
}

RS_COLD bool meet_blocks(unsigned line) {
  Record *record = state().record;
  unsigned blocks = gridDim.x * gridDim.y * gridDim.z, round = peek(&record->grid_round);
  if (failed()) return false;
  RS_SANITIZED(hipx_san_arrive(0, HIPX_SAN_GRID));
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
  RS_SANITIZED(hipx_san_depart());
  return true;
}

RS_INLINE void grid_barrier(unsigned line) {
  record<LOG_BARRIER, Group>(line, -1, gridDim.x * gridDim.y * gridDim.z);
  sync_block();
  if (thread_index() == 0 && !meet_blocks(line)) stop();
  sync_block();
  record<LOG_BARRIER_EXIT, Group>(line, -1, gridDim.x * gridDim.y * gridDim.z);
}

} // namespace rs
#endif
