// Each block writes its total down, and one block adds those up in a fixed order.
$kernel void __launch_bounds__(1024) update(Call<Key> call, unsigned) {
  const Total total = totalOfBlock(call);
  if (threadIdx.x > 0) return;
  if (blockIdx.x == 0) *static_cast<unsigned*>(call.scratch[0]) = gridDim.x;
  static_cast<Total*>(call.scratch[1])[blockIdx.x] = total;
}

$kernel void __launch_bounds__(1024) finish(Call<Key> call, unsigned) {
  Total total = identity();
  for (unsigned k = threadIdx.x; k < *static_cast<unsigned*>(call.scratch[0]); k += blockDim.x) {
    total = combine(total, static_cast<Total*>(call.scratch[1])[k]);
  }
  total = acrossBlock(total);
  if (threadIdx.x == 0) store(call, 0, 0, total);
}
