// From scratch to the table.
$kernel void merge(Call<Key> call, unsigned) {
  for (size_t number = threadOfGrid(); number < call.targets * packsInRow;
       number += threadsOfGrid()) {
    const unsigned key = unsigned(number) / packsInRow, place = unsigned(number) % packsInRow;
    Total total = identity();
#pragma unroll 16
    for (unsigned copy = 0; copy < tables; ++copy) {
      const Cell* row = cellsOf(call) + size_t(copy * pitchOf(call.targets) + key) * width;
      for (unsigned k = 0; k < pack; ++k) {
        if (isInRow(place, k)) total.at[k] = combine(total.at[k], row[columnOf(place, k)]);
      }
    }
    store(call, key, place, total);
  }
}
