// Comes last. From here on, in the user's code, the language's own synchronizations
// are those of sync.hpp, and are recorded in the log.
#ifndef ROCSHMEM_USER_SYNC_HPP
#define ROCSHMEM_USER_SYNC_HPP
#include <rocshmem/log.hpp>

namespace rs {

RS_INLINE void user_sync_block(int line) {
  record<LOG_SYNCTHREADS>(line);
  sync_block(line);
  synced();
}

RS_INLINE int logged_vote(int vote, int line) { return record<LOG_SYNCTHREADS>(line), vote; }
RS_INLINE WaveSync user_sync_wave(int line) { return record<LOG_SYNCWARP>(line), WaveSync{line}; }

} // namespace rs

#define __syncthreads() rs::user_sync_block(RS_LINE)
#define __syncthreads_or(...) rs::after_vote(__syncthreads_or(rs::logged_vote(__VA_ARGS__, RS_LINE)), RS_LINE)
#define __syncthreads_and(...) rs::after_vote(__syncthreads_and(rs::logged_vote(__VA_ARGS__, RS_LINE)), RS_LINE)
#define __syncthreads_count(...) rs::after_vote(__syncthreads_count(rs::logged_vote(__VA_ARGS__, RS_LINE)), RS_LINE)
#define __syncwarp(...) rs::user_sync_wave(RS_LINE)(__VA_ARGS__)

#endif
