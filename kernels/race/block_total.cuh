__device__ inline Total acrossWarp(Total total) {
  for (unsigned step = 16; step > 0; step /= 2) {
    total = combine(total, shuffle(~0u, total, threadIdx.x % 32 ^ step));
  }
  return total;
}

// Of all threads, in a fixed order. Only the first warp gets it.
__device__ inline Total acrossBlock(Total mine) {
  __shared__ Total warps[32];
  mine = acrossWarp(mine);
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = mine;
  __syncthreads();
  return acrossWarp(threadIdx.x < blockDim.x / 32 ? warps[threadIdx.x] : identity());
}

template <class Key>
__device__ inline Total totalOfBlock(const Call<Key>& call) {
  Total mine = identity();
  forEach(call, blockIdx.x, gridDim.x, [&](unsigned, Total total) { mine = combine(mine, total); });
  return acrossBlock(mine);
}
