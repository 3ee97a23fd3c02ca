// The votes and shuffles that take a mask, for a platform where the live lanes that
// reach a call together take part in it anyway.
#pragma once

#define __activemask() __ballot(1)
#define __ballot_sync(mask, vote) (__ballot(vote) & (mask))
#define __any_sync(mask, vote) (__ballot_sync(mask, vote) != 0)
#define __all_sync(mask, vote) (__ballot_sync(mask, !(vote)) == 0)
#define __shfl_sync(mask, ...) __shfl(__VA_ARGS__)
#define __shfl_up_sync(mask, ...) __shfl_up(__VA_ARGS__)
#define __shfl_down_sync(mask, ...) __shfl_down(__VA_ARGS__)
#define __shfl_xor_sync(mask, ...) __shfl_xor(__VA_ARGS__)
