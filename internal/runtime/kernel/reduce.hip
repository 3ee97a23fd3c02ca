// One member's share of a reduction that the host calls. The host puts typedefs of
// T and Op before this, and has the barriers on either side.

struct Grid {
  static RS_INLINE unsigned index() { return blockIdx.x * blockDim.x + threadIdx.x; }
  static RS_INLINE unsigned count() { return gridDim.x * blockDim.x; }
};

extern "C" __global__ void reduce_share(rocshmem_team_t team, uint64_t source, uint64_t dest, uint64_t n) {
  rs::reduce_mapped<Grid, Op, T>(team, rs::Share{source, dest, n, 0, team.size});
}
