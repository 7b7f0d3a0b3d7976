// Warps are dealt out over copies of the table, which spreads a hot key over L2's slices.
$kernel void __launch_bounds__($bounds) update(Call<Key> call, unsigned) {
  const unsigned warp = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  const unsigned mine = warp % tables * pitchOf(call.targets) * packsInRow;
  forEach(call, blockIdx.x, gridDim.x,
          [&](unsigned number, Total total) { commit(call, mine + number, total); });
}
