// Calls visit(key, total) for this thread's share of the input, as one of `blocks` blocks. Whole
// tiles are read by wide loads, `depth` of them in flight; the ragged ends, one by one. So is all
// of it when the keys and the values never reach an aligned address together.
template <class Key, class Visit>
__device__ inline void forEachUnchecked(const Call<Key>& call, unsigned block, unsigned blocks,
                                        Visit visit) {
  constexpr unsigned depth = $depth;
  constexpr unsigned inLoad = hasValues || sizeof(Key) > 4 ? 4 : 16 / sizeof(Key);
  using KeyLoad = Several<Key, inLoad>;
  using ValueLoad = Several<Value, inLoad>;
  const size_t toAligned = hasKeys ? -size_t(call.keys) % alignof(KeyLoad) / sizeof(Key)
                                   : -size_t(call.values) % alignof(ValueLoad) / sizeof(Value);
  const unsigned head = min(unsigned(toAligned), call.count);
  const bool aligned = !hasValues || size_t(call.values + head) % alignof(ValueLoad) == 0;
  const unsigned tileSize = inLoad * depth * blockDim.x;
  const unsigned tiles = aligned ? (call.count - head) / tileSize : 0;
  for (unsigned tile = block; tile < tiles; tile += blocks) {
    KeyLoad keys[depth];
    ValueLoad values[depth];
#pragma unroll
    for (unsigned d = 0; d < depth; ++d) {
      const unsigned i = head + tile * tileSize + inLoad * ($place);
      if (hasKeys) keys[d] = *reinterpret_cast<const KeyLoad*>(call.keys + i);
      if (hasValues) values[d] = *reinterpret_cast<const ValueLoad*>(call.values + i);
    }
#pragma unroll
    for (unsigned k = 0; k < inLoad * depth; ++k) {
      visit(hasKeys ? narrowed(keys[k / inLoad].at[k % inLoad]) : 0,
            Total{{toPart(hasValues ? values[k / inLoad].at[k % inLoad] : valueAt(call, 0))}});
    }
  }
  const unsigned tiled = tiles * tileSize;
  for (size_t rest = block * blockDim.x + threadIdx.x; rest < call.count - tiled;
       rest += blocks * blockDim.x) {
    const size_t i = rest < head ? rest : rest + tiled;
    visit(keyAt(call, i), Total{{toPart(valueAt(call, i))}});
  }
}

// The same, but for the keys outside the table.
template <class Key, class Visit>
__device__ inline void forEach(const Call<Key>& call, unsigned block, unsigned blocks,
                               Visit visit) {
  forEachUnchecked(call, block, blocks, [&](unsigned key, Total total) {
    if (key < call.targets) visit(key, total);
  });
}
