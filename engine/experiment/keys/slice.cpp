#include "experiment/keys/slice.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "experiment/numbers.h"

namespace atomlens::keys {

std::uint64_t elementsOf(const Shape& shape) {
  std::uint64_t count = 1;
  for (const std::uint64_t side : shape) {
    count = std::min<std::uint64_t>(count * std::min<std::uint64_t>(side, UINT32_MAX), UINT32_MAX);
  }
  return count;
}

bool isFlat(const Shape& shape) {
  return std::ranges::count_if(shape, [](auto side) { return side > 1; }) <= 1;
}

std::optional<std::size_t> placeNumbered(std::string_view text, std::uint64_t count) {
  const auto number = numberIn(trimmed(text));
  if (!number || *number != std::floor(*number) || *number < 1 || *number > count) return {};
  return static_cast<std::size_t>(*number) - 1;
}

Slice sliceOf(const Shape& shape, std::string_view noun, const Request& request) {
  const std::uint64_t count = elementsOf(shape);
  const std::string whole = shape.size() > 1 ? fmt::format("a {} {}", fmt::join(shape, " x "), noun)
                                             : fmt::format("a flat {}", noun);
  const bool byRow = !request.row.empty();
  request.requireOneChoice();
  if (!byRow && request.column.empty()) return {0, 1, count, whole, shape};
  const std::string flag = byRow ? request.rowFlag() : request.columnFlag();
  const std::string& chosen = byRow ? request.row : request.column;
  if (shape.size() < 2 && placeNumbered(chosen, 1)) return {0, 1, count, whole};
  if (shape.size() != 2)
    refuse("{} has no rows and columns to choose from; leave out {}", whole, flag);
  const char* const what = byRow ? "row" : "column";
  const auto place = placeNumbered(chosen, shape[byRow ? 0 : 1]);
  if (!place) {
    refuse("{}: {} has no {} {}; give a number from 1 to {}", flag, whole, what, quotedText(chosen),
           shape[byRow ? 0 : 1]);
  }
  const std::string origin = fmt::format("{} {} of {}", what, *place + 1, whole);
  return byRow ? Slice{*place * shape[1], 1, shape[1], origin}
               : Slice{*place, shape[1], shape[0], origin};
}

}  // namespace atomlens::keys
