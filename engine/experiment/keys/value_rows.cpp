#include "experiment/keys/value_rows.h"

#include "base/units.h"
#include "experiment/keys/slice.h"
#include "experiment/legality.h"

namespace atomlens::keys {
namespace {

// Keys that are themselves a batch of sequences span several leading sides.
bool leadsWithKeys(const Shape& shape, std::uint64_t keys) {
  std::uint64_t rows = 1;
  for (std::size_t side = 0; side + 1 < shape.size(); ++side) {
    if ((rows *= shape[side]) == keys) return true;
  }
  return false;
}

std::uint32_t widthOfRows(std::uint64_t width, std::optional<std::uint32_t> given) {
  if (given && *given != width) {
    refuse("its rows have {}, but --width is {}; leave that out", counted(width, "value"), *given);
  }
  if (width > kMaxWidth) {
    refuse("its rows have {}, and the limit is {}; give a part of each", counted(width, "value"),
           formatWhole(kMaxWidth));
  }
  return width;
}

}  // namespace

std::uint32_t valueWidthOf(std::uint64_t keys, std::uint64_t values, const Shape& shape,
                           std::optional<std::uint32_t> given) {
  if (values > 0 && leadsWithKeys(shape, keys)) return widthOfRows(values / keys, given);
  const std::uint32_t width = given.value_or(1);
  if (values == keys * width && (width == 1 || isFlat(shape))) return width;
  if (values != keys && !isFlat(shape)) {
    refuse("it has {} for {}; {}", counted(shape.front(), "row"), counted(keys, "key"),
           shape.back() == keys ? "transpose it" : "give one for each");
  }
  const std::string found = counted(values, "value") + " for " + counted(keys, "key");
  if (width > 1) {
    refuse("it has {}, and --width {} needs {}", found, width,
           formatWhole(static_cast<double>(keys * width)));
  }
  const bool makesRows = values > keys && values % keys == 0 && values / keys <= kMaxWidth;
  refuse("it has {}; give one for each{}", found,
         makesRows ? fmt::format(", or --width {} if they are rows", values / keys) : "");
}

}  // namespace atomlens::keys
