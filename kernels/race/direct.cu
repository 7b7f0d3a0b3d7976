// One atomic on the table for each value.
$kernel void __launch_bounds__(1024) update(Call<Key> call, unsigned) {
  for (size_t i = threadOfGrid(); i < size_t(call.count) * width; i += threadsOfGrid()) {
    const unsigned key = keyAt(call, i / width);
    const Value value = valueAt(call, i);
    if (key < call.targets) atomicUpdate(call.table + size_t(key) * width + i % width, value);
  }
}
