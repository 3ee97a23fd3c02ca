// The kernels' end of the queue through which the host reaches PEs that are not
// mapped. Package queue is the other end, and describes the protocol.
#ifndef ROCSHMEM_QUEUE_HPP
#define ROCSHMEM_QUEUE_HPP
#include <rocshmem/copy.hpp>
#include <rocshmem/sync.hpp>

namespace rs {

enum { PUT_COMMAND = 1, PUT_WORDS_COMMAND, GET_COMMAND, ATOMIC_COMMAND, QUIET_COMMAND, FENCE_COMMAND, POST_ATOMIC_COMMAND };
enum : uint64_t { BUFFER_BYTES = 4096, IN_BUFFER = uint64_t(1) << 62 };

struct Command {
  uint64_t sequence;
  unsigned kind, op; // op of a transfer: 1 if it may complete later
  int context, pe;
  uint64_t remote, local, bytes, operand, compare; // the last two are the data of PUT_WORDS_COMMAND
};

// The host's own wait names the peer, so it gets time to end first.
RS_INLINE void pause_for_host(Spin &spin, unsigned line, const Command &c) {
  if (spin.pause(1000000000)) return;
  report(UNFINISHED, line, spin.expired, c.pe, c.context, 0);
  stop();
}

// Here and in staged, the work is inside the loop: lanes that run in lockstep would
// otherwise wait at its end for a lane that waits for them.
RS_COLD void submit(const Command &c, unsigned line, bool wait) {
  const Queue &q = state().queue;
  if (c.context > state().max_contexts) refuse(BAD_CONTEXT, line, state().max_contexts);
  uint64_t ticket = atomicAdd(q.tickets, 1ull);
  Spin spin;
  for (bool sent = false;;) {
    if (!sent && ticket - *q.taken < q.depth) {
      Command *slots = (Command *)q.slots;
      uint64_t i = ticket % q.depth;
      slots[i] = c, slots[i].sequence = ticket + 1;
      __threadfence_system();
      poke((uint64_t *)(slots + q.depth) + i, ticket + 1);
      sent = true;
    }
    if (sent && (!wait || q.finished[c.context] > ticket)) break;
    pause_for_host(spin, line, c);
  }
  __threadfence_system();
}

// A copy that takes few registers. Every kernel that may use the network pays for those.
RS_COLD void stage(char *to, const char *from, unsigned bytes) {
  unsigned at = 0;
#pragma unroll 1
  for (; ((uintptr_t)to | (uintptr_t)from) % 8 == 0 && at + 8 <= bytes; at += 8) store_shared((uint64_t *)(to + at), load_shared((const uint64_t *)(from + at)));
#pragma unroll 1
  for (; at < bytes; at++) store_shared(to + at, load_shared(from + at));
}

// Carries out a command through a result buffer, for memory that the host cannot see.
RS_COLD void staged(Command &&c, unsigned line, char *memory) {
  const Queue &q = state().queue;
  unsigned *locks = (unsigned *)(q.tickets + 1);
  Spin spin;
  bool done = false;
  for (unsigned i = block_index() * block_threads() + thread_index(); !done; i++) {
    unsigned slot = i % (unsigned)q.buffer_count;
    if (atomicCAS(locks + slot, 0u, 1u) == 0) {
      char *buffer = q.buffers + slot * BUFFER_BYTES;
      __threadfence_system();
      c.local = IN_BUFFER + slot * BUFFER_BYTES;
      if (c.kind == PUT_COMMAND) stage(buffer, memory, c.bytes);
      submit(c, line, true);
      if (c.kind != PUT_COMMAND) stage(memory, buffer, c.bytes);
      __threadfence_system();
      atomicExch(locks + slot, 0u);
      done = true;
    } else {
      pause_for_host(spin, line, c);
    }
  }
}

// A put whose data fits in its command need not wait for the host to read the source.
RS_COLD void put_words(Command &&c, unsigned line, const char *source) {
  uint64_t words[2] = {0, 0};
  stage((char *)words, source, c.bytes);
  c.operand = words[0], c.compare = words[1];
  submit(c, line, false);
}

// Moves bytes between memory and a far PE's heap. All threads of S call it.
template <class S> RS_INLINE void transfer(unsigned kind, Call call, int pe, uint64_t remote, char *memory, uint64_t bytes, bool later) {
  if (kind == PUT_COMMAND && bytes <= 16) {
    if (S::index() == 0 && bytes) put_words(Command{0, PUT_WORDS_COMMAND, 0, call.ctx.id, pe, remote, 0, bytes, 0, 0}, call.line, memory);
    return;
  }
  uint64_t local = (uintptr_t)memory - (uintptr_t)state().heap;
  if (local < state().heap_size && bytes <= state().heap_size - local) {
    if (S::index() == 0 && bytes) submit(Command{0, kind, later, call.ctx.id, pe, remote, local, bytes, 0, 0}, call.line, !later);
    return;
  }
  for (uint64_t at = S::index() * BUFFER_BYTES; at < bytes; at += S::count() * BUFFER_BYTES) {
    uint64_t n = bytes - at < BUFFER_BYTES ? bytes - at : BUFFER_BYTES;
    staged(Command{0, kind, 0, call.ctx.id, pe, remote + at, 0, n, 0, 0}, call.line, memory + at);
  }
}

} // namespace rs
#endif
