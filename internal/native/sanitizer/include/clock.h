// Vector clocks, as persistent tries.
//
// Tens of thousands of threads may add to one counter, and each then knows of all before it. To
// copy a clock for each would be quadratic. Here clocks share all but the path that differs, and a
// join skips what they share. Changing a clock, or dropping one, needs the lock.
#pragma once

namespace san {

// Times come from one counter for the whole job. 0 is before everything.
using Time = uint32_t;

// A node of height 0 holds the times of 16 keys, and each further level multiplies that by 8. A
// child may be lower than its level allows, and then has the first keys of its range. From kLanes
// up, the keys are lanes, and the children of the lowest nodes are the roots of their clocks.
struct Node {
  uint32_t references, height;
  uint64_t version;  // no other node, or state of this one, has had it
  union {
    Time time[16];
    Node* child[8];
  };
};

namespace trie {

constexpr uint32_t kLanes = 32;

inline Node* spare;
inline uint64_t versions;

// Returns how many of a key's bits lie below a node's children, and below the node itself.
constexpr int shift(uint32_t height) { return height >= kLanes ? 3 * (height - kLanes) : 3 * height + 1; }
constexpr int width(uint32_t height) { return shift(height) + 3; }
constexpr uint64_t below(uint64_t key, uint32_t height) { return key & ((uint64_t(1) << shift(height)) - 1); }

inline Node* hold(Node* n) {
  if (n) n->references++;
  return n;
}

void recycle(Node* n);

FAST void drop(Node* n) {
  if (n && !--n->references) recycle(n);
}

SLOW void recycle(Node* n) {
  for (int i = 0; n->height && i < 8; i++) drop(n->child[i]);
  n->child[0] = spare;
  spare = n;
}

inline void assign(Node*& slot, Node* n) {
  hold(n);
  drop(slot);
  slot = n;
}

// Nodes are never given back to the C library, so they can come from it many at a time.
SLOW void add_spares() {
  constexpr int kCount = 512;
  Node* nodes = new Node[kCount];
  for (int i = kCount; i--;) nodes[i].child[0] = std::exchange(spare, &nodes[i]);
}

// Returns a node with the contents of another, and with no reference to it yet.
inline Node* make(const Node& contents) {
  if (!spare) add_spares();
  Node* n = std::exchange(spare, spare->child[0]);
  *n = contents;
  n->references = 0;
  n->version = ++versions;
  for (int i = 0; n->height && i < 8; i++) hold(n->child[i]);
  return n;
}

// Makes the path to a key the root's own, and returns the node of that height at its end.
inline Node* own_path(Node*& root, uint32_t lowest, uint64_t key) {
  for (Node** slot = &root;;) {
    uint32_t height = *slot ? (*slot)->height : lowest;
    while (key >> width(height)) height++;
    if (!*slot || (*slot)->height < height) {
      Node taller = {0, height};
      taller.child[0] = *slot;
      assign(*slot, make(taller));
    } else if ((*slot)->references > 1) {
      assign(*slot, make(**slot));
    } else {
      (*slot)->version = ++versions;
    }
    if (height == lowest) return *slot;
    slot = &(*slot)->child[key >> shift(height)];
    key = below(key, height);
  }
}

// Returns the node of that height which has the key, or null.
FAST const Node* find(const Node* n, uint32_t lowest, uint64_t key) {
  while (n && !(key >> width(n->height))) {
    if (n->height == lowest) return n;
    const Node* next = n->child[key >> shift(n->height)];
    key = below(key, n->height);
    n = next;
  }
  return nullptr;
}

// Two large clocks that share nothing are often joined again after a small change.
struct Joined {
  uint64_t first, second;
  Node* result;
};
inline Joined joined[1 << 13];

inline void forget_joins() {
  for (Joined& j : joined) drop(j.result), j = {};
}

// Returns the later time of each key. The result is a or b if it can be.
inline Node* join(Node* a, Node* b) {
  if (a == b || !b) return a;
  if (!a) return b;
  if (a->height < b->height || (a->height == b->height && a->version > b->version)) std::swap(a, b);
  Node both = {0, a->height};
  bool level = a->height == b->height;
  Joined* known = nullptr;
  unsigned held = 0;  // the children that may be new
  if (a->height == 0) {
    for (int i = 0; i < 16; i++) both.time[i] = std::max(a->time[i], b->time[i]);
  } else {
    int differing = 0;
    for (int i = 0; level && i < 8; i++) differing += a->child[i] && b->child[i] && a->child[i] != b->child[i];
    if (differing > 1 && a->height < kLanes) known = &joined[mix(a->version << 32, b->version) % std::size(joined)];
    if (known && known->first == a->version && known->second == b->version) return known->result;
    for (int i = 0; i < 8; i++) {
      Node *x = a->child[i], *y = level ? b->child[i] : i == 0 ? b : nullptr;
      both.child[i] = x == y || !y ? x : !x ? y : (held |= 1 << i, hold(join(x, y)));
    }
  }
  auto equals = [&](const Node* n) { return memcmp(n->time, both.time, sizeof both.time) == 0; };
  Node* result = equals(a) ? a : level && equals(b) ? b : make(both);
  for (; held; held &= held - 1) drop(both.child[__builtin_ctz(held)]);
  if (known) known->first = a->version, known->second = b->version, assign(known->result, result);
  return result;
}

// Returns the times of the keys from begin to end alone.
inline Node* slice(Node* n, int64_t begin, int64_t end) {
  if (!n || end <= 0 || begin >= int64_t(1) << width(n->height)) return nullptr;
  if (begin <= 0 && end >= int64_t(1) << width(n->height)) return n;
  Node part = {0, n->height};
  for (int64_t i = 0; !n->height && i < 16; i++) part.time[i] = i >= begin && i < end ? n->time[i] : 0;
  for (int64_t i = 0; n->height && i < 8; i++) {
    part.child[i] = slice(n->child[i], begin - (i << shift(n->height)), end - (i << shift(n->height)));
  }
  return make(part);
}

}  // namespace trie

using Lane = uint32_t;

// A view of one lane's clock, which lasts until its owner changes.
struct Clock {
  Node* root;
  FAST Time operator[](uint32_t key) const {
    const Node* leaf = trie::find(root, 0, key);
    return leaf ? leaf->time[key % 16] : 0;
  }
};

// A vector clock for each lane.
class Knowledge {
 public:
  Knowledge() = default;
  Knowledge(const Knowledge& other) : root(trie::hold(other.root)), absorbed(other.absorbed) {}
  Knowledge& operator=(const Knowledge& other) { return trie::assign(root, other.root), absorbed = other.absorbed, *this; }
  ~Knowledge() { trie::drop(root); }

  bool empty() const { return !root; }

  FAST Clock operator[](Lane lane) const {
    const Node* n = trie::find(root, trie::kLanes, lane);
    return {n ? n->child[lane % 8] : nullptr};
  }

  void raise(Lane lane, uint32_t key, Time time) {
    if ((*this)[lane][key] < time) trie::own_path(slot(lane), 0, key)->time[key % 16] = time;
  }

  // Joins one lane into another, or only its keys from begin to end.
  void extend(Lane lane, Lane from, int64_t begin = 0, int64_t end = INT64_MAX) {
    if (!(*this)[from].root) return;
    Node* part = trie::hold(trie::slice((*this)[from].root, begin, end));
    Node* both = trie::hold(trie::join((*this)[lane].root, part));
    if (both != (*this)[lane].root) trie::assign(slot(lane), both);
    trie::drop(both), trie::drop(part);
  }

  void join(const Knowledge& other) {
    if (!other.root || other.root == root || other.root->version == absorbed) return;
    if (!root || other.absorbed == root->version) return void(*this = other);
    trie::assign(root, trie::join(root, other.root));
    absorbed = other.root->version;
  }

 private:
  Node*& slot(Lane lane) { return trie::own_path(root, trie::kLanes, lane)->child[lane % 8]; }

  Node* root = nullptr;
  // The version of the root that was last joined in. Knowledge only grows, so it still has all of that one.
  // This spares most joins along a chain in which each thread acquires from the one before.
  uint64_t absorbed = 0;
};

}  // namespace san
