using Pack = $Pack;
constexpr int size = sizeof(Pack) / sizeof(Value);

// A thread gathers its updates to one aligned group of elements, and sends them as one atomic.
$kernel void __launch_bounds__(1024) update(Call<Key> call, unsigned) {
  const int shift = size_t(call.table) / sizeof(Value) % size;
  int first = -shift;  // the group's first key; an unaligned table starts inside a group
  Part parts[size] = {};
  const auto send = [&] {
    Value values[size];
    bool any = false;
    for (int k = 0; k < size; ++k) {
      values[k] = toValue(parts[k]);
      any |= !isIdentity(parts[k]);
    }
    if (first < 0 || first + size > int(call.targets)) {
      for (int k = 0; k < size; ++k) {
        if (!isIdentity(parts[k])) atomicUpdate(call.table + first + k, values[k]);
      }
    } else if (any) {
      $addPack(reinterpret_cast<Pack*>(call.table + first), $pack);
    }
    for (Part& part : parts) part = noPart();
  };
  forEach(call, blockIdx.x, gridDim.x, [&](unsigned key, Total total) {
    const int place = (key + shift) % size;
    if (int(key) - place != first) {
      send();
      first = int(key) - place;
    }
    for (int k = 0; k < size; ++k)
      parts[k] = k == place ? combine(parts[k], total.at[0]) : parts[k];
  });
  send();
}
