#include "experiment/keys/sinks.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "base/units.h"
#include "experiment/keys/cell_text.h"
#include "experiment/keys/slice.h"
#include "experiment/legality.h"
#include "experiment/numbers.h"

namespace atomlens::keys {
namespace {

[[noreturn]] void refuseKey(double number, const std::string& where) {
  const char* flaw =
      number < 0 ? "negative" : (number >= kMaxTargets ? "out of range" : "not whole");
  refuse("{}: the key {} is {}; keys are whole numbers from 0 to 2^31 - 1", where, number, flaw);
}

std::uint64_t bitsOf(long double value, ValueForm form) {
  if (form == ValueForm::F64) return std::bit_cast<std::uint64_t>(static_cast<double>(value));
  return value < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value))
                   : static_cast<std::uint64_t>(value);
}

// Whole numbers in full; of the others, enough to know them by.
std::string boundText(long double value) {
  return value == std::floor(value) ? literalText(value)
                                    : fmt::format("{:.7g}", static_cast<double>(value));
}

std::string accountOf(const NumberSink& sink, const std::string& numbers, bool asRows = false) {
  std::vector<std::string> parts = {numbers + ", from " + sink.origin};
  if (!asRows && !isFlat(sink.shape)) {
    parts[0] += ", flattened in C's order";
    if (sink.shape.size() == 2) parts[0] += " (a row or a column can be chosen)";
  }
  parts.insert(parts.end(), sink.remarks.begin(), sink.remarks.end());
  return join(parts, "; ");
}

}  // namespace

void requireRoom(std::uint64_t count) {
  if (count > kMaxKeys)
    refuse("it has more than {} numbers; give a part of them", formatCount(kMaxKeys));
}

void KeySink::start(std::uint64_t count, unsigned bytes, NumberKind kind) {
  requireRoom(count);
  remarks.clear();
  shape.clear();
  smallest_ = UINT32_MAX;
  set_.count = set_.idle = set_.largest = set_.largestAt = 0;
  set_.storedBytes = kind == NumberKind::Float ? 4 : bytes;
  set_.storedSigned = kind == NumberKind::Signed;
  // A half of 2 bytes holds whole numbers only up to 65,504, so no key outgrows its bytes.
  set_.keyBytes = std::min(bytes, 4U);
  set_.packed.clear();
  set_.packed.reserve(count * set_.keyBytes + sizeof(std::uint32_t));
}

void KeySink::take(long double number, const Locator& where) {
  const auto narrow = static_cast<double>(number);
  takeMany({&narrow, 1}, where);
}

void KeySink::takeMany(std::span<const double> numbers, const Locator& where) {
  requireRoom(std::uint64_t{set_.count} + numbers.size());
  // Each key is stored 4 bytes wide, and the next one overwrites what it does not need.
  const std::size_t start = set_.packed.size();
  const std::size_t width = set_.keyBytes;
  set_.packed.resize(start + numbers.size() * width + sizeof(std::uint32_t));
  char* const out = &set_.packed[start];
  std::uint32_t smallest = smallest_;
  std::uint32_t largest = set_.largest;
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    const double number = numbers[k];
    const auto key = number >= 0 && number < kMaxTargets ? static_cast<std::uint32_t>(number) : 0;
    if (key != number) refuseKey(number, where(k));
    if (key > largest) largest = key, set_.largestAt = set_.count + k;
    smallest = std::min(smallest, key);
    std::memcpy(out + k * width, &key, sizeof key);
  }
  smallest_ = smallest;
  set_.largest = largest;
  set_.count += numbers.size();
  set_.packed.resize(set_.packed.size() - sizeof(std::uint32_t));
}

template <class Word, class Packed>
bool KeySink::takeWords(std::string_view bytes) {
  const std::size_t count = bytes.size() / sizeof(Word);
  requireRoom(set_.count + count);
  const std::size_t start = set_.packed.size();
  set_.packed.resize(start + count * sizeof(Packed));
  char* const out = &set_.packed[start];
  std::uint64_t smallest = smallest_;
  std::uint64_t largest = set_.largest;
  std::uint32_t largestAt = set_.largestAt;
  std::uint32_t idle = 0;
  const bool marksIdle = sizeof(Word) == sizeof kIdleKey && !set_.storedSigned;
  for (std::size_t k = 0; k < count; ++k) {
    Word key = 0;
    std::memcpy(&key, bytes.data() + k * sizeof key, sizeof key);
    std::memcpy(out + k * sizeof(Packed), &key, sizeof(Packed));
    if (marksIdle && std::uint64_t{key} == kIdleKey) {
      ++idle;
      continue;
    }
    if (key > largest || set_.count + k == set_.idle + idle)
      largest = key, largestAt = set_.count + k;
    smallest = std::min<std::uint64_t>(smallest, key);
  }
  const bool negative = set_.storedSigned && largest > std::numeric_limits<Word>::max() / 2;
  if (negative || largest >= kMaxTargets) {
    set_.packed.resize(start);
    return false;  // takeMany() says which key, and where
  }
  smallest_ = smallest;
  set_.largest = largest;
  set_.largestAt = largestAt;
  set_.count += count;
  set_.idle += idle;
  return true;
}

bool KeySink::takeStored(std::string_view bytes) {
  switch (set_.storedBytes) {
    case 1: return takeWords<std::uint8_t, std::uint8_t>(bytes);
    case 2: return takeWords<std::uint16_t, std::uint16_t>(bytes);
    case 4: return takeWords<std::uint32_t, std::uint32_t>(bytes);
    default: return takeWords<std::uint64_t, std::uint32_t>(bytes);
  }
}

std::string KeySink::account() const {
  return accountOf(
      *this,
      fmt::format("{}, {} to {}{}", counted(set_.count - set_.idle, "key"), smallest_, set_.largest,
                  set_.idle > 0 ? ", and " + counted(set_.idle, "idle lane") : ""));
}

void ValueSink::start(std::uint64_t count, unsigned bytes, NumberKind kind) {
  requireRoom(count);
  const char letter = kind == NumberKind::Float ? 'f' : kind == NumberKind::Signed ? 'i' : 'u';
  set_.storedValues = count > 0 ? fmt::format("{}{}", letter, 8 * bytes) : "";
  remarks.clear();
  shape.clear();
  seen_ = {};
  set_.valueRange = ValueRange{};
  set_.valueForm = ValueForm::F64;
  set_.valueBits.clear();
  set_.valueBits.reserve(count);
}

ValueForm ValueSink::formNeeded() const {
  const ValueRange& range = *set_.valueRange;
  if (!seen_.beyondDouble || !range.whole) return ValueForm::F64;
  if (range.least >= INT64_MIN && range.most <= INT64_MAX) return ValueForm::I64;
  return range.least >= 0 && range.most <= UINT64_MAX ? ValueForm::U64 : ValueForm::F64;
}

void ValueSink::take(long double number, const Locator& /*where*/) {
  requireRoom(set_.valueBits.size() + 1);
  ValueRange& range = *set_.valueRange;
  const auto narrow = static_cast<double>(number);
  if (std::isfinite(narrow)) {
    const bool first = seen_.finite++ == 0;
    if (first || number < range.least) range.least = number;
    if (first || number > range.most) range.most = number;
    range.whole = range.whole && narrow == std::floor(narrow);
    seen_.beyondDouble |= narrow != number;
  } else {
    ++(std::isnan(narrow) ? seen_.nans : seen_.infinities);
    range.whole = false;
  }
  // The range only grows, so the form changes three times at most.
  if (const ValueForm form = formNeeded(); form != set_.valueForm) {
    for (std::uint32_t i = 0; i < set_.valueBits.size(); ++i) {
      set_.valueBits[i] = bitsOf(set_.value(i), form);
    }
    set_.valueForm = form;
  }
  set_.valueBits.push_back(bitsOf(number, set_.valueForm));
}

void ValueSink::takeMany(std::span<const double> numbers, const Locator& where) {
  if (seen_.beyondDouble) {  // the form may change
    for (const double number : numbers) take(number, where);
    return;
  }
  requireRoom(set_.valueBits.size() + numbers.size());
  ValueRange& range = *set_.valueRange;
  double least = seen_.finite > 0 ? static_cast<double>(range.least) : HUGE_VAL;
  double most = seen_.finite > 0 ? static_cast<double>(range.most) : -HUGE_VAL;
  bool whole = range.whole;
  std::size_t finite = numbers.size();
  for (const double number : numbers) {
    if (std::isfinite(number)) {
      least = std::min(least, number);
      most = std::max(most, number);
      whole = whole && number == std::floor(number);
    } else {
      ++(std::isnan(number) ? seen_.nans : seen_.infinities);
      --finite;
      whole = false;
    }
  }
  seen_.finite += finite;
  range = seen_.finite > 0 ? ValueRange{least, most, whole} : ValueRange{.whole = whole};
  const std::size_t start = set_.valueBits.size();
  set_.valueBits.resize(start + numbers.size());
  std::ranges::transform(numbers, set_.valueBits.data() + start,
                         [](double number) { return std::bit_cast<std::uint64_t>(number); });
}

std::string ValueSink::account() const {
  const bool asRows = set_.valueWidth > 1;
  std::string text = asRows
                         ? counted(set_.count, "row") + " of " + counted(set_.valueWidth, "value")
                         : counted(set_.valueBits.size(), "value");
  if (seen_.finite > 0) {
    text += fmt::format(", {} to {}", boundText(set_.valueRange->least),
                        boundText(set_.valueRange->most));
  }
  if (seen_.nans > 0) text += fmt::format(", {} NaN", formatCount(seen_.nans));
  if (seen_.infinities > 0) text += fmt::format(", {} infinite", formatCount(seen_.infinities));
  if (seen_.beyondDouble && set_.valueForm == ValueForm::F64) {
    text += ", rounded to f64 as no integer type holds them all";
  }
  return accountOf(*this, text, asRows);
}

}  // namespace atomlens::keys
