// One packed or vector atomic for several values of a row.
$kernel void __launch_bounds__($bounds) update(Call<Key> call, unsigned) {
  forEach(call, blockIdx.x, gridDim.x,
          [&](unsigned number, Total total) { commit(call, number, total); });
}
