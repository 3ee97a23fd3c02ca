// Streams, launches, and the barriers of a block.
#pragma once

namespace san {

// A kernel's variable. Package sanitizer has this and Program in Go.
struct Variable {
  uint64_t offset, size;
  uint32_t label, unused;
};

struct Program {
  uint64_t base, size;
  char* (*find_anchor)();
  uint64_t anchor;  // its offset among the __shared__ variables
  uint32_t label, dynamic_label;
  uint64_t shared_count;
};

// Makes a host or a stream: a block of one thread that lasts as long as the job.
inline Block& add_lasting(Job& job, std::deque<Block>& to, int pe, uint32_t kind) {
  Block& b = to.emplace_back();
  b.actor = job.add(job.actors, {pe, kind, 0, 0, 1, job.new_keys(1)});
  b.make_threads(1);
  return b;
}

// All of a stream's work so far is over, and its stores are visible. Its puts need not be complete.
inline void finish_work(Job& job, Block& stream) {
  stream.start = job.epochs.last(), stream.now = 0;
  for (Lane lane : {kIssued, kSystemFenced}) learn(stream.threads[0]).raise(lane, job.actors[stream.actor].stream_key, stream.start);
}

// The site of an instruction, and the extent that it last accessed.
struct Recent {
  uint64_t key;
  uint32_t site, generation;
  Extent extent;
};

struct Runner : Worker {
  Block block;
  Time progress = 0;  // the block's last time, when the runtime last asked
  Recent recent[256] = {};

  explicit Runner(Job& job) : Worker{job} {}
};

inline PER_THREAD Runner* runner;

struct Launch final : hipx_observer {
  Job& job;
  Block& stream;
  Program program;
  std::vector<Variable> shared;
  uint32_t kernel, number;
  Knowledge at_end;
  Meeting grid;

  Launch(Job& job, Block& stream, const Program& program, const Variable* variables, uint32_t kernel)
      : job(job), stream(stream), program(program), shared(variables, variables + program.shared_count), kernel(kernel),
        number(++job.launch_count) {}

  void start_worker(char* stacks, size_t stacks_size, size_t dynamic_size) override {
    Runner& r = *(runner = new Runner(job));
    r.launch = this, r.program = program.label, r.code = program.base, r.code_size = program.size;
    r.stacks = uintptr_t(stacks), r.stacks_size = stacks_size;
    int pe = job.actors[stream.actor].pe;
    uintptr_t first = uintptr_t(program.find_anchor()) - program.anchor, dynamic = uintptr_t(hipx_here.dynamic_shared);
    uintptr_t begin = dynamic, end = dynamic + dynamic_size;
    r.shared.push_back({dynamic, dynamic_size, program.dynamic_label, pe, 0, true});
    for (const Variable& v : shared) {
      r.shared.push_back({first + v.offset, v.size, v.label, pe, 0, true});
      begin = std::min(begin, first + v.offset), end = std::max(end, first + v.offset + v.size);
    }
    r.shared_begin = begin - kNearShared, r.shared_size = end - begin + 2 * kNearShared;
  }

  void end_worker() override {
    Lock::abandon();
    Lock lock;
    job.latest.erase(runner->block.actor);
    forget_shared_words();
    for (Object& o : runner->shared) o.drop_shadow();
    delete std::exchange(runner, nullptr);
  }

  void start_block(unsigned long index) override {
    Block& b = runner->block;
    uint32_t threads = hipx_here.block_dim.x * hipx_here.block_dim.y * hipx_here.block_dim.z;
    for (Object& o : runner->shared) {
      if (o.shadow) memset(o.shadow, 0, o.shadow_bytes()), memset(o.written, 0, o.words());
    }
    std::vector<Thread> reused = std::move(b.threads);
    Lock lock;
    b = Block{};
    b.threads = std::move(reused);
    if (b.threads.empty()) b.make_threads(threads);
    const Actor& of_stream = job.actors[stream.actor];
    b.actor = job.add(job.actors, {of_stream.pe, uint32_t(index), kernel, number, threads, of_stream.stream_key});
    job.latest[b.actor] = &runner->latest;
    runner->zeroed = {};
    b.start = stream.start;
    b.knowledge = known(stream.threads[0]);
  }

  void end_block() override {
    Lock lock;
    at_end.join(runner->block.knowledge);
    at_end.join(runner->block.of_ended_threads);
    job.latest.erase(runner->block.actor);
    forget_shared_words();
  }

  bool is_blocked(int thread) override {
    const auto& wait = runner->block.threads[thread].blocked;
    return wait.word && load(wait.word, wait.size) == wait.seen;
  }

  void resume(int thread) override {
    runner->thread = &runner->block.threads[thread];
    runner->thread->blocked.word = runner->polled = nullptr;
  }

  void suspended(bool ended) override {
    settle(*runner);
    Thread& t = *std::exchange(runner->thread, nullptr);
    if (!ended) return;
    t.unchecked = 0, t.fenced = false, t.via = {}, t.on_stack.clear();
    if (t.own.empty()) return;
    Lock lock;
    t.block->of_ended_threads.join(t.own);
    t.own = {};
  }

  bool has_progressed() override {
    runner->polls = 0;
    return std::exchange(runner->progress, runner->block.last) != runner->block.last;
  }

  void passed_barrier() override {
    Block& b = runner->block;
    uint32_t threads = b.threads.size();
    if (!check_gathered(b.gathering, kPartOfBlock, threads)) b.hidden_barriers = 0;
    b.previous_barrier = b.barrier, b.met = close_time(b);
    if (b.hidden_barriers) {
      b.hidden_barriers--;
      for (uint32_t wave = 0; wave * kWave < threads; wave++) passed_exchange(wave, ~0ull >> (kWave - lanes_of(wave)), true);
      return;
    }
    b.barrier = b.met;
    if (!std::exchange(b.learned, false)) return;
    Lock lock;
    b.knowledge.join(b.of_ended_threads);
    for (Thread& t : b.threads) {
      b.knowledge.join(t.own);
      t.own = {};
      if (t.via.site) b.via = std::exchange(t.via, {});
    }
  }

  // A shuffle or a vote counts as __syncwarp, since the lanes of an AMD wavefront run in step.
  void passed_exchange(int wave, unsigned long long lanes, bool whole) override {
    Block& b = runner->block;
    Gathering& call = b.wave_gathering[wave];
    if (lanes >> call.first.thread % kWave & 1) check_gathered(call, kPartOfWave, lanes_of(wave));
    Time time = close_time(b);
    if (whole) b.wave[wave] = time;
    if (whole && !b.learned) return;
    auto each = [&](auto f) {
      for (unsigned long long left = lanes; left; left &= left - 1) f(b.threads[wave * kWave + __builtin_ctzll(left)]);
    };
    Lock lock;
    Knowledge all = b.knowledge;
    Via via = {};
    each([&](Thread& t) {
      all.join(t.own);
      if (t.via.site) via = t.via;
    });
    if (!whole) each([&](Thread& t) { enter(job, all, kIssued, stamp(t)), enter(job, all, kBlockFenced, stamp(t)); });
    each([&](Thread& t) { learn(t) = all, t.via = via; });
  }

  static uint32_t lanes_of(int wave) { return std::min<uint32_t>(kWave, runner->block.threads.size() - wave * kWave); }

  // Ends a gathering. Returns false if some threads of the group are not in it.
  bool check_gathered(Gathering& g, Problem problem, uint32_t threads) {
    if (!g.count) return true;
    bool all = g.count == threads;
    Finding f = {problem, 0, g.stray, g.first};
    f.bytes = g.count, f.object_size = threads;
    if (!all && !std::exchange(runner->block.has_split, true)) report(job, f);
    return g = {}, all;
  }

  void forget_shared_words() {
    for (const Object& o : runner->shared) {
      if (o.shadow) job.forget_words(o.begin, o.size);
    }
  }
};

}  // namespace san
