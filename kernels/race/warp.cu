// Lanes that hold the same key combine their values, and the first of them updates the table.
$kernel void __launch_bounds__(1024) update(Call<Key> call, unsigned) {
  const unsigned lane = threadIdx.x % 32;
  for (size_t i = threadOfGrid(); i < call.count; i += threadsOfGrid()) {
    const unsigned key = keyAt(call, i);
    Total total = {{toPart(valueAt(call, i))}};
    const unsigned active = __activemask();
    const unsigned peers = __match_any_sync(active, key);
    const unsigned rank = __popc(peers & ((1u << lane) - 1));
    // A tree over each group: every round, a lane takes from the next, and every other drops out.
    unsigned later = peers & (~1u << lane);
    for (unsigned step = 1; __any_sync(active, later != 0); step *= 2) {
      const Total next = shuffle(active, total, later ? __ffs(later) - 1 : lane);
      if (later) total = combine(total, next);
      later &= __ballot_sync(active, (rank & step) == 0);
    }
    if (rank == 0 && key < call.targets) commit(call, key, total);
  }
}
