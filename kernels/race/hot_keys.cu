constexpr unsigned slots = $slots;
constexpr unsigned copies = $copies;  // slots that one key may hold, for different threads
constexpr unsigned vacant = ~0u;

// A hash table in shared memory, where a slot belongs to the first key that reaches it. Frequent
// keys come early, and so stay on the SM; a key that finds its slot taken goes to the table.
$kernel void __launch_bounds__($bounds) update(Call<Key> call, unsigned) {
  extern __shared__ Total totals[];
  unsigned* owners = reinterpret_cast<unsigned*>(totals + slots);
  for (unsigned slot = threadIdx.x; slot < slots; slot += blockDim.x) {
    totals[slot] = identity();
    owners[slot] = vacant;
  }
  __syncthreads();
  forEach(call, blockIdx.x, gridDim.x, [&](unsigned key, Total total) {
    const unsigned slot = __umulhi((key * copies + threadIdx.x % copies) * 0x9e3779b9u, slots);
    unsigned owner = *static_cast<volatile unsigned*>(&owners[slot]);
    if (owner == vacant) owner = atomicCAS(&owners[slot], vacant, key);
    if (owner == key || owner == vacant) {
      fold(&totals[slot], total);
    } else {
      commit(call, key, total);
    }
  });
  __syncthreads();
  for (unsigned slot = threadIdx.x; slot < slots; slot += blockDim.x) {
    if (owners[slot] != vacant) commit(call, owners[slot], totals[slot]);
  }
}
