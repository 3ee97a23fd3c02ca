// What hipx_sanitize.h declares.
#pragma once

namespace san {

inline Call kernel_call(void* const* frame) {
  settle(*runner);
  return {*runner, frame};
}

inline uint32_t channel_of(const Call& call, int context, int target) {
  static PER_THREAD struct {
    int context, target;
    uint32_t number;
  } last;  // a worker's thread serves one launch
  if (!last.number || last.context != context || last.target != target) {
    last = {context, target, call.w.job.channel(call.pe(), context, target)};
  }
  return last.number;
}

// A put leaves the held signals as they are, unless a volatile load is about to teach the thread more.
inline Call put_call(void* const* frame) {
  settle_store(*runner);
  return runner->loading.word ? kernel_call(frame) : Call{*runner, frame};
}

inline Flag flag_at(Call call, const void* word, unsigned size) {
  return {word, size, locate_or_stop(call.w, uintptr_t(word), size, call.site(kWait))};
}

}  // namespace san

void hipx_san_enter() {
  if (san::runner && san::runner->thread) san::runner->thread->unchecked++;
}

void hipx_san_leave() {
  if (san::runner && san::runner->thread) san::runner->thread->unchecked--;
}

void hipx_san_fence(int scope) { san::on_fence(scope); }

uint64_t hipx_san_atomic(void* word, unsigned size, hipx_san_change change, unsigned flags) {
  return san::on_atomic(word, size, change, flags, FRAME);
}

void hipx_san_gather(unsigned line, unsigned flags) {
  san::Call call = {*san::runner, FRAME};
  san::Block& b = san::runner->block;
  san::Gathering& g = flags & HIPX_SAN_TOGETHER ? b.gathering : b.wave_gathering[call.thread().index / san::kWave];
  auto me = [&] { return san::party(call.w.job, call.thread(), call.site(san::kCollective)); };
  if (g.count && g.line == line) return void(g.count++);
  if (!g.count) g = {line, 1, me()};
  else if (!g.stray.site) g.stray = me();
  if (flags == (HIPX_SAN_TOGETHER | HIPX_SAN_LATER) && b.threads.size() > san::kWave) b.hidden_barriers = 2;
}

void hipx_san_put(int context, int pe, void* dest, const void* source, size_t bytes, unsigned flags) {
  san::Call call = san::put_call(FRAME);
  san::put(call, {san::channel_of(call, context, pe), dest, source, bytes, flags});
}

void hipx_san_put_signal(int context, int pe, void* dest, const void* source, size_t bytes, unsigned flags, void* signal,
                         uint64_t value) {
  san::Call call = san::put_call(FRAME);
  san::put_signal(call, {san::channel_of(call, context, pe), dest, source, bytes, flags}, signal, value);
}

void hipx_san_get(int context, int pe, void* dest, const void* source, size_t bytes, unsigned flags) {
  san::Call call = san::kernel_call(FRAME);
  san::get(call, {san::channel_of(call, context, pe), dest, source, bytes, flags});
}

uint64_t hipx_san_remote_atomic(int context, int pe, void* word, unsigned size, hipx_san_change change, unsigned flags) {
  san::Call call = san::kernel_call(FRAME);
  return san::remote_atomic(call, san::channel_of(call, context, pe), word, size, change, flags);
}

uint64_t hipx_san_fetch(const void* word) {
  san::Call call = san::kernel_call(FRAME);
  san::Flag flag = san::flag_at(call, word, 8);
  san::note_poll(call.w, word);
  uint64_t value = san::load(word, 8);
  san::acquire_newest(call.w.job, call.thread(), flag);
  return value;
}

void hipx_san_order(int context, int pe, bool completes) {
  san::Call call = san::kernel_call(FRAME);
  san::order_channel(call.w.job, call.thread(), call.w.job.channel(call.pe(), context, pe), completes);
}

void hipx_san_will_wait(const void* word, unsigned size) {
  san::Call call = san::kernel_call(FRAME);
  san::flag_at(call, word, size);
  san::Actor& actor = call.w.job.actors[call.thread().block->actor];
  actor.waiter = call.thread().index + 1, actor.waiter_barrier = call.thread().block->barrier;
}

void hipx_san_blocked(const void* word, unsigned size, uint64_t seen) { san::runner->thread->blocked = {word, size, seen}; }

uint64_t hipx_san_waited(const void* word, unsigned size, unsigned condition, uint64_t wanted, uint64_t seen) {
  san::Call call = san::kernel_call(FRAME);
  return san::waited(call.w.job, call.thread(), san::flag_at(call, word, size), condition, wanted, seen);
}

// A barrier completes the operations of every context, as the default one's stands for the PE.
void hipx_san_arrive(uint64_t team, int how) {
  san::Call call = san::kernel_call(FRAME);
  san::Job& job = call.w.job;
  san::Lock lock;
  if (how == HIPX_SAN_BARRIER) san::order_channel(job, call.thread(), job.channel(call.pe(), san::kAllContexts, HIPX_SAN_ALL_PES), true);
  if (how == HIPX_SAN_GRID) return san::arrive(call, call.w.launch->grid.next(call.thread().block->actor), how);
  san::check_entry(call, job.meetings[2 * team]);
  san::arrive(call, job.meetings[2 * team].next(call.pe()), how);
}

void hipx_san_depart() { san::depart(*san::runner->thread); }

void hipx_san_operand(const void* address, size_t bytes, unsigned flags) {
  san::operand(san::kernel_call(FRAME), address, bytes, flags);
}
