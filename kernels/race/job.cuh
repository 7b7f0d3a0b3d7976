using Value = $Value;  // an element of the table
using Part = $Part;  // $partNote
using Cell = $Cell;  // $cellNote
constexpr unsigned width = $width;  // values in a row
[[maybe_unused]] constexpr bool hasKeys = $hasKeys, hasValues = $hasValues, inScratch = $inScratch;

// What every kernel is given.
template <class Key>
struct Call {
  const Key* keys;
  const Value* values;
  Value* table;
  void* scratch[$regions];
  unsigned count, targets;  // in rows
  unsigned accumulates;     // else the table is overwritten
};

// A key outside the table, negative or too wide, comes out at `targets` or above.
template <class Key>
__device__ inline unsigned narrowed(Key key) {
  return sizeof(Key) <= 4 ? unsigned(key) : unsigned(min((unsigned long long)key, 0xffffffffull));
}
template <class Key>
__device__ inline unsigned keyAt(const Call<Key>& call, size_t i) { return $key; }
template <class Key>
__device__ inline Value valueAt(const Call<Key>& call, size_t i) { return $value; }
$helper
__device__ inline Part noPart() { return $identity; }
__device__ inline bool isIdentity(Part a) { return $isIdentity; }
__device__ inline Part combine(Part a, Part b) { return $combine; }
__device__ inline Part toPart(Value value) { return $toPart; }
__device__ inline Value toValue(Part part) { return $toValue; }
__device__ inline Value joined(Value old, Part part) { $joined }
__device__ inline Cell toCell(Part part) { return $toCell; }
__device__ inline void atomicUpdate(Cell* target, Cell value) { $update }

template <class Key>
__device__ inline Cell* cellsOf(const Call<Key>& call) { return $cells; }

// Readies a cell for atomics.
template <class Key>
__device__ inline void reset(const Call<Key>& call, Cell& cell) {
  if (inScratch || !call.accumulates) cell = toCell(noPart());$settle
}
