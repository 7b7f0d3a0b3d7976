// The kernels around a measurement. They treat every table as 16-bit units.
$mix
$zipf
#define EACH(k, n)                                                          \
  for (size_t k = size_t(blockIdx.x) * blockDim.x + threadIdx.x; k < (n); \
       k += size_t(gridDim.x) * blockDim.x)

// An element's bytes, repeated to fill 16.
struct Value {
  unsigned short unit[8];
};
struct Operands {
  Value of[8];
};

__device__ unsigned long long nanoseconds() {
  unsigned long long now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

// Holds the stream until the host has queued a whole sample, or for 20 ms at most.
extern "C" __global__ void gate(const volatile unsigned* opened, unsigned ticket) {
  const unsigned long long start = nanoseconds();
  while (*opened != ticket && nanoseconds() - start < 20000000) {}
}

// The SM's clock rate, over about 30 us.
extern "C" __global__ void clockRate(float* gigahertz) {
  const unsigned long long before = nanoseconds();
  const long long cycles = clock64();
  while (clock64() - cycles < 50000) {}
  *gigahertz = float(clock64() - cycles) / float(max(nanoseconds() - before, 1ull));
}

extern "C" __global__ void fill(uint4* table, size_t vectors, uint4 value) {
  EACH(k, vectors) table[k] = value;
}

// The twin of the host's loadedOperand().
extern "C" __global__ void fillOperands(unsigned short* input, size_t elements, unsigned units,
                                        Operands operands) {
  EACH(k, elements * units) input[k] = operands.of[1 + mix(k / units) % 7].unit[k % units];
}

extern "C" __global__ void gather(const unsigned short* table, const size_t* slots, size_t count,
                                  unsigned units, unsigned short* elements) {
  EACH(k, count * units) elements[k] = table[slots[k / units] * units + k % units];
}

extern "C" __global__ void countChanged(const unsigned short* table, size_t elements, unsigned units,
                                        Value initial, unsigned long long* changed) {
  EACH(k, elements) {
    bool differs = false;
#pragma unroll
    for (unsigned u = 0; u < 8; ++u) differs |= u < units && table[k * units + u] != initial.unit[u];
    if (differs) atomicAdd(changed, 1ull);
  }
}

extern "C" __global__ void skewedIndices(unsigned* indices, size_t count, unsigned offset,
                                         float slope, float base, float power) {
  EACH(i, count) indices[i] = zipf(mix(unsigned(i) + offset), slope, base, power);
}

// `kind` is a race's OtherKeys. The hot set of changing keys moves 64 times.
extern "C" __global__ void otherKeys(unsigned char* keys, unsigned bytes, unsigned count,
                                     unsigned targets, int kind, float slope, float base) {
  EACH(i, count) {
    const unsigned bits = mix(unsigned(i)), rank = zipf(bits, slope, base, 0);
    const unsigned long long key = (kind == 0   ? bits
                                    : kind == 1 ? rank
                                    : kind == 2 ? i * targets / count
                                                : rank + mix(1 + i * 64 / count)) % targets;
    for (unsigned b = 0; b < bytes; ++b) keys[i * bytes + b] = key >> 8 * b;
  }
}
