// What every kernel has included before it. The functions and most constants are not
// here: api.go has the table from which those that a source uses are declared.
#ifndef ROCSHMEM_HPP
#define ROCSHMEM_HPP
#include <rocshmem/collective.hpp>
#include <rocshmem/wait.hpp>

namespace rs {

// Constants cannot know the size of the job, so these sizes stand for its teams.
enum { WORLD_SIZE = -1, SHARED_SIZE = -2 };

RS_INLINE rocshmem_team_t resolved(rocshmem_team_t team) {
  return team.size >= 0 ? team : team.size == SHARED_SIZE && RS_NETWORK ? nullptr : world_team();
}

// Returns where a file is among the user's headers, counting from 1, or 0.
RS_INLINE constexpr unsigned header_number(const char *file) {
  const char *names[] = {"", RS_HEADER_NAMES};
  for (unsigned n = 1; n < sizeof names / sizeof *names; n++) {
    unsigned i = 0;
    while (file[i] && file[i] == names[n][i]) i++;
    if (file[i] == names[n][i]) return n;
  }
  return 0;
}
template <unsigned value> constexpr unsigned folded = value;
#define RS_LINE (rs::folded<(rs::header_number(__FILE__) << 20 | __LINE__)>)

// The type of rocshmem_ctx_array.
struct Contexts {
  RS_INLINE rocshmem_ctx_t operator[](int64_t i) const { return rocshmem_ctx_t{i >= 0 && i < state().max_contexts ? int(i) + 1 : -1, 0, 1, 0}; }
};

} // namespace rs

namespace rocshmem {

static __device__ constexpr rocshmem_ctx_t ROCSHMEM_CTX_DEFAULT = {0, 0, 1, 0}, ROCSHMEM_CTX_INVALID = {-1, 0, 1, 0};
static __device__ constexpr rocshmem_team_t ROCSHMEM_TEAM_WORLD = {0, 0, 1, rs::WORLD_SIZE}, ROCSHMEM_TEAM_INVALID = nullptr;

RS_INLINE bool operator==(rocshmem_ctx_t a, rocshmem_ctx_t b) { return a.id == b.id; }
RS_INLINE bool operator!=(rocshmem_ctx_t a, rocshmem_ctx_t b) { return a.id != b.id; }
RS_INLINE bool operator==(rocshmem_team_t a, rocshmem_team_t b) { return a.slot == b.slot && rs::resolved(a).size == rs::resolved(b).size; }
RS_INLINE bool operator!=(rocshmem_team_t a, rocshmem_team_t b) { return !(a == b); }
RS_INLINE rocshmem_team_t::operator bool() const { return *this != nullptr; }

} // namespace rocshmem

#include <rocshmem/api.hpp>
#include <rocshmem/user_sync.hpp>

#endif
