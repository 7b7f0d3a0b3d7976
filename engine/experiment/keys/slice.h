#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "experiment/keys/request.h"

namespace atomlens::keys {

// The elements of an array that a request wants, by their places in C's order.
struct Slice {
  std::uint64_t first = 0;
  std::uint64_t step = 1;
  std::uint64_t count = 0;
  std::string origin;  // "row 2 of a 2 x 5 array of i64"
  Shape shape;         // empty for a part

  bool has(std::uint64_t place) const {
    return place >= first && (place - first) % step == 0 && (place - first) / step < count;
  }
};

// Past the limit of keys, the result is only past it too.
std::uint64_t elementsOf(const Shape& shape);

// Whether at most one side is longer than 1.
bool isFlat(const Shape& shape);

// `noun` is "array of i64" or "list".
Slice sliceOf(const Shape& shape, std::string_view noun, const Request& request);

// From 0, for a row or column that the user counts from 1.
std::optional<std::size_t> placeNumbered(std::string_view text, std::uint64_t count);

}  // namespace atomlens::keys
