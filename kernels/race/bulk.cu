// A warp puts 32 packs into shared memory, and the copy engine adds each row among them to global
// memory. It would flush subnormal numbers to zero, so tiny values go by atomics.
$kernel void __launch_bounds__($bounds) update(Call<Key> call, unsigned) {
  constexpr unsigned depth = $depth;
  extern __shared__ Total totals[];
  const unsigned lane = threadIdx.x % 32;
  Total* const mine = totals + threadIdx.x / 32 * 32 * depth + lane;
  const size_t tasks = size_t(call.count) * packsInRow;
  for (size_t first = threadOfGrid() / 32 * 32 * depth; first < tasks;
       first += threadsOfGrid() * depth) {
    unsigned keys[depth];
    Loaded values[depth];
#pragma unroll
    for (unsigned d = 0; d < depth; ++d) {
      const size_t task = min(first + 32 * d + lane, tasks - 1);
      keys[d] = first + 32 * d + lane < tasks ? keyAt(call, task / packsInRow) : ~0u;
      values[d] = packAt(call.values, task / packsInRow, task % packsInRow);
    }
    asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
    __syncwarp();
    unsigned byAtomics = size_t(cellsOf(call)) % 16 == 0 ? 0 : ~0u;  // a bit for each d
#pragma unroll
    for (unsigned d = 0; d < depth; ++d) {
      const Total total = mine[32 * d] = toTotal(values[d]);
      for (const Part part : total.at) byAtomics |= isTiny(part) << d;
    }
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncwarp();
    byAtomics = __reduce_or_sync(~0u, byAtomics);
#pragma unroll
    for (unsigned d = 0; d < depth; ++d) {
      if (keys[d] >= call.targets) continue;
      const unsigned place = (first + 32 * d + lane) % packsInRow,
                     number = keys[d] * packsInRow + place;
      if (byAtomics >> d & 1) {
        commit(call, number, mine[32 * d]);
      } else if (place == 0 || lane == 0) {
        asm volatile(
            "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%0], [%1], %2;" ::"l"(
                __cvta_generic_to_global(cellsOf(call) + size_t(number) * pack)),
            "r"(unsigned(__cvta_generic_to_shared(mine + 32 * d))),
            "r"(min(packsInRow - place, 32 - lane) * unsigned(sizeof(Total)))
            : "memory");
      }
    }
    asm volatile("cp.async.bulk.commit_group;" ::: "memory");
  }
  asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
}
