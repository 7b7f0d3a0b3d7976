constexpr unsigned parts = $parts;
constexpr unsigned words = $slots, slots = 2 * words;  // two keys count in each word

// Neighbouring blocks read the same input together, and each counts one range of keys in 16 bits.
// The thread that makes a counter wrap sees so in the old word, and makes up for it in the table.
$kernel void __launch_bounds__(1024) update(Call<Key> call, unsigned) {
  extern __shared__ unsigned pairs[];
  const unsigned first = blockIdx.x % parts * slots;
  const auto add = [&](unsigned slot, unsigned count) {
    if (slot < slots && first + slot < call.targets) commit(call, first + slot, Total{{count}});
  };
  for (unsigned word = threadIdx.x; word < words; word += blockDim.x) pairs[word] = 0;
  __syncthreads();
  forEachUnchecked(call, blockIdx.x / parts, gridDim.x / parts, [&](unsigned key, Total) {
    // Each lane has a spare word for the keys of other ranges, which spares a branch.
    const unsigned slot = min(key - first, slots + threadIdx.x % 32 * 2),
                   one = slot % 2 ? 0x10000 : 1;
    const unsigned old = atomicAdd(&pairs[slot / 2], one);
    if (~old & one * 0xffff) return;
    add(slot, 0x10000);
    if (one == 1) add(slot + 1, old == ~0u ? 0xffff : ~0u);  // the carry was none of that key's
  });
  __syncthreads();
  const unsigned start = blockIdx.x * (slots / gridDim.x) / 32 * 32;
  for (unsigned k = threadIdx.x; k < slots; k += blockDim.x) {
    const unsigned slot = (start + k) % slots;
    add(slot, pairs[slot / 2] >> slot % 2 * 16 & 0xffff);
  }
}
