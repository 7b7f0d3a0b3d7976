// A thread reads consecutive keys, and updates the table only when the key changes.
$kernel void __launch_bounds__($bounds) update(Call<Key> call, unsigned) {
  unsigned current = 0;
  Total run = identity();
  forEach(call, blockIdx.x, gridDim.x, [&](unsigned key, Total total) {
    if (key != current) {
      commit(call, current, run);
      current = key;
      run = identity();
    }
    run = combine(run, total);
  });
  commit(call, current, run);
}
