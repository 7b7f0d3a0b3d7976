template <class T, unsigned size>
struct alignas(sizeof(T) * size < 16 ? sizeof(T) * size : 16) Several {
  T at[size];
};

// A thread handles a row's elements `pack` at a time. Packs are numbered through the whole table,
// so with single values a pack's number is its key.
constexpr unsigned pack = $pack, packsInRow = (width + pack - 1) / pack;
using Values = Several<Value, pack>;
using Total = Several<Part, pack>;

// A pack that does not divide the row has its elements apart, so that a warp's lie together.
constexpr bool contiguous = width % pack == 0;
__device__ inline unsigned columnOf(unsigned place, unsigned k) {
  return contiguous ? place * pack + k : place + k * packsInRow;
}
__device__ inline bool isInRow(unsigned place, unsigned k) {
  return contiguous || columnOf(place, k) < width;
}
template <class Whole>
__device__ inline bool holdsWhole(const void* table) {
  return contiguous && (pack == 1 || size_t(table) % alignof(Whole) == 0);
}

__device__ inline size_t threadOfGrid() { return size_t(blockIdx.x) * blockDim.x + threadIdx.x; }
__device__ inline size_t threadsOfGrid() { return size_t(gridDim.x) * blockDim.x; }

template <class To, class From>
__device__ inline To bitsAs(const From& from) {
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

// A load of what is read once, which L2 then gives up first.
template <class T>
__device__ inline T streamed(const T* from) {
  if constexpr (sizeof(T) == 16) return bitsAs<T>(__ldcs(reinterpret_cast<const uint4*>(from)));
  else if constexpr (sizeof(T) == 8) return bitsAs<T>(__ldcs(reinterpret_cast<const uint2*>(from)));
  else if constexpr (sizeof(T) == 4)
    return bitsAs<T>(__ldcs(reinterpret_cast<const unsigned*>(from)));
  else return *from;
}

// Values as they were loaded. Taking 16-bit ones apart any sooner would wait for each load in turn.
using Loaded = Several<$Word, sizeof(Values) / sizeof($Word)>;

__device__ inline Loaded packAt(const Value* rows, size_t row, unsigned place) {
  const Value* from = rows + row * width;
  if (holdsWhole<Values>(rows)) return streamed(reinterpret_cast<const Loaded*>(from) + place);
  Values values;
  for (unsigned k = 0; k < pack; ++k)
    values.at[k] = from[isInRow(place, k) ? columnOf(place, k) : 0];
  return bitsAs<Loaded>(values);
}
template <class Key>
__device__ inline Loaded valuesAt(const Call<Key>& call, size_t row, unsigned place) {
  return hasValues ? packAt(call.values, row, place) : Loaded{};
}

__device__ inline Total identity() {
  Total total;
  for (Part& part : total.at) part = noPart();
  return total;
}
__device__ inline bool isIdentity(const Total& total) {
  bool all = true;
  for (const Part& part : total.at) all &= isIdentity(part);
  return all;
}
__device__ inline Total combine(Total a, const Total& b) {
  for (unsigned k = 0; k < pack; ++k) a.at[k] = combine(a.at[k], b.at[k]);
  return a;
}
__device__ inline Total toTotal(const Loaded& loaded) {
  const Values values = bitsAs<Values>(loaded);
  Total total;
  for (unsigned k = 0; k < pack; ++k) total.at[k] = toPart(values.at[k]);
  return total;
}

// Hands a partial result to global memory by atomics, as wide as there are any.
template <class Key>
__device__ inline void commit(const Call<Key>& call, unsigned number, const Total& total) {
  using Vector = $Vector;
  constexpr unsigned inVector = sizeof(Vector) / sizeof(Cell);
  const unsigned place = number % packsInRow;
  Cell* row = cellsOf(call) + size_t(number / packsInRow) * width;
  Several<Cell, pack> cells;
  for (unsigned k = 0; k < pack; ++k) cells.at[k] = toCell(total.at[k]);
  if (inVector > 1 && holdsWhole<Vector>(cellsOf(call))) {
    if (isIdentity(total)) return;
    for (unsigned k = 0; k < pack; k += inVector) {
      $addVector(reinterpret_cast<Vector*>(row + place * pack + k), bitsAs<Vector>(cells.at[k]));
    }
    return;
  }
  for (unsigned k = 0; k < pack; ++k) {
    if (isInRow(place, k) && !isIdentity(total.at[k]))
      atomicUpdate(row + columnOf(place, k), cells.at[k]);
  }
}

// Writes a finished result, which no other thread has a share in. A sum is rounded to the table's
// type here, once.
template <class Key>
__device__ inline void store(const Call<Key>& call, unsigned key, unsigned place,
                             const Total& total) {
  Values values;
  if (call.accumulates) {
    if (isIdentity(total)) return;
    values = bitsAs<Values>(packAt(call.table, key, place));
    for (unsigned k = 0; k < pack; ++k) values.at[k] = joined(values.at[k], total.at[k]);
  } else {
    for (unsigned k = 0; k < pack; ++k) values.at[k] = toValue(total.at[k]);
  }
  Value* row = call.table + size_t(key) * width;
  if (holdsWhole<Values>(call.table)) return void(reinterpret_cast<Values*>(row)[place] = values);
  for (unsigned k = 0; k < pack; ++k) {
    if (isInRow(place, k)) row[columnOf(place, k)] = values.at[k];
  }
}
