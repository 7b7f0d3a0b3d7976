// Combines into a partial result that other threads update too.
__device__ inline void fold(Part* target, Part part) { $fold }
__device__ inline void fold(Total* target, const Total& total) {
  for (unsigned k = 0; k < pack; ++k) fold(&target->at[k], total.at[k]);
}

// Skips a slot past `slots`. Where lanes on one word merge, a spare slot does that without a branch.
__device__ inline void foldWithin(Total* totals, unsigned slot, unsigned slots,
                                  const Total& total) {
#if __CUDA_ARCH__ >= 800
  if ($counts) return fold(&totals[min(slot, slots)], total);
#endif
  if (slot < slots) fold(&totals[slot], total);
}
