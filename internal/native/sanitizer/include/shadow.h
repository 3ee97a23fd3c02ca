// Shadow memory, and the buffers that it belongs to.
#pragma once

namespace san {

// One access to some bytes of an aligned word. It is read and written whole, with no lock: two
// threads at the same instant can lose a race, but cannot invent one.
struct Cell {
  uint64_t bits;

  static Cell of(Time time, uint32_t thread, uint32_t site) { return {uint64_t(time) << 32 | site << 18 | thread << 8}; }
  Cell with(unsigned mask) const { return {(bits & ~uint64_t(0xff)) | mask}; }
  unsigned mask() const { return bits & 0xff; }
  uint32_t thread() const { return bits >> 8 & 0x3ff; }
  uint32_t site() const { return uint32_t(bits) >> 18; }
  Time time() const { return bits >> 32; }
  bool same_access(Cell other) const { return (bits ^ other.bits) >> 8 == 0; }
};

// The shadow of 8 bytes. When it is full an access is forgotten, which too can only lose a race.
struct Shadow {
  static constexpr int kCells = 4;
  uint64_t cells[kCells];

  Cell operator[](int i) const { return {__atomic_load_n(&cells[i], __ATOMIC_RELAXED)}; }
  void set(int i, Cell cell) { __atomic_store_n(&cells[i], cell.bits, __ATOMIC_RELAXED); }
};

// Returns the mask of the bytes from begin to end that lie in the word at an aligned address.
FAST unsigned mask_in(uintptr_t word, uintptr_t begin, uintptr_t end) {
  return (0xff << (begin > word ? begin - word : 0) & 0xff >> (end < word + 8 ? word + 8 - end : 0)) & 0xff;
}

constexpr size_t kPage = 4096;

// A buffer or a variable.
struct Object {
  uintptr_t begin;  // at home
  uint64_t size;
  uint32_t label;  // 0 if it is not checked
  int32_t pe;
  uint32_t freed = 0;  // the label of the call that freed it
  bool in_block = false;  // it is __shared__
  Shadow* shadow = nullptr;
  uint8_t* written = nullptr;  // of __shared__ memory: for each word, the mask of the bytes that have a value

  size_t words() const { return (begin % 8 + size + 7) / 8 + 1; }
  size_t shadow_bytes() const { return words() * sizeof(Shadow); }
  bool is_mapped() const { return shadow_bytes() >= 4 * kPage; }
  size_t index(uintptr_t address) const { return address / 8 - begin / 8; }

  // Returns false if there is no room.
  bool make_shadow() {
    shadow = static_cast<Shadow*>(is_mapped() ? reserve(shadow_bytes()) : calloc(1, shadow_bytes()));
    if (in_block) written = static_cast<uint8_t*>(calloc(1, words()));
    if (shadow && (written || !in_block)) return true;
    drop_shadow();
    return false;
  }
  void drop_shadow() {
    if (shadow && is_mapped()) munmap(shadow, shadow_bytes());
    else free(shadow);
    free(written);
    shadow = nullptr, written = nullptr;
  }
};

// A range of addresses that lie in one object, or in none that is checked.
struct Extent {
  uintptr_t begin, end;
  const Object* object;
  intptr_t to_home;  // from these addresses to those at home

  FAST bool has(uintptr_t address, size_t size) const { return address >= begin && address < end && size <= end - address; }
};

// What the address of an access turns out to be. If it is bad, the extent is that of the nearest object.
struct Located {
  Extent extent;
  bool bad;
};

// A mapping in which objects lie. Each PE maps the others' heaps at addresses of its own, so one
// mapping of each, its home, stands for all.
struct Mapping {
  size_t size;
  uintptr_t home;
  bool closed;  // nothing else lies in it, so an access outside the objects is bad
};

class Memory {
 public:
  ~Memory() {
    for (Object& o : all) o.drop_shadow();
  }

  // Changes whenever an Extent may have become wrong.
  uint32_t generation() const { return __atomic_load_n(&changes, __ATOMIC_RELAXED); }

  void map(uintptr_t begin, Mapping mapping) { mappings[begin] = mapping, changed(); }

  void unmap(uintptr_t begin) {
    if (mappings.count(begin)) remove(begin, mappings[begin].size);
    mappings.erase(begin);
  }

  // Returns false if there is no room for its shadow.
  bool add(Object object) {
    remove(object.begin, std::max<uint64_t>(object.size, 1));
    if (!object.make_shadow()) return false;
    all.push_back(object);
    objects[object.begin] = &all.back();
    return true;
  }

  // Takes an address that is in a mapping.
  uintptr_t home(uintptr_t address) const {
    auto m = std::prev(mappings.upper_bound(address));
    return address - m->first + m->second.home;
  }

  Object* at(uintptr_t begin) const { return objects.count(begin) ? objects.at(begin) : nullptr; }

  // A kernel may still hold the shadow's address, so only its pages go.
  void retire(Object& object, uint32_t label) {
    object.freed = label;
    if (object.is_mapped()) madvise(object.shadow, object.shadow_bytes(), MADV_DONTNEED);
    changed();
  }

  Located locate(uintptr_t address, size_t size) const {
    Extent unchecked = {address & -kPage, (address & -kPage) + kPage};
    auto m = mappings.upper_bound(address);
    if (m == mappings.begin() || (--m, address - m->first >= m->second.size)) return {unchecked};
    intptr_t to_home = m->second.home - m->first;
    auto extent = [&](const Object* o) { return Extent{o->begin - to_home, o->begin + o->size - to_home, o, to_home}; };
    auto next = objects.upper_bound(address + to_home);
    auto inside = [&](const Object* o) { return o->begin - m->second.home < m->second.size ? o : nullptr; };
    const Object* after = next == objects.end() ? nullptr : inside(next->second);
    const Object* before = next == objects.begin() ? nullptr : inside((--next)->second);
    if (before && address < extent(before).end) return {extent(before), before->freed || !extent(before).has(address, size)};
    if (!m->second.closed) {
      if (before) unchecked.begin = std::max(unchecked.begin, extent(before).end);
      if (after) unchecked.end = std::min(unchecked.end, extent(after).begin);
      return {unchecked};
    }
    // An index is far more often too large than negative.
    if (after && (!before || 4 * (extent(after).begin - address) < address - extent(before).end)) before = after;
    return {before ? extent(before) : Extent{}, true};
  }

 private:
  void changed() { __atomic_add_fetch(&changes, 1, __ATOMIC_RELAXED); }

  void remove(uintptr_t begin, size_t size) {
    auto first = objects.lower_bound(begin);
    if (first != objects.begin() && std::prev(first)->first + std::prev(first)->second->size > begin) --first;
    objects.erase(first, objects.lower_bound(begin + size));
    changed();
  }

  std::map<uintptr_t, Mapping> mappings;
  std::map<uintptr_t, Object*> objects;
  std::deque<Object> all;
  uint32_t changes = 0;
};

}  // namespace san
