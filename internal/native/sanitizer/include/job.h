// The state of a job, its blocks and its threads.
#pragma once

namespace san {

constexpr int kWave = 64;

// The lanes that every job has. Each PE adds one for fences of its device, and each Channel three.
enum : Lane {
  kIssued,        // by any chain of synchronization
  kBlockFenced,   // stores that their own block can see
  kSystemFenced,  // stores that everyone can see
  kPublished,     // stores that a later put or remote atomic has made visible, if they are to the PE's own memory
  kSeen,          // by the number of a Word: its writes up to this time have been read
  kSignalled,     // by the number of a put with a signal: its signal has been read
  kDeviceFenced,  // and on, by PE
};

// The operations of one context to one PE. A wider channel has those to all PEs, and the widest
// those of all the contexts of a PE's kernels. Contexts of the host have negative numbers.
struct Channel {
  Lane done;    // complete, by a quiet or a barrier
  Lane fenced;  // to be delivered before what the channel is given from now on
  Lane landed;  // fenced, and then followed by a flag that has been read
  const Channel* wider;
  int context;
};
constexpr int kAllContexts = INT32_MAX;

// A block of a kernel, a stream's own copies, or a PE's host, whose goroutines count as one thread.
// Package sanitizer has the numbers of the last two in Go.
constexpr uint32_t kHost = ~0u, kStream = ~1u;
struct Actor {
  int32_t pe;
  uint32_t block;    // its index in the grid, kHost or kStream
  uint32_t kernel;   // a label
  uint32_t launch;   // a number
  uint32_t threads;
  // A clock has a key for a stream, which stands for all its finished work. It also has one for a
  // block, one for each wavefront and one for each thread, in that order from first_key. Those are
  // 0 until the block first releases.
  uint32_t stream_key, first_key;
  // One more than the thread that last began a wait, and the block's barrier then. They serve only to explain a race.
  uint32_t waiter;
  Time waiter_barrier;

  uint32_t waves() const { return (threads + kWave - 1) / kWave; }
  uint32_t keys() const { return 1 + waves() + threads; }
};

// What is known of each time. A block takes a new one after each release, and for each operation
// that goes on after its call.
struct Epoch {
  uint32_t actor;
  Time barrier;     // the block's last
  uint32_t channel; // of such an operation
  uint32_t signal;  // the number of a put with a signal
};

// A point in a thread's run, with the last times at which it met its wavefront and its block.
struct Stamp {
  uint32_t actor, thread;
  Time time, wave, barrier;
};

// The flag or the meeting by which a thread last acquired. It serves only to explain a race.
struct Via {
  uint32_t site, channel;
  Stamp stamp;
};

// An operation on the thread's own stack that goes on after its call.
struct OnStack {
  uintptr_t begin, end;
  Cell cell;
};

struct Block;

struct Thread {
  Block* block;
  uint32_t index;
  int unchecked = 0;    // how deep it is in a library's calls
  bool fenced = false;  // since its last put
  struct {
    const void* word;  // null unless the thread has yielded in a wait
    unsigned size;
    uint64_t seen;
  } blocked = {};
  Knowledge own;        // empty while it knows just what its block does
  Via via = {};
  Knowledge* meeting = nullptr;  // that it has arrived at
  std::vector<OnStack> on_stack;
};

// Package sanitizer has this in Go.
struct Party {
  uint32_t site;
  int32_t pe;
  uint32_t block, thread, kernel;
};

// A _wg or _wave call that threads have begun.
struct Gathering {
  uint32_t line, count;
  Party first, stray;  // the second is in a call at another line, if it has a site
};

struct Block {
  uint32_t actor = 0;
  Time now = 0;  // 0 until an access needs one
  Time last = 0, barrier = 0, wave[16] = {};
  Time met = 0, previous_barrier = 0;  // its last barrier, even a hidden one, and the last before that which orders
  int hidden_barriers = 0;             // to come: those of an _nbi_wg call, which rocSHMEM's lacks
  Gathering gathering = {}, wave_gathering[16] = {};
  bool has_split = false;  // over such a call, which puts its later ones out of step too
  Time start = 0;  // its stream's earlier work was over by then
  // Has any thread made a plain store, a fence, or knowledge of its own?
  bool stored = false, fenced = false, learned = false;
  Knowledge knowledge, of_ended_threads;
  Via via = {};
  Cell ordered[16] = {};  // accesses that were found to happen before all its threads
  std::vector<Thread> threads;

  void make_threads(uint32_t count) {
    for (uint32_t i = 0; i < count; i++) threads.push_back({this, i});
  }
};

// One release to a word.
struct Release {
  uint64_t before, after;  // the word's values
  Time time;               // of the write
  Via via;
  Knowledge knowledge;  // with that of the earlier releases
};

// A word through which threads synchronize.
struct Word {
  uint32_t number, size;
  Release base = {};  // stands for all that came before the history
  std::vector<Release> history;

  const Release& release(size_t count) const { return count ? history[count - 1] : base; }
  const Release& newest() const { return release(history.size()); }
};

// What a put's thread knew, in case someone waits for a word of it.
struct Put {
  Via via;
  Knowledge knowledge;
  const Shadow* shadow;
  size_t words;
};

// A barrier. No member can be two rounds ahead of another.
struct Meeting {
  Knowledge rounds[2];
  std::map<uint64_t, unsigned> arrivals;  // by member
  std::map<int, Cell> entries;            // the last of each PE's kernels
  Knowledge& next(uint64_t member) { return rounds[arrivals[member]++ % 2]; }
};

// Package sanitizer has this in Go. Of a call that some threads missed, bytes of object_size made it.
struct Finding {
  uint32_t problem, missing;
  Party earlier, later;
  uint32_t via;            // a site
  uint32_t object, freed;  // labels
  int32_t pe;              // that has the object
  int64_t offset;
  uint64_t bytes, object_size;
};

// The addresses, at home, of the running thread's last plain load and store, or 0. A hook comes
// before its access, so to other blocks these two may still be under way.
struct Latest {
  uintptr_t load, store;
};

constexpr uint32_t kMostFindings = 62;

struct Job {
  // Go reads these two without the lock.
  uint32_t found = 0, running = 0;
  Table<Finding> findings{kMostFindings + 2};
  bool exhausted = false;

  Sites sites;
  Memory memory;
  Table<Epoch> epochs;
  Table<Actor> actors;
  Table<Channel> channels{1u << 24};
  std::map<std::tuple<int, int, int>, uint32_t> channel_numbers;  // by PE, context and target
  std::map<uintptr_t, Word> words;                                // by their address at home
  std::deque<Put> puts;                                           // in order of time
  size_t puts_kept = 0;                                           // at the last sweep
  std::map<uint64_t, Meeting> meetings;
  std::map<uint32_t, const Latest*> latest;  // of the running blocks, by actor
  std::deque<Block> hosts, streams;
  Lane lanes;
  uint32_t keys = 1, word_count = 0, signal_count = 0, launch_count = 0;

  Job(int pes, uint32_t events) : epochs(events), actors(events / 8 + 2 * pes + 2), lanes(kDeviceFenced + pes) {}

  bool is_mapped() const {
    return findings.is_mapped() && sites.is_mapped() && epochs.is_mapped() && actors.is_mapped() && channels.is_mapped();
  }

  // Fails the job for want of room. Until it has stopped, numbers are used again, so nothing more is reported.
  SLOW void give_up() {
    Lock lock;
    if (!std::exchange(exhausted, true)) __atomic_store_n(&found, findings.add({kExhausted}), __ATOMIC_RELEASE);
  }

  template <class T> uint32_t add(Table<T>& table, const T& item) {
    uint32_t number = table.add(item);
    return number ? number : (give_up(), table.last());
  }

  uint32_t new_keys(uint32_t count) {
    if (keys > UINT32_MAX - count) give_up(), keys = 1;
    return (keys += count) - count;
  }

  uint32_t channel(int pe, int context, int target) {
    Lock lock;
    uint32_t& number = channel_numbers[{pe, context, target}];
    if (number) return number;
    uint32_t wider = target != HIPX_SAN_ALL_PES                ? channel(pe, context, HIPX_SAN_ALL_PES)
                     : context >= 0 && context != kAllContexts ? channel(pe, kAllContexts, HIPX_SAN_ALL_PES)
                                                               : 0;
    lanes += 3;
    return number = add(channels, {lanes - 3, lanes - 2, lanes - 1, wider ? &channels[wider] : nullptr, context});
  }

  void forget_words(uintptr_t begin, size_t size) { words.erase(words.lower_bound(begin), words.lower_bound(begin + size)); }
};

}  // namespace san
