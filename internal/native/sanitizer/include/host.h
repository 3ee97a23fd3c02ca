// What Go calls. A label is Go's number for a line, a kernel or a buffer. An actor is a PE's host
// or one of its streams.
#pragma once

namespace san {

// One call of a host or a stream. It holds the lock, since any goroutine may make one.
struct HostCall {
  Lock lock;
  Worker worker;

  HostCall(Job* job, Block* actor, uint32_t label) : worker{*job, &actor->threads[0], label} {}
  ~HostCall() { deliver_held(worker); }
  operator Call() { return {worker, nullptr}; }
  Thread& thread() { return *worker.thread; }
  int pe() { return Call(*this).pe(); }
  uint32_t channel(int context, int target) { return worker.job.channel(pe(), -1 - context, target); }
  Flag flag(const void* word, unsigned size) { return {word, size, locate(worker, uintptr_t(word), size).extent}; }

  // Checks the end of a buffer against the accesses to it. Pages of the shadow that are not there have none.
  void check_free(const Object& o) {
    Access access = Call(*this).access(kFree);
    std::vector<unsigned char> present(o.shadow_bytes() / kPage + 1, 1);
    size_t page = getpagesize(), per_page = page / sizeof(Shadow);
    if (o.is_mapped()) mincore(o.shadow, o.shadow_bytes(), present.data());
    for (size_t i = 0; i < o.words(); i++) {
      if (!(present[i / per_page] & 1)) i += per_page - 1;
      else if (o.shadow[i][0].bits | o.shadow[i][1].bits | o.shadow[i][2].bits | o.shadow[i][3].bits)
        check_word(worker, access, o, (o.begin & -8) + 8 * i, 0xff);
    }
  }
};

}  // namespace san

using namespace san;

extern "C" {

// Returns null if there is no room.
Job* san_open(int pes, uint32_t events) {
  Lock lock;
  Job* job = new Job(pes, events);
  if (!job->is_mapped()) return delete job, nullptr;
  for (int pe = 0; pe < pes; pe++) add_lasting(*job, job->hosts, pe, kHost);
  return job;
}

void san_close(Job* job) {
  Lock lock;
  delete job;
  trie::forget_joins();
}

Block* san_host(Job* job, int pe) { return &job->hosts[pe]; }

// Copies the findings, and the three sites of each.
uint32_t san_findings(Job* job, Finding* findings, Site (*sites)[3]) {
  Lock lock;
  for (uint32_t i = 0; i < job->found; i++) {
    const Finding& f = findings[i] = job->findings[i + 1];
    sites[i][0] = job->sites[f.earlier.site], sites[i][1] = job->sites[f.later.site], sites[i][2] = job->sites[f.via];
  }
  return job->found;
}

// Memory.

void san_map(Job* job, uintptr_t begin, size_t size, uintptr_t home, bool closed) {
  Lock lock;
  job->memory.map(begin, {size, home, closed});
}

void san_unmap(Job* job, uintptr_t begin, size_t size) {
  Lock lock;
  job->memory.unmap(begin);
  job->forget_words(begin, size);
}

void san_alloc(Job* job, int pe, uintptr_t begin, size_t size, uint32_t label) {
  Lock lock;
  if (!job->memory.add({job->memory.home(begin), size, label, pe})) job->give_up();
}

void san_free(Job* job, Block* actor, uint32_t label, uintptr_t begin) {
  HostCall call(job, actor, label);
  Object* o = job->memory.at(job->memory.home(begin));
  if (!o) return;
  call.check_free(*o);
  job->forget_words(o->begin, o->size);
  job->memory.retire(*o, label);
}

// Returns false if the access is bad, and must not be made.
bool san_access(Job* job, Block* actor, uint32_t label, const void* address, size_t bytes, Kind kind) {
  HostCall call(job, actor, label);
  bool bad = bytes && locate(call.worker, uintptr_t(address), bytes).bad;
  check(call.worker, Call(call).access(kind), address, bytes);
  return !bad;
}

// Streams.

Block* san_stream(Job* job, int pe) {
  Lock lock;
  return &add_lasting(*job, job->streams, pe, kStream);
}

// Returns what the host knows as it queues a task. The task takes it back.
Knowledge* san_queue(Job* job, Block* host) {
  Lock lock;
  Knowledge* k = new Knowledge;
  release_into(*job, host->threads[0], *k);
  return k;
}

void san_start_task(Block* stream, Knowledge* queued) {
  Lock lock;
  learn(stream->threads[0]).join(*queued);
  delete queued;
}

// Leaves what the stream knows where the host can take it while a later task runs.
void san_end_task(Job* job, Block* stream) {
  Lock lock;
  finish_work(*job, *stream);
  stream->of_ended_threads = known(stream->threads[0]);
}

void san_await(Block* host, Block* stream) {
  Lock lock;
  learn(host->threads[0]).join(stream->of_ended_threads);
}

hipx_observer* san_start_launch(Job* job, Block* stream, const Program* program, const Variable* shared, uint32_t kernel) {
  Lock lock;
  __atomic_add_fetch(&job->running, 1, __ATOMIC_RELAXED);
  return new Launch(*job, *stream, *program, shared, kernel);
}

void san_end_launch(Job* job, hipx_observer* observer) {
  Lock lock;
  Launch* launch = static_cast<Launch*>(observer);
  learn(launch->stream.threads[0]).join(launch->at_end);
  delete launch;
  __atomic_sub_fetch(&job->running, 1, __ATOMIC_RELEASE);
}

// The calls of package shmem.

// A put to the host's own PE is over when it returns. With a signal, it is put_signal.
void san_put(Job* job, Block* host, uint32_t label, int context, int pe, void* dest, const void* source, size_t bytes,
             unsigned flags, void* signal, uint64_t value) {
  HostCall call(job, host, label);
  Transfer transfer = {call.channel(context, pe), dest, source, bytes, flags};
  if (signal) put_signal(call, transfer, signal, value);
  else put(call, transfer);
  deliver_held(call.worker);
  if (pe == call.pe() && !(flags & HIPX_SAN_LATER)) order_channel(*job, call.thread(), transfer.channel, true);
  else if (signal) learn(call.thread()).join(word_of(*job, call.flag(signal, 8)).newest().knowledge);  // it has arrived
}

void san_get(Job* job, Block* host, uint32_t label, int context, int pe, void* dest, const void* source, size_t bytes,
             unsigned flags) {
  HostCall call(job, host, label);
  get(call, {call.channel(context, pe), dest, source, bytes, flags});
}

// Stores a value if the word holds the one expected, unless it only reads. It returns the old value.
uint64_t san_compare_swap(Job* job, Block* host, uint32_t label, int context, int pe, void* word, unsigned size,
                          uint64_t expected, uint64_t value, unsigned flags) {
  HostCall call(job, host, label);
  auto next = [=](uint64_t old) { return old == expected ? value : old; };
  return remote_atomic(call, call.channel(context, pe), word, size, hipx_san_change_by<uint64_t>(next), flags);
}

uint64_t san_waited(Job* job, Block* host, const void* word, unsigned size, unsigned condition, uint64_t wanted, uint64_t seen) {
  HostCall call(job, host, 0);
  return waited(*job, call.thread(), call.flag(word, size), condition, wanted, seen);
}

void san_order(Job* job, Block* host, int context, bool completes) {
  HostCall call(job, host, 0);
  order_channel(*job, call.thread(), call.channel(context, HIPX_SAN_ALL_PES), completes);
}

void san_complete_kernels(Job* job, Block* host) {
  HostCall call(job, host, 0);
  order_channel(*job, call.thread(), job->channel(call.pe(), kAllContexts, HIPX_SAN_ALL_PES), true);
}

void san_arrive(Job* job, Block* host, uint64_t team) {
  HostCall call(job, host, 0);
  arrive(call, job->meetings[2 * team + 1].next(call.pe()), HIPX_SAN_BARRIER);
}

void san_depart(Block* host) { depart(host->threads[0]); }

// Orders all that any host has done before all that any will do.
void san_join_hosts(Job* job) {
  Lock lock;
  Knowledge all;
  for (Block& host : job->hosts) release_into(*job, host.threads[0], all);
  for (Block& host : job->hosts) learn(host.threads[0]) = all;
}
}
