// Sums each key's rows in a fixed order, without atomics. So that a hot key is not left to a few
// threads, every aligned chunk of sorted rows that lies within one run is summed beforehand, and
// every `fan` such sums again. Level 0 is the rows themselves.
constexpr unsigned levels = $levels, chunkBits = $chunkBits, fanBits = $fanBits, depth = $depth;
__device__ inline unsigned bitsOf(unsigned level) {
  return level > 0 ? chunkBits + (level - 1) * fanBits : 0;
}

template <class Key>
__device__ inline Total* sumsOf(const Call<Key>& call, unsigned level) {
  size_t before = 0;
  for (unsigned lower = 1; lower < level; ++lower) before += call.count >> bitsOf(lower);
  return static_cast<Total*>(call.scratch[4]) + before * packsInRow;
}

// From `begin` to `end`, which are whole chunks of that level.
template <class Key>
__device__ inline Total sumOver(const Call<Key>& call, const Entries<Key>& entries, unsigned level,
                                unsigned begin, unsigned end, unsigned place) {
  Total total = identity();
  if (level > 0) {
    const Total* sums = sumsOf(call, level) + place;
#pragma unroll(sizeof(Total) > 16 ? (depth + 1) / 2 : depth)
    for (size_t k = begin >> bitsOf(level); k < end >> bitsOf(level); ++k) {
      total = combine(total, sums[k * packsInRow]);
    }
    return total;
  }
  // Apart from the loop below, whose registers its narrow loads would take.
  if (contiguous && !holdsWhole<Values>(call.values)) {
#pragma unroll 1
    for (unsigned i = begin; i < end; ++i)
      total = combine(total, toTotal(valuesAt(call, entries.rowAt(i), place)));
    return total;
  }
#pragma unroll 1
  for (unsigned i = begin; i < end; i += depth) {
    unsigned rows[depth];
    Loaded values[depth];
#pragma unroll
    for (unsigned d = 0; d < depth; ++d) rows[d] = entries.rowAt(min(i + d, end - 1));
#pragma unroll
    for (unsigned d = 0; d < depth; ++d) {
      if (i + d < end) values[d] = valuesAt(call, rows[d], place);
    }
#pragma unroll
    for (unsigned d = 0; d < depth; ++d) {
      if (i + d < end) total = combine(total, toTotal(values[d]));
    }
  }
  return total;
}

$kernel void __launch_bounds__(256) sumChunks(Call<Key> call, unsigned level) {
  const Entries<Key> entries(call, passes);
  const unsigned bits = bitsOf(level);
  for (size_t task = threadOfGrid(); task < size_t(entries.count >> bits) * packsInRow;
       task += threadsOfGrid()) {
    const unsigned begin = unsigned(task / packsInRow) << bits, end = begin + (1 << bits);
    const auto ends = entries.template several<2>(begin, end - 1 - begin);
    if (ends.at[0].key != ends.at[1].key) continue;
    sumsOf(call, level)[task] = sumOver(call, entries, level - 1, begin, end, task % packsInRow);
  }
}

$kernel void __launch_bounds__(256, depth > 4 ? 3 : 4) update(Call<Key> call, unsigned) {
  const Entries<Key> entries(call, passes);
  for (size_t task = threadOfGrid(); task < call.targets * packsInRow; task += threadsOfGrid()) {
    const unsigned key = unsigned(task) / packsInRow, place = unsigned(task) % packsInRow;
    const Run run = runsOf(call)[key];
    Total total = identity();
    for (unsigned at = run.begin; at < run.end;) {
      // The largest chunks that start here, up to where a larger one does.
      unsigned level = 0, stop = run.end;
      for (; level < levels; ++level) {
        const unsigned size = 1 << bitsOf(level + 1), start = (at + size - 1) & -size;
        if (start + size > run.end) break;
        stop = start > at ? start : run.end & -size;
        if (start > at) break;
      }
      total = combine(total, sumOver(call, entries, level, at, stop, place));
      at = stop;
    }
    store(call, key, place, total);
  }
}
