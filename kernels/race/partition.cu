// At most 256 buckets are, so with the rounding their pieces fit the ledger.
__device__ inline bool isSplit(unsigned keys, unsigned count) {
  return keys > max(max(count / buckets / 8 * 9, count / 256), tileSize);
}

// Cuts the fullest buckets into pieces, and readies their cells for the atomics that those take.
$kernel void __launch_bounds__(1024) split(Call<Key> call, unsigned) {
  const Dealt dealt = dealtOf(call);
  for (unsigned bucket = blockIdx.x; bucket < buckets; bucket += gridDim.x) {
    const unsigned keys = dealt.ledger.keysOf[bucket];
    if (isSplit(keys, call.count)) {
      const unsigned pieces = keys / max(call.count / piecesOfAll + 1, tileSize) + 1;
      const auto tileAt = [&](size_t k) { return unsigned(k * dealt.tiles / pieces); };
      for (unsigned k = threadIdx.x; k < pieces; k += blockDim.x) {
        dealt.ledger.pieces[atomicAdd(&dealt.ledger.listed, 1)] = {bucket, tileAt(k),
                                                                   tileAt(k + 1)};
      }
    } else if (inScratch || !call.accumulates) {
      continue;
    }
    for (unsigned slot = threadIdx.x; slot < slots; slot += blockDim.x) {
      if (const unsigned key = keyOf(bucket, slot); key < call.targets)
        reset(call, cellsOf(call)[key]);
    }
  }
}

// A warp folds 32 slices, of which each lane brings one, as a word. Their tiles are as far apart as
// the block has warps. They are read in loads of eight slots, which are numbered through all the
// slices and dealt out to the lanes.
template <class Key>
__device__ inline void foldSlices(const Call<Key>& call, unsigned firstTile, unsigned slice,
                                  Total* totals) {
  const Dealt dealt = dealtOf(call);
  constexpr unsigned depth = $depth;
  const unsigned begin = slice & 0xffff, end = slice >> 16;
  const unsigned loads = end > begin ? (end + 7) / 8 - begin / 8 : 0;
  const unsigned upTo = upToLane(loads), all = __shfl_sync(~0u, upTo, 31);
  for (unsigned done = 0; done < all; done += 32 * depth) {
    Several<unsigned, 4> pairs[depth];
    Several<Value, 8> values[depth];
    unsigned wanted[depth];  // a bit for each slot of the load that is in the slice
#pragma unroll
    for (unsigned d = 0; d < depth; ++d) {
      if (done + 32 * d >= all) break;
      const unsigned load = done + 32 * d + threadIdx.x % 32;
      unsigned owner = 0;
      for (unsigned step = 16; step > 0; step /= 2) {
        if (__shfl_sync(~0u, upTo, owner + step - 1) <= load) owner += step;
      }
      const unsigned theirs = __shfl_sync(~0u, slice, owner);
      const int at = 8 * (load + __shfl_sync(~0u, begin / 8 + loads - upTo, owner));
      wanted[d] = 0;
      if (load >= all) continue;
      wanted[d] =
          ~0u << max(int(theirs & 0xffff) - at, 0) & ~(~0u << min(int(theirs >> 16) - at, 8));
      const unsigned i = (firstTile + owner * (blockDim.x / 32)) * tileSize + at;
      pairs[d] = *reinterpret_cast<const Several<unsigned, 4>*>(dealt.slots + i);
      if (hasValues) values[d] = *reinterpret_cast<const Several<Value, 8>*>(dealt.values + i);
    }
#pragma unroll
    for (unsigned d = 0; d < depth; ++d) {
      if (done + 32 * d >= all) break;
#pragma unroll
      for (unsigned k = 0; k < 8; ++k) {
        const unsigned slot =
            wanted[d] >> k & 1 ? pairs[d].at[k / 2] >> k % 2 * 16 & 0xffff : slots;
        foldWithin(totals, slot, slots,
                   Total{{toPart(hasValues ? values[d].at[k] : valueAt(call, 0))}});
      }
    }
  }
}

// Blocks draw tickets: first for the whole buckets, then for the pieces, which even out the end.
$kernel void __launch_bounds__(1024) update(Call<Key> call, unsigned) {
  extern __shared__ Total totals[];
  __shared__ unsigned drawn;
  const Dealt dealt = dealtOf(call);
  const unsigned ahead = threadIdx.x % 32 * (blockDim.x / 32),
                 tickets = buckets + dealt.ledger.listed;
  for (unsigned slot = threadIdx.x; slot < slots; slot += blockDim.x) totals[slot] = identity();
  for (unsigned ticket = blockIdx.x; ticket < tickets; ticket = drawn) {
    const bool whole = ticket < buckets;
    const Piece piece =
        whole ? Piece{ticket, 0, dealt.tiles} : dealt.ledger.pieces[ticket - buckets];
    const bool skipped = whole && isSplit(dealt.ledger.keysOf[ticket], call.count);
    __syncthreads();
    const auto sliceOf = [&](unsigned tile) {
      return tile + ahead < piece.endTile
                 ? reinterpret_cast<const unsigned*>(
                       dealt.slices)[size_t(tile + ahead) * buckets + piece.bucket]
                 : 0;
    };
    unsigned tile = piece.firstTile + threadIdx.x / 32;
    for (unsigned slice = sliceOf(tile); tile < piece.endTile && !skipped; tile += blockDim.x) {
      const unsigned next = sliceOf(tile + blockDim.x);
      foldSlices(call, tile, slice, totals);
      slice = next;
    }
    if (threadIdx.x == 0) drawn = gridDim.x + atomicAdd(&dealt.ledger.tickets, 1);
    __syncthreads();
    for (unsigned slot = threadIdx.x; slot < slots && !skipped; slot += blockDim.x) {
      const Total total = totals[slot];
      totals[slot] = identity();
      const unsigned key = keyOf(piece.bucket, slot);
      if (key >= call.targets) continue;
      if (whole && (inScratch || !call.accumulates)) {
        cellsOf(call)[key] = toCell(total.at[0]);
      } else {
        commit(call, key, total);
      }
    }
  }
}
