[[maybe_unused]] constexpr unsigned tables = $tables;  // of cells

// In rows. Each table in scratch starts on a cache line of its own.
__device__ inline unsigned pitchOf(unsigned targets) {
  return inScratch ? (targets + 31) / 32 * 32 : targets;
}
