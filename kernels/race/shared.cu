constexpr unsigned copies = $copies;  // interleaved, so that lanes with one key use different banks
constexpr unsigned slots = $slots;
__device__ inline unsigned slotOf(unsigned key, unsigned copy) { return $slot; }

// Each block fills a table of its own in shared memory, and adds that to the real one at the end.
$kernel void __launch_bounds__($bounds) update(Call<Key> call, unsigned) {
  extern __shared__ Total totals[];
  for (unsigned slot = threadIdx.x; slot < slots; slot += blockDim.x) totals[slot] = identity();
  __syncthreads();
  forEach(call, blockIdx.x, gridDim.x, [&](unsigned key, Total total) {
    fold(&totals[slotOf(key, threadIdx.x % copies)], total);
  });
  __syncthreads();
  for (unsigned key = threadIdx.x; key < call.targets * packsInRow; key += blockDim.x) {
    Total total = identity();
#pragma unroll 8
    for (unsigned copy = 0; copy < copies; ++copy) {
      total = combine(total, totals[slotOf(key, (key + copy) % copies)]);
    }
    commit(call, key, total);
  }
}
