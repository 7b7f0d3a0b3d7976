// Only reads. The store, which next to never happens, keeps the compiler from dropping the loads.
$kernel void __launch_bounds__($bounds) update(Call<Key> call, unsigned) {
  unsigned keys = call.count;
  Total all = identity();
  $forEach(call, blockIdx.x, gridDim.x, [&](unsigned key, Total total) {
    keys ^= key;
    all = combine(all, total);
  });
  if (keys == 0x9e3779b9u + isIdentity(all)) store(call, 0, 0, all);
}
