// The sum over this lane and those before it.
__device__ inline unsigned upToLane(unsigned mine) {
  for (unsigned step = 1; step < 32; step *= 2) {
    const unsigned before = __shfl_up_sync(~0u, mine, step);
    if (threadIdx.x % 32 >= step) mine += before;
  }
  return mine;
}

struct Prefix {
  unsigned before, all;
};

// Over the block's threads. A barrier must lie between two calls.
__device__ inline Prefix prefixOf(unsigned mine) {
  __shared__ unsigned warps[32];
  const unsigned lane = threadIdx.x % 32, upToMe = upToLane(mine);
  if (lane == 31) warps[threadIdx.x / 32] = upToMe;
  __syncthreads();
  const unsigned ofWarp = lane < blockDim.x / 32 ? warps[lane] : 0, upToWarp = upToLane(ofWarp);
  return {__shfl_sync(~0u, upToWarp - ofWarp, threadIdx.x / 32) + upToMe - mine,
          __shfl_sync(~0u, upToWarp, 31)};
}
