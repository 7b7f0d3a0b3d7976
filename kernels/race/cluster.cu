constexpr unsigned parts = $parts;
constexpr unsigned slots = $slots;  // in each block

// The blocks of a cluster hold one table between them, and update each other's shared memory.
$kernel void __cluster_dims__(parts, 1, 1) __launch_bounds__(1024)
    update(Call<Key> call, unsigned) {
  extern __shared__ Total totals[];
  const auto cluster = cooperative_groups::this_cluster();
  for (unsigned slot = threadIdx.x; slot < slots; slot += blockDim.x) totals[slot] = identity();
  cluster.sync();
  forEach(call, blockIdx.x, gridDim.x, [&](unsigned key, Total total) {
    fold(cluster.map_shared_rank(&totals[key / parts], key % parts), total);
  });
  cluster.sync();
  for (unsigned slot = threadIdx.x; slot < slots; slot += blockDim.x) {
    const unsigned key = slot * parts + cluster.block_rank();
    if (key < call.targets) commit(call, key, totals[slot]);
  }
}
