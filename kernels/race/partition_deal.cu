constexpr unsigned buckets = $buckets, slots = $slots;  // a bucket's keys fit shared memory
constexpr unsigned tileSize = $tile, dealers = $dealers;

// Keys are dealt to buckets a sector of the table at a time, so that the hot keys at one end of it
// fall apart. Their higher bits come in so that strided keys do too.
constexpr unsigned grain = 8;
__device__ inline unsigned bucketOf(unsigned key) {
  return (key / grain ^ key / grain / buckets) % buckets;
}
__device__ inline unsigned slotOf(unsigned key) {
  return key / buckets / grain * grain + key % grain;
}
__device__ inline unsigned keyOf(unsigned bucket, unsigned slot) {
  return (slot / grain * buckets + (bucket ^ slot / grain) % buckets) * grain + slot % grain;
}

// One block's work on a bucket that is too full for one.
struct Piece {
  unsigned bucket, firstTile, endTile;
};
constexpr unsigned piecesOfAll = 512;

struct Ledger {
  unsigned tickets, listed;
  unsigned keysOf[buckets];
  Piece pieces[2 * piecesOfAll];
};

struct alignas(4) Slice {
  unsigned short begin, end;  // within its tile
};

struct Dealt {
  Ledger& ledger;
  Slice* slices;  // for each tile and bucket
  unsigned short* slots;
  Value* values;
  unsigned tiles;
};
template <class Key>
__device__ inline Dealt dealtOf(const Call<Key>& call) {
  return {*static_cast<Ledger*>(call.scratch[1]), static_cast<Slice*>(call.scratch[2]),
          static_cast<unsigned short*>(call.scratch[3]), static_cast<Value*>(call.scratch[4]),
          (call.count + tileSize - 1) / tileSize};
}

$kernel void start(Call<Key> call, unsigned) {
  Ledger& ledger = dealtOf(call).ledger;
  if (threadIdx.x == 0) ledger.tickets = ledger.listed = 0;
  for (unsigned bucket = threadIdx.x; bucket < buckets; bucket += blockDim.x)
    ledger.keysOf[bucket] = 0;
}

template <class T>
__device__ inline void prefetchTile(const T* from) {
#if __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(__cvta_generic_to_global(from)),
               "r"(unsigned(tileSize * sizeof(T))));
#endif
}

template <class T>
__device__ inline void copyOut(T* to, const T* from, unsigned count) {
  for (unsigned k = threadIdx.x; k * 16 < count * sizeof(T); k += dealers) {
    reinterpret_cast<uint4*>(to)[k] = reinterpret_cast<const uint4*>(from)[k];
  }
}

// A block orders a tile of keys by bucket in shared memory, and writes their slots in that order.
// The last tile comes first, so that L2 still holds those that are read first.
$kernel void __launch_bounds__(dealers, 1024 / dealers) deal(Call<Key> call, unsigned) {
  // A bucket has a cursor for each few lanes, so that a full one does not make them queue. Keys
  // outside the table go to one more, whose slots are not written: a branch would cost more.
  constexpr unsigned inBucket = $copies, outside = buckets * inBucket;
  constexpr unsigned each = tileSize / dealers, cursorsEach = outside / dealers;
  using Cursors = Several<unsigned, cursorsEach>;
  extern __shared__ uint4 room[];
  __shared__ Cursors ofThreads[dealers + 1];
  const auto addressOf = [&](unsigned key) {
    const unsigned cursor = bucketOf(key) * inBucket + threadIdx.x % inBucket;
    return key < call.targets ? cursor << 18 | slotOf(key) : outside << 18;
  };
  const auto cursorAt = [&](unsigned offset) {
    return reinterpret_cast<unsigned*>(reinterpret_cast<char*>(ofThreads) + offset);
  };
  auto* const orderedSlots = reinterpret_cast<unsigned short*>(room);
  auto* const orderedValues = reinterpret_cast<Value*>(orderedSlots + tileSize);
  const Dealt dealt = dealtOf(call);
  const bool aligned = (size_t(call.keys) | size_t(call.values)) % 16 == 0;
  const unsigned firstCursor = threadIdx.x * cursorsEach;
  unsigned seen[(cursorsEach + inBucket - 1) / inBucket] = {};
  for (int tile = dealt.tiles - 1 - blockIdx.x; tile >= 0; tile -= gridDim.x) {
    const unsigned first = tile * tileSize;
    unsigned addresses[each];  // a cursor's offset in bytes, and below it the slot
    Several<Value, 4> values[each / 4];
    if (aligned && call.count - first >= tileSize) {
#pragma unroll
      for (unsigned d = 0; d < each / 4; ++d) {
        const unsigned i = first + 4 * (d * dealers + threadIdx.x);
        const auto four = streamed(reinterpret_cast<const Several<Key, 4>*>(call.keys + i));
        for (unsigned k = 0; k < 4; ++k) addresses[4 * d + k] = addressOf(narrowed(four.at[k]));
        if (hasValues)
          values[d] = streamed(reinterpret_cast<const Several<Value, 4>*>(call.values + i));
      }
    } else {
#pragma unroll
      for (unsigned k = 0; k < each; ++k) {
        const unsigned i = first + k * dealers + threadIdx.x;
        addresses[k] = addressOf(i < call.count ? keyAt(call, i) : ~0u);
        values[k / 4].at[k % 4] = valueAt(call, min(i, call.count - 1));
      }
    }
    ofThreads[threadIdx.x] = {};
    __syncthreads();
#pragma unroll
    for (const unsigned address : addresses) atomicAdd(cursorAt(address >> 16), 1);
    __syncthreads();
    if (threadIdx.x == 0 && aligned && tile >= gridDim.x) {
      prefetchTile(call.keys + (first - gridDim.x * tileSize));
      if (hasValues) prefetchTile(call.values + (first - gridDim.x * tileSize));
    }

    Cursors mine = ofThreads[threadIdx.x];
    unsigned sum = 0;
    for (const unsigned size : mine.at) sum += size;
    Prefix prefix = prefixOf(sum);
    Slice* const slices = dealt.slices + size_t(tile) * buckets;
#pragma unroll
    for (unsigned c = 0; c < cursorsEach; ++c) {
      const unsigned cursor = firstCursor + c, size = mine.at[c];
      if (cursor % inBucket == 0) slices[cursor / inBucket].begin = prefix.before;
      mine.at[c] = prefix.before;
      prefix.before += size;
      seen[c / inBucket] += size;
      if (cursor % inBucket == inBucket - 1) slices[cursor / inBucket].end = prefix.before;
    }
    ofThreads[threadIdx.x] = mine;
    if (threadIdx.x == 0) ofThreads[dealers].at[0] = prefix.all;
    __syncthreads();

#pragma unroll
    for (unsigned d = 0; d < each / 4; ++d) {
      unsigned at[4];
      // The high half again, but spelled so that the compiler does not keep each in a register.
      for (unsigned k = 0; k < 4; ++k)
        at[k] = atomicAdd(cursorAt(__byte_perm(addresses[4 * d + k], 0, 0x4432)), 1);
      for (unsigned k = 0; k < 4; ++k) {
        orderedSlots[at[k]] = addresses[4 * d + k];
        if (hasValues) orderedValues[at[k]] = values[d].at[k];
      }
    }
    __syncthreads();
    copyOut(dealt.slots + first, orderedSlots, prefix.all);
    if (hasValues) copyOut(dealt.values + first, orderedValues, prefix.all);
  }
  for (unsigned b = 0; b * inBucket < cursorsEach; ++b) {
    if (seen[b] > 0) atomicAdd(&dealt.ledger.keysOf[firstCursor / inBucket + b], seen[b]);
  }
}
