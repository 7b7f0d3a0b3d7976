#include "jobs/race/feed.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <thread>

#include "base/parallel.h"
#include "experiment/indices.h"

namespace atomlens::race {
namespace {

constexpr std::size_t kBatch = 1U << 22;
constexpr std::size_t kPiece = 1024;
constexpr std::uint32_t kTalliedElements = 1U << 23;  // over all threads, unless one needs more

template <class Word, class Number>
void storeAs(std::span<Number> numbers, unsigned repeats, std::byte* to) {
  for (const Number number : numbers) {
    const auto word = static_cast<Word>(number);
    for (unsigned c = 0; c < repeats; ++c, to += sizeof word) std::memcpy(to, &word, sizeof word);
  }
}

template <class Number>
void store(std::span<Number> numbers, unsigned bytes, unsigned repeats, std::byte* to) {
  switch (bytes) {
    case 1: return storeAs<std::uint8_t>(numbers, repeats, to);
    case 2: return storeAs<std::uint16_t>(numbers, repeats, to);
    case 4: return storeAs<std::uint32_t>(numbers, repeats, to);
    default: return storeAs<std::uint64_t>(numbers, repeats, to);
  }
}

std::array<Bits, 8> smallNumbers(Type type, int least) {
  std::array<Bits, 8> numbers{};
  for (Bits& number : numbers) number = Arithmetic(type).encode(least++);
  return numbers;
}

// Every shard is a tally of its own. A large table has few, and threads share out their elements.
class Tallies {
 public:
  explicit Tallies(const Job& job) {
    const std::size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
    const auto shards = std::clamp<std::size_t>(kTalliedElements / job.elements(), 1, cores);
    while (shards_.size() < shards) shards_.emplace_back(job);
    owners_ = std::bit_floor(cores / shards);
  }

  void add(std::span<const std::uint32_t> elements, std::span<const Bits> values) {
    parallelFor(shards_.size() * owners_, [&](std::size_t task) {
      const std::size_t shard = task / owners_;
      const std::size_t owner = task % owners_;
      std::array<std::uint32_t, kPiece> myElements{};
      std::array<Bits, kPiece> myValues{};
      for (std::size_t at = shard * kPiece; at < elements.size(); at += shards_.size() * kPiece) {
        std::size_t mine = 0;
        for (std::size_t k = at; k < std::min(at + kPiece, elements.size()); ++k) {
          myElements[mine] = elements[k];
          myValues[mine] = values[k];
          mine += (elements[k] / kOwnedTogether & (owners_ - 1)) == owner ? 1 : 0;
        }
        shards_[shard].add(std::span(myElements).first(mine), std::span(myValues).first(mine));
      }
    });
  }

  Tally merged() && {
    for (const Tally& other : std::span(shards_).subspan(1)) shards_.front().merge(other);
    return std::move(shards_.front());
  }

 private:
  static constexpr std::uint32_t kOwnedTogether = 8;  // a cache line or more

  std::vector<Tally> shards_;
  std::size_t owners_;  // of each shard; a power of two
};

}  // namespace

void spreadOverRows(std::span<const std::uint32_t> keys, std::uint32_t width,
                    std::span<std::uint32_t> elements) {
  auto element = elements.begin();
  for (const std::uint32_t key : keys) {
    for (std::uint32_t column = 0; column < width; ++column) *element++ = key * width + column;
  }
}

ValueSource valuesOf(const Job& job) {
  const Arithmetic arithmetic(job.type());
  if (!job.hasValues()) {
    return [bits = arithmetic.encode(job.literal())](std::uint32_t, auto, std::span<Bits> values) {
      std::ranges::fill(values, bits);
    };
  }
  if (job.experiment().operand.kind == Operand::Kind::Index) {
    return [arithmetic](std::uint32_t i, auto, std::span<Bits> values) {
      for (Bits& value : values) value = arithmetic.encode(i++);
    };
  }
  if (job.hasOwnValues()) {
    return
        [arithmetic, keys = job.experiment().keys](std::uint32_t i, auto, std::span<Bits> values) {
          for (Bits& value : values) value = arithmetic.encode(keys->value(i++));
        };
  }
  if (job.rounds()) return positiveValuesFor(job);
  // Offset, or the value would follow from the key: the random pattern mixes i too.
  return [numbers = smallNumbers(job.type(), 0)](std::uint32_t i, auto, std::span<Bits> values) {
    for (Bits& value : values) value = numbers[loadedOperand(~i++)];
  };
}

ValueSource positiveValuesFor(const Job& job) {
  constexpr std::uint32_t kDistinct = 4093;  // a prime, so that the fractions fill any significand
  const Arithmetic arithmetic(job.type());
  // Small enough for the sum of them all to fit an f16.
  const long double scale = std::min(arithmetic.decode(arithmetic.highest()) / job.count(), 1.0L);
  std::vector<Bits> numbers;
  for (std::uint32_t k = 1; k <= kDistinct; ++k) {
    numbers.push_back(arithmetic.encode(scale * k / kDistinct));
  }
  return [numbers](std::uint32_t i, auto, std::span<Bits> values) {
    for (Bits& value : values) value = numbers[mixBits(~i++) % kDistinct];
  };
}

bool hasPositiveValues(const Job& job) {
  return job.rounds() && job.experiment().operand.kind == Operand::Kind::Loaded &&
         !job.hasOwnValues();
}

ValueSource exactValuesFor(const Job& job, const Tally& real) {
  // A value averages 1.5 where there is one, so a sum comes to under a fifth of the exact range.
  const unsigned shift = std::min(typeInfo(job.type()).precision - 3, 31U);
  return [&real, shift, numbers = smallNumbers(job.type(), -2)](
             std::uint32_t first, std::span<const std::uint32_t> keys, std::span<Bits> values) {
    constexpr std::array<std::size_t, 4> kPicks = {1, 3, 4, 4};  // -1, 1, 2, 2
    for (std::uint32_t k = 0; k < keys.size(); ++k) {
      const std::uint32_t bits = mixBits(~(first + k));
      const std::uint32_t oneIn = (real.updatesOf(keys[k]) >> shift) + 1;
      values[k] = (bits >> 2) % oneIn == 0 ? numbers[kPicks[bits & 3]] : 0;
    }
  };
}

std::vector<std::byte> elementBytes(Type type, std::span<const Bits> values) {
  const TypeInfo& info = typeInfo(type);
  std::vector<std::byte> bytes(values.size() * info.bytes);
  store(values, info.componentBytes(), info.components, bytes.data());
  return bytes;
}

Tally feed(const Job& job, std::uint32_t count, const ValueSource& values,
           const BatchHandler& onBatch, const std::stop_token& stop) {
  const TypeInfo& type = typeInfo(job.type());
  const Indices indices(job.keysAlone());
  const std::size_t width = job.width();
  const std::size_t rowsInPiece = dividedUp(16 * kPiece, width);
  const std::size_t rowsInBatch = std::min<std::size_t>(count, kBatch / width);
  const std::size_t keyBytes = onBatch ? job.keyBytes() : 0;
  const std::size_t rowBytes = onBatch ? job.valueBytes() * width : 0;
  std::vector<std::uint32_t> keys(rowsInBatch);
  std::vector<std::uint32_t> elements(rowsInBatch * width);
  std::vector<Bits> bits(elements.size());
  std::vector<std::byte> storedKeys(rowsInBatch * keyBytes);
  std::vector<std::byte> storedRows(rowsInBatch * rowBytes);
  Tallies tallies(job);
  for (std::size_t first = 0; first < count && !stop.stop_requested(); first += rowsInBatch) {
    const std::size_t rows = std::min(count - first, rowsInBatch);
    parallelFor(dividedUp(rows, rowsInPiece), [&](std::size_t piece) {
      const std::size_t at = piece * rowsInPiece;
      const auto someKeys = std::span(keys).subspan(at, std::min(rows - at, rowsInPiece));
      const auto someElements = std::span(elements).subspan(at * width, someKeys.size() * width);
      const auto someValues = std::span(bits).subspan(at * width, someElements.size());
      indices.elements(first + at, someKeys);
      spreadOverRows(someKeys, width, someElements);
      values((first + at) * width, someElements, someValues);
      if (keyBytes > 0) store(someKeys, keyBytes, 1, &storedKeys[at * keyBytes]);
      if (rowBytes == 0) return;
      store(someValues, type.componentBytes(), type.components, &storedRows[at * rowBytes]);
    });
    tallies.add(std::span(elements).first(rows * width), bits);
    if (!onBatch) continue;
    onBatch(first, std::span(storedKeys).first(rows * keyBytes),
            std::span(storedRows).first(rows * rowBytes));
  }
  return std::move(tallies).merged();
}

}  // namespace atomlens::race
