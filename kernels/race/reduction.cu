// Each thread totals its share in a register, shuffles combine those, and a block sends one atomic.
$kernel void __launch_bounds__(1024) update(Call<Key> call, unsigned) {
  const Total total = totalOfBlock(call);
  if (threadIdx.x == 0) commit(call, 0, total);
}
