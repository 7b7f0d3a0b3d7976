// Takes the sum out and puts it back; whatever another thread left meanwhile is added next.
__device__ inline void addByExchange(float* target, float value) {
  while (value != 0) value = atomicExch(target, value + atomicExch(target, 0.0f));
}

// Outside a block's own shared memory, an f32 atomic add flushes subnormal numbers to zero, the
// table's too. That shows only when the value added is tiny or zero, so those go the other way.
__device__ inline bool isTiny(float value) { return fabsf(value) < 1e-30f; }
__device__ inline void addFloats(float* target, float value) {
  if (isTiny(value)) return addByExchange(target, value);
  atomicAdd(target, value);
}
template <class Vector>
__device__ inline void addFloats(Vector* target, Vector value) {
  constexpr int size = sizeof(Vector) / sizeof(float);
  float parts[size];
  memcpy(parts, &value, sizeof value);
#if __CUDA_ARCH__ >= 900
  bool anyTiny = false;
  for (const float part : parts) anyTiny |= isTiny(part);
  if (!anyTiny) return void(atomicAdd(target, value));
#endif
  for (int k = 0; k < size; ++k) addFloats(reinterpret_cast<float*>(target) + k, parts[k]);
}
