// .npy files, raw files and arrays in memory.
#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

#include "base/text.h"
#include "experiment/check/arithmetic.h"
#include "experiment/keys/formats.h"
#include "experiment/keys/sinks.h"
#include "experiment/keys/slice.h"

namespace atomlens::keys {
namespace {

constexpr std::uint64_t kPart = 1 << 14;  // elements at a time

template <class T>
void widen(const char* bytes, std::span<double> out) {
  for (double& number : out) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    bytes += sizeof value;
    number = static_cast<double>(value);
  }
}

void widenHalves(const char* bytes, std::span<double> out) {
  static const std::vector<float> kDecoded = [] {
    const Arithmetic half(Type::F16);
    std::vector<float> all(1 << 16);
    for (Bits bits = 0; bits < all.size(); ++bits)
      all[bits] = static_cast<float>(half.decode(bits));
    return all;
  }();
  widen<std::uint16_t>(bytes, out);
  for (double& number : out) number = kDecoded[static_cast<std::uint16_t>(number)];
}

struct StoredType {
  std::string_view name;
  std::string_view numpy;
  unsigned bytes;
  void (*convert)(const char*, std::span<double>);

  NumberKind kind() const {
    if (numpy[0] == 'f') return NumberKind::Float;
    return numpy[0] == 'i' ? NumberKind::Signed : NumberKind::Unsigned;
  }
};

constexpr std::array<StoredType, 12> kStoredTypes = {{
    {"i8", "i1", 1, widen<std::int8_t>},
    {"u8", "u1", 1, widen<std::uint8_t>},
    {"bool", "b1", 1, widen<std::uint8_t>},
    {"i16", "i2", 2, widen<std::int16_t>},
    {"u16", "u2", 2, widen<std::uint16_t>},
    {"i32", "i4", 4, widen<std::int32_t>},
    {"u32", "u4", 4, widen<std::uint32_t>},
    {"i64", "i8", 8, widen<std::int64_t>},
    {"u64", "u8", 8, widen<std::uint64_t>},
    {"f16", "f2", 2, widenHalves},
    {"f32", "f4", 4, widen<float>},
    {"f64", "f8", 8, widen<double>},
}};

struct StoredArray {
  StoredType type;
  Shape shape;
  bool bigEndian = false;
  bool fortranOrder = false;
};

void appendAll(Input& input, std::string& to, std::uint64_t count) {
  if (!input.append(to, count)) refuse("it is cut short");
}

std::string nextBytes(Input& input, std::uint64_t count) {
  std::string bytes;
  appendAll(input, bytes, count);
  return bytes;
}

// Where the element that comes `flat`-th in C's order lies in Fortran's.
std::uint64_t fortranPlace(std::uint64_t flat, const Shape& shape) {
  std::uint64_t place = 0;
  for (std::size_t side = shape.size(); side-- > 0; flat /= shape[side]) {
    place = place * shape[side] + flat % shape[side];
  }
  return place;
}

// Fills `part` with the elements of a Fortran array that come from the `first` on in C's order.
template <std::size_t size>
void gatherInCOrder(const std::string& whole, const Shape& shape, std::uint64_t first,
                    std::string& part) {
  const std::uint64_t rowLength = shape.empty() ? 1 : shape.back();
  const std::uint64_t stride = whole.size() / rowLength;
  char* out = part.data();
  for (std::uint64_t left = part.size() / size; left > 0;) {
    const std::uint64_t run = std::min(left, rowLength - first % rowLength);
    const char* const from = &whole[fortranPlace(first, shape) * size];
    for (std::uint64_t k = 0; k < run; ++k, out += size) std::memcpy(out, from + k * stride, size);
    first += run;
    left -= run;
  }
}

// Hands over the little-endian `bytes`, which follow `done` other numbers.
void deliver(std::string_view bytes, const StoredType& type, std::uint64_t done,
             const Request& request) {
  if (type.kind() != NumberKind::Float && request.sink->takeStored(bytes)) return;
  const NumberSink::Locator where = [done](std::size_t k) {
    return fmt::format("position {} (from 0)", done + k);
  };
  std::array<double, kPart> room;
  const auto numbers = std::span(room).first(bytes.size() / type.bytes);
  type.convert(bytes.data(), numbers);
  const auto mayBeRounded = [](double number) { return std::abs(number) >= 0x1p53; };
  if (!request.isKey() && type.kind() != NumberKind::Float &&
      std::ranges::any_of(numbers, mayBeRounded)) {
    const Arithmetic exact(type.kind() == NumberKind::Signed ? Type::I64 : Type::U64);
    for (Bits bits = 0; !bytes.empty(); bytes.remove_prefix(sizeof bits)) {
      std::memcpy(&bits, bytes.data(), sizeof bits);
      request.sink->take(exact.decode(bits), where);
    }
    return;
  }
  request.sink->takeMany(numbers, where);
}

// Hands over what `slice` has of `part`, which starts at the array's element `first`.
void deliverSlice(std::string_view part, std::uint64_t first, const StoredType& type,
                  const Slice& slice, const Request& request) {
  const auto before = [&](std::uint64_t place) {
    return place <= slice.first ? 0
                                : std::min((place - slice.first - 1) / slice.step + 1, slice.count);
  };
  const std::uint64_t done = before(first);
  const std::uint64_t count = before(first + part.size() / type.bytes) - done;
  if (count == 0) return;
  part.remove_prefix((slice.first + done * slice.step - first) * type.bytes);
  if (slice.step == 1) return deliver(part.substr(0, count * type.bytes), type, done, request);
  std::string picked;
  for (std::uint64_t k = 0; k < count; ++k)
    picked += part.substr(k * slice.step * type.bytes, type.bytes);
  deliver(picked, type, done, request);
}

void readArray(Input& input, const StoredArray& array, Requests requests) {
  const unsigned size = array.type.bytes;
  const std::uint64_t count = elementsOf(array.shape);
  requireRoom(count);
  if (input.size() && count * size > *input.size()) refuse("it is cut short");
  std::vector<Slice> slices;
  for (const Request& request : requests) {
    slices.push_back(sliceOf(array.shape, fmt::format("array of {}", array.type.name), request));
    request.sink->start(slices.back().count, size, array.type.kind());
    request.sink->origin = slices.back().origin;
    request.sink->shape = slices.back().shape;
  }
  const std::string whole = nextBytes(input, array.fortranOrder ? count * size : 0);
  std::string part;
  for (std::uint64_t first = 0; first < count; first += kPart) {
    const std::uint64_t elements = std::min(kPart, count - first);
    if (array.fortranOrder) {
      constexpr std::array kBySize = {gatherInCOrder<1>, gatherInCOrder<2>, gatherInCOrder<4>,
                                      gatherInCOrder<8>};
      part.resize(elements * size);
      kBySize.at(std::countr_zero(size))(whole, array.shape, first, part);
    } else {
      part.clear();
      appendAll(input, part, elements * size);
    }
    for (std::size_t at = 0; array.bigEndian && at < part.size(); at += size) {
      std::reverse(&part[at], &part[at] + size);
    }
    for (std::size_t k = 0; k < requests.size(); ++k)
      deliverSlice(part, first, array.type, slices[k], requests[k]);
  }
  // Reaching the end also checks a packed file's checksum.
  if (input.append(part, 1))
    refuse("more data follows its array; save one array in a file, or several with numpy.savez()");
}

// What follows `key` in the header's Python dictionary.
std::string_view headerField(std::string_view header, std::string_view key) {
  return trimmed(after(after(header, key), ":"));
}

std::string_view between(std::string_view text, char open, char close) {
  if (!text.starts_with(open)) {
    refuse("it holds records, or its header is damaged; save an array of plain numbers");
  }
  return text.substr(1, text.find(close, 1) - 1);
}

StoredArray parseNpyHeader(std::string_view header) {
  const std::string_view descr = between(headerField(header, "descr"), '\'', '\'');
  const auto* type =
      std::ranges::find(kStoredTypes, descr.substr(descr.empty() ? 0 : 1), &StoredType::numpy);
  if (type == kStoredTypes.end()) {
    refuse("its type {} is no integer or float; convert it with astype()", quotedText(descr));
  }
  StoredArray array{.type = *type,
                    .bigEndian = descr.starts_with('>'),
                    .fortranOrder = headerField(header, "fortran_order").starts_with("True")};
  for (std::string_view side : split(between(headerField(header, "shape"), '(', ')'), ',')) {
    if ((side = trimmed(side)).empty()) continue;
    if (std::from_chars(side.begin(), side.end(), array.shape.emplace_back()).ec != std::errc()) {
      refuse("its shape is damaged");
    }
  }
  return array;
}

}  // namespace

void readNpy(Input& input, Requests requests) {
  const bool firstVersion = nextBytes(input, 8)[6] == 1;
  const std::string lengthBytes = nextBytes(input, firstVersion ? 2 : 4);
  std::uint32_t length = 0;
  std::memcpy(&length, lengthBytes.data(), lengthBytes.size());
  if (length > UINT16_MAX) refuse("its header is damaged");
  readArray(input, parseNpyHeader(nextBytes(input, length)), requests);
}

void readRaw(Input& input, Requests requests) {
  const Request& first = requests.front();
  const auto* type =
      std::ranges::find(kStoredTypes, lowerCase(trimmed(first.rawType)), &StoredType::name);
  if (type == kStoredTypes.end()) {
    refuse("{}: {} is not one of i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64",
           first.typeFlag(), quotedText(first.rawType));
  }
  for (const Request& request : requests) {
    if (request.rawType != first.rawType)
      refuse("a raw file has one type; give the values a file of their own");
    request.sink->start(input.size().value_or(0) / type->bytes, type->bytes, type->kind());
    request.sink->origin = sliceOf({}, fmt::format("array of raw {}", type->name), request).origin;
  }
  std::string part;
  bool more = true;
  for (std::uint64_t done = 0; more; done += kPart) {
    part.clear();
    more = input.append(part, kPart * type->bytes);
    if (const std::uint64_t bytes = input.size().value_or(done * type->bytes + part.size());
        bytes % type->bytes != 0) {
      refuse("its {} bytes are no whole number of {}; check {}", bytes, type->name,
             first.typeFlag());
    }
    for (const Request& request : requests) deliver(part, *type, done, request);
  }
}

void readMemory(const NumberArray& numbers, const Request& request) {
  const auto* type = std::ranges::find_if(kStoredTypes, [&](const StoredType& each) {
    return each.kind() == numbers.kind && each.bytes == numbers.width;
  });
  if (type == kStoredTypes.end() || numbers.bytes.size() % numbers.width != 0)
    refuse("its {}s are no array of integers, f16, f32 or f64", request.noun());
  const std::string_view bytes(reinterpret_cast<const char*>(numbers.bytes.data()),
                               numbers.bytes.size());
  const std::uint64_t count = bytes.size() / type->bytes;
  request.sink->start(count, type->bytes, type->kind());
  request.sink->origin = fmt::format("an array of {}", type->name);
  for (std::uint64_t done = 0; done < count; done += kPart)
    deliver(bytes.substr(done * type->bytes, kPart * type->bytes), *type, done, request);
}

}  // namespace atomlens::keys
