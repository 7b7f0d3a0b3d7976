// Calls visit(pack's number, total) for this thread's share of the rows, as one of `blocks` blocks,
// but for those whose key is outside the table. A thread stays in one place of `span` rows, which
// are `apart` from one another, and has `depth` of them in flight.
template <class Key, class Visit>
__device__ inline void forEach(const Call<Key>& call, unsigned block, unsigned blocks,
                               Visit visit) {
  constexpr unsigned depth = $depth, span = $span, apart = $apart;
  const size_t tasks =
      size_t((call.count + span * apart - 1) / (span * apart)) * apart * packsInRow;
  for (size_t task = size_t(block) * blockDim.x + threadIdx.x; task < tasks;
       task += size_t(blocks) * blockDim.x) {
    const unsigned line = task / packsInRow, place = task % packsInRow;
    const unsigned first = line / apart * (apart * span) + line % apart;
#pragma unroll 1
    for (unsigned done = 0; done < span; done += depth) {
      Key keys[depth];
      Loaded values[depth];
#pragma unroll
      for (unsigned d = 0; d < depth; ++d) {
        const unsigned row = min(first + (done + d) * apart, call.count - 1);
        keys[d] = packsInRow == 1 && apart > 1 ? streamed(call.keys + row) : call.keys[row];
        values[d] = packAt(call.values, row, place);
      }
#pragma unroll
      for (unsigned d = 0; d < depth; ++d) {
        const unsigned key = narrowed(keys[d]);
        if (first + (done + d) * apart < call.count && key < call.targets) {
          visit(key * packsInRow + place, toTotal(values[d]));
        }
      }
    }
  }
}
