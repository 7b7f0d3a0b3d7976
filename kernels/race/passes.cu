constexpr unsigned parts = $parts;
constexpr unsigned slots = $slots;  // keys in one range

// Each of `parts` neighbouring blocks keeps one range of keys in shared memory and skips the rest.
// They read the same input at the same time, so that most of the repeated reads end in L2.
$kernel void __launch_bounds__(1024) update(Call<Key> call, unsigned) {
  extern __shared__ Total totals[];
  const unsigned first = blockIdx.x % parts * slots;
  for (unsigned slot = threadIdx.x; slot < slots; slot += blockDim.x) totals[slot] = identity();
  __syncthreads();
  // A key outside the table finds no range, or a slot that is never committed.
  forEachUnchecked(call, blockIdx.x / parts, gridDim.x / parts, [&](unsigned key, Total total) {
    foldWithin(totals, key - first, slots, total);
  });
  __syncthreads();
  // Blocks start in different places, or they would all queue for the same sectors.
  const unsigned start = blockIdx.x * (slots / gridDim.x) / 32 * 32;
  for (unsigned k = threadIdx.x; k < slots; k += blockDim.x) {
    const unsigned slot = (start + k) % slots;
    if (first + slot < call.targets) commit(call, first + slot, totals[slot]);
  }
}
