$about
#pragma once

#include <cuda_runtime.h>
$includes
#include <type_traits>

namespace $name {

// Each file that includes this header gets kernels of its own.
namespace {

$code
struct Region {  // of scratch memory
  size_t fixedBytes, bytesPerTarget, keysInGroup, bytesPerGroup;

  constexpr size_t bytesFor(size_t count, size_t targets) const {
    const size_t groups = (count + keysInGroup - 1) / keysInGroup;
    return (fixedBytes + targets * bytesPerTarget + groups * bytesPerGroup + 255) / 256 * 256;
  }
};
constexpr Region regions[] = {$regions};

template <class Key>
struct Stage {
  void (*kernel)(Call<Key>, unsigned);
  unsigned step, block, blocksPerSm, team, mostBlocks, sharedBytes;  // a team holds one table
  bool onlyOverwriting;
};

constexpr size_t scratchBytesFor(size_t count, size_t targets) {
  size_t bytes = 0;
  for (const Region& region : regions) bytes += region.bytesFor(count, targets);
  return bytes;
}

constexpr unsigned targets = $targets;  // of the race, and of launch()
constexpr unsigned mostTargets = $mostTargets;
constexpr size_t scratchBytes = scratchBytesFor($count, targets);

enum class Mode { overwrite, accumulate };

template <class Key>
cudaError_t queue(const Key* keys, const Value* values, size_t count, Value* table, size_t tableSize,
                  Mode mode, cudaStream_t stream, void* scratch) {
  static_assert(std::is_integral<Key>::value && sizeof(Key) <= 8, "Keys are integers.");
  const Stage<Key> stages[] = {
      $stages};
  if (count > size_t(1) << 31 || tableSize > mostTargets) return cudaErrorInvalidValue;
  if (tableSize == 0) return cudaSuccess;
  int device = 0, sms = 0;
  cudaError_t status = cudaGetDevice(&device);
  if (!status) status = cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device);
  for (const Stage<Key>& stage : stages) {
    if (status || stage.sharedBytes == 0) continue;
    status = cudaFuncSetAttribute(stage.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, stage.sharedBytes);
  }
  const size_t bytes = scratchBytesFor(count, tableSize);
  const bool borrows = bytes > 0 && scratch == nullptr;
  if (!status && borrows) status = cudaMallocAsync(&scratch, bytes, stream);
  if (status) return status;

  Call<Key> call{keys, values, table, {}, unsigned(count), unsigned(tableSize), mode == Mode::accumulate};
  char* unused = static_cast<char*>(scratch);
  for (const Region& region : regions) {
    call.scratch[&region - regions] = unused;
    unused += region.bytesFor(count, tableSize);
  }
  for (const Stage<Key>& stage : stages) {
    if (stage.onlyOverwriting && call.accumulates) continue;
    const unsigned teams = sms * stage.blocksPerSm / stage.team;
    const unsigned blocks = (teams > 0 ? teams : 1) * stage.team;
    const unsigned grid = blocks < stage.mostBlocks ? blocks : stage.mostBlocks;
    stage.kernel<<<grid, stage.block, stage.sharedBytes, stream>>>(call, stage.step);
  }
  status = cudaGetLastError();
  const cudaError_t freed = borrows ? cudaFreeAsync(scratch, stream) : cudaSuccess;
  return status ? status : freed;
}

// These queue the whole update on `stream`. All pointers are to device memory; they need only the
// alignment of their own type. $scratchNote
$launches
}  // namespace
}  // namespace $name
