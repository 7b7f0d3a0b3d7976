// A stable radix sort of the keys, each with the number of its row. Keys outside the table drop out
// in the first pass. Keys that are in order already are only counted once, and not moved.
constexpr unsigned passes = $passes, digitBits = $digitBits, digits = 1 << digitBits;
constexpr unsigned sorters = 512, sortedEach = 8, tileSize = sorters * sortedEach;
constexpr unsigned stretches = sorters;  // of the input, each one block's

struct alignas(8) Entry {
  unsigned key, row;
};
struct alignas(8) Run {
  unsigned begin, end;  // among the sorted entries
};
struct Ledger {
  unsigned shuffled;  // some key is less than the one before it
  unsigned kept;
  unsigned ofDigit[digits];
  unsigned before[digits][stretches];
};

template <class Key>
__device__ inline Ledger& ledgerOf(const Call<Key>& call) {
  return *static_cast<Ledger*>(call.scratch[0]);
}
template <class Key>
__device__ inline Run* runsOf(const Call<Key>& call) { return static_cast<Run*>(call.scratch[1]); }
template <class Key>
__device__ inline Entry* writtenBy(const Call<Key>& call, unsigned pass) {
  return static_cast<Entry*>(pass % 2 ? call.scratch[3] : call.scratch[2]);
}

// The entries as they stand after some passes.
template <class Key>
struct Entries {
  const Key* keys;
  const Entry* moved;
  unsigned count;

  __device__ Entries(const Call<Key>& call, unsigned done)
      : keys(call.keys),
        moved(done > 0 && ledgerOf(call).shuffled ? writtenBy(call, done - 1) : nullptr),
        count(moved ? ledgerOf(call).kept : call.count) {}

  // Entries `first`, `first + step` and so on, with a key outside any table where there is none.
  // There is at least one. All loads are issued before any is waited for.
  template <unsigned size>
  __device__ Several<Entry, size> several(unsigned first, unsigned step) const {
    Several<Entry, size> found;
    if (moved) {
      for (unsigned k = 0; k < size; ++k) found.at[k] = moved[min(first + k * step, count - 1)];
    } else {
      Key wide[size];
      for (unsigned k = 0; k < size; ++k) wide[k] = keys[min(first + k * step, count - 1)];
      for (unsigned k = 0; k < size; ++k) found.at[k] = {narrowed(wide[k]), first + k * step};
    }
    for (unsigned k = 0; k < size; ++k)
      found.at[k].key = first + k * step < count ? found.at[k].key : ~0u;
    return found;
  }
  __device__ unsigned rowAt(unsigned i) const { return moved ? moved[i].row : i; }
  __device__ unsigned stretchSize() const {
    return (count - 1) / (stretches * tileSize) * tileSize + tileSize;
  }
  __device__ unsigned usedStretches() const {
    return count > 0 ? (count - 1) / stretchSize() + 1 : 0;
  }
};

__device__ inline unsigned digitOf(unsigned key, unsigned pass) {
  return (key >> pass * digitBits) % digits;
}

$kernel void start(Call<Key> call, unsigned) {
  if (threadOfGrid() == 0) ledgerOf(call).shuffled = 0;
  for (size_t key = threadOfGrid(); key < call.targets; key += threadsOfGrid())
    runsOf(call)[key] = {};
}

$kernel void __launch_bounds__(sorters) countDigits(Call<Key> call, unsigned pass) {
  __shared__ unsigned counts[sorters];
  Ledger& ledger = ledgerOf(call);
  if (pass > 0 && !ledger.shuffled) return;
  const Entries<Key> entries(call, pass);
  const unsigned size = entries.stretchSize();
  bool shuffled = false;
  for (unsigned stretch = blockIdx.x; stretch < entries.usedStretches(); stretch += gridDim.x) {
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (unsigned i = stretch * size + threadIdx.x; i < (stretch + 1) * size; i += tileSize) {
      const auto mine = entries.template several<sortedEach>(i, sorters);
      for (const Entry& entry : mine.at) {
        if (entry.key < call.targets) atomicAdd(&counts[digitOf(entry.key, pass)], 1);
      }
      if (pass > 0 || shuffled) continue;
      const auto next = entries.template several<sortedEach>(i + 1, sorters);
      for (unsigned k = 0; k < sortedEach; ++k) shuffled |= next.at[k].key < mine.at[k].key;
    }
    __syncthreads();
    if (threadIdx.x < digits) ledger.before[threadIdx.x][stretch] = counts[threadIdx.x];
  }
  if (__syncthreads_or(shuffled) && threadIdx.x == 0) ledger.shuffled = 1;
}

$kernel void __launch_bounds__(stretches) sumDigits(Call<Key> call, unsigned pass) {
  Ledger& ledger = ledgerOf(call);
  if (!ledger.shuffled) return;
  const bool used = threadIdx.x < Entries<Key>(call, pass).usedStretches();
  for (unsigned digit = blockIdx.x; digit < digits; digit += gridDim.x) {
    const Prefix prefix = prefixOf(used ? ledger.before[digit][threadIdx.x] : 0);
    ledger.before[digit][threadIdx.x] = prefix.before;
    if (threadIdx.x == 0) ledger.ofDigit[digit] = prefix.all;
    __syncthreads();
  }
}

// The lanes that are `kept` and have the same digit.
__device__ inline unsigned peersOf(unsigned digit, bool kept) {
  unsigned peers = __ballot_sync(~0u, kept);
#pragma unroll
  for (unsigned bit = 1; bit < digits; bit *= 2) {
    const unsigned with = __ballot_sync(~0u, digit & bit);
    peers &= digit & bit ? with : ~with;
  }
  return peers;
}

// A tile is ordered in shared memory first, so that a digit's entries are written together.
$kernel void __launch_bounds__(sorters, 2) moveEntries(Call<Key> call, unsigned pass) {
  constexpr unsigned warps = sorters / 32;
  __shared__ Entry ordered[tileSize];
  __shared__ unsigned shifts[digits];
  auto* const counts = reinterpret_cast<unsigned short(*)[digits]>(ordered);  // of each warp
  Ledger& ledger = ledgerOf(call);
  if (!ledger.shuffled) return;
  const Entries<Key> entries(call, pass);
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32, size = entries.stretchSize();
  const bool hasDigit = threadIdx.x < digits;
  const Prefix smaller = prefixOf(hasDigit ? ledger.ofDigit[threadIdx.x] : 0);
  if (pass == 0 && threadOfGrid() == 0) ledger.kept = smaller.all;
  for (unsigned stretch = blockIdx.x; stretch < entries.usedStretches(); stretch += gridDim.x) {
    unsigned next = hasDigit ? smaller.before + ledger.before[threadIdx.x][stretch] : 0;
    for (unsigned first = stretch * size; first < min((stretch + 1) * size, entries.count);
         first += tileSize) {
      const auto mine =
          entries.template several<sortedEach>(first + warp * sortedEach * 32 + lane, 32);
      unsigned places[sortedEach];
      __syncthreads();
      for (unsigned digit = lane; digit < digits; digit += 32) counts[warp][digit] = 0;
#pragma unroll
      for (unsigned k = 0; k < sortedEach; ++k) {
        const unsigned digit = digitOf(mine.at[k].key, pass),
                       peers = peersOf(digit, mine.at[k].key < call.targets);
        __syncwarp();
        places[k] = counts[warp][digit] + __popc(peers & ((1u << lane) - 1));
        __syncwarp();
        if (peers >> lane == 1) counts[warp][digit] = places[k] + 1;
      }
      __syncthreads();

      unsigned ofDigit = 0;
      for (unsigned w = 0; w < warps && hasDigit; ++w) ofDigit += counts[w][threadIdx.x];
      const Prefix inTile = prefixOf(ofDigit);
      if (hasDigit) {
        for (unsigned w = 0, place = inTile.before; w < warps; ++w) {
          const unsigned ofWarp = counts[w][threadIdx.x];
          counts[w][threadIdx.x] = place;
          place += ofWarp;
        }
        shifts[threadIdx.x] = next - inTile.before;
        next += ofDigit;
      }
      __syncthreads();
#pragma unroll
      for (unsigned k = 0; k < sortedEach; ++k)
        places[k] += counts[warp][digitOf(mine.at[k].key, pass)];
      __syncthreads();
#pragma unroll
      for (unsigned k = 0; k < sortedEach; ++k) {
        if (mine.at[k].key < call.targets) ordered[places[k]] = mine.at[k];
      }
      __syncthreads();
      for (unsigned place = threadIdx.x; place < inTile.all; place += sorters) {
        const Entry entry = ordered[place];
        writtenBy(call, pass)[shifts[digitOf(entry.key, pass)] + place] = entry;
      }
    }
  }
}

$kernel void findRuns(Call<Key> call, unsigned) {
  const Entries<Key> entries(call, passes);
  constexpr unsigned each = 4;
  for (size_t first = threadOfGrid(); first <= entries.count && entries.count > 0;
       first += each * threadsOfGrid()) {
    const auto here = entries.template several<each>(first, threadsOfGrid());
    const auto before = entries.template several<each>(first - 1, threadsOfGrid());
    for (unsigned k = 0; k < each; ++k) {
      const unsigned key = here.at[k].key, ended = before.at[k].key,
                     i = first + k * threadsOfGrid();
      if (key != ended && key < call.targets) runsOf(call)[key].begin = i;
      if (key != ended && ended < call.targets) runsOf(call)[ended].end = i;
    }
  }
}
