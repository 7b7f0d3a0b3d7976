#include "experiment/keys/key_files.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>

#include "base/text.h"
#include "base/units.h"
#include "experiment/keys/cell_text.h"
#include "experiment/keys/formats.h"
#include "experiment/keys/number_file.h"
#include "experiment/keys/sinks.h"
#include "experiment/keys/value_rows.h"
#include "experiment/legality.h"

namespace atomlens {
namespace {

// MurmurHash64A, with a seed that studies depend on.
std::uint64_t hash(std::string_view bytes) {
  constexpr std::uint64_t kFactor = 0xc6a4a7935bd1e995;
  const auto fold = [](std::uint64_t word) { return word ^ word >> 47; };
  std::uint64_t state = 0xc70f6907 ^ bytes.size() * kFactor;
  std::uint64_t word = 0;
  for (; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    state = (state ^ fold(word * kFactor) * kFactor) * kFactor;
  }
  word = 0;
  if (bytes.copy(reinterpret_cast<char*>(&word), sizeof word) > 0) state = (state ^ word) * kFactor;
  return fold(fold(state) * kFactor);
}

std::string digestOf(const KeySet& set) {
  const std::string_view values(reinterpret_cast<const char*>(set.valueBits.data()),
                                set.valueBits.size() * sizeof(std::uint64_t));
  // The same bits are other values in another form.
  return fmt::format("{:016x}{:016x}-{}", hash(set.packed),
                     hash(values) + static_cast<std::size_t>(set.valueForm), set.count);
}

std::optional<keys::DecimalMark> decimalMarkNamed(std::string_view text) {
  const std::string name = lowerCase(trimmed(text));
  if (name.empty()) return {};
  if (name == "point" || name == ".") return keys::DecimalMark::Point;
  if (name == "comma" || name == ",") return keys::DecimalMark::Comma;
  refuse("--decimal: {} is neither point nor comma", quotedText(text));
}

// A warp without a lane makes no request, so no figure for each request would hold.
void requireNoIdleWarp(const KeySet& set, const std::string& name) {
  for (std::uint32_t first = 0; set.idle > 0 && first < set.count; first += kWarpSize) {
    const std::uint32_t end = std::min<std::uint32_t>(first + kWarpSize, set.count);
    std::uint32_t lane = first;
    while (lane < end && set.key(lane) == kIdleKey) ++lane;
    if (lane < end) continue;
    refuse(
        "{}: keys {} to {} are all {}, which marks an idle lane. Leave out a warp that does "
        "nothing.",
        name, first + 1, end, kIdleKey);
  }
}

// The names are of where the numbers came from.
void finish(KeySet& set, const keys::KeySink& keySink, const keys::ValueSink* valueSink,
            std::optional<std::uint32_t> width, const std::string& keysName,
            const std::string& valuesName) {
  if (set.count == set.idle) refuse("{}: it has no keys", keysName);
  requireNoIdleWarp(set, keysName);
  const auto account = [&] {
    return keySink.account() + (valueSink ? "; " + valueSink->account() : "");
  };
  try {
    if (valueSink)
      set.valueWidth = keys::valueWidthOf(set.count, set.valueBits.size(), valueSink->shape, width);
  } catch (const Error& error) {
    refuse("{}: {}. Read were {}", valuesName, error.what(), account());
  }
  set.account = account();
  set.digest = digestOf(set);
}

}  // namespace

std::span<const KeyFlag> keyFlags() {
  static constexpr std::array<KeyFlag, 9> kFlags = {{
      {"keys", "Keys", "Instead of a pattern: a .npy, .npz, text or raw file of indices.",
       &KeyFiles::keys},
      {"column", "Key column", "By name or counted from 1; in an .npz, the array's name.",
       &KeyFiles::column},
      {"row", "Key row", "Instead of a column: a row, counted from 1.", &KeyFiles::row},
      {"key-type", "Key type", "Of a raw file, little-endian: u8, i16, i32, u64 and so on.",
       &KeyFiles::keyType},
      {"values", "Values", "A file with an operand, or a row of them, for each key.",
       &KeyFiles::values},
      {"value-column", "Value column",
       "The values' column, in their own file or else in the keys'.", &KeyFiles::valueColumn},
      {"value-row", "Value row", "Instead of a column: the values' row.", &KeyFiles::valueRow},
      {"value-type", "Value type", "Of a raw file of values: also f16, f32 or f64.",
       &KeyFiles::valueType},
      {"decimal", "Decimal mark", "point or comma, where a table's numbers leave it open.",
       &KeyFiles::decimal},
  }};
  return kFlags;
}

KeyFiles keyFilesIn(const std::vector<std::string>& flags) {
  KeyFiles files;
  for (const KeyFlag& each : keyFlags()) {
    const auto flag = std::ranges::find(flags, fmt::format("--{}", each.name));
    if (flags.end() - flag > 1) files.*each.member = flag[1];
  }
  return files;
}

KeyFiles keyFilesOf(const KeySet& keys) {
  KeyFiles files = keyFilesIn(keys.flags);
  if (keys.valueWidth > 1) files.width = std::to_string(keys.valueWidth);
  return files;
}

Keys loadKeys(const KeyFiles& files) {
  if (files.keys.empty()) refuse("--keys: name the file that has the keys");
  auto set = std::make_shared<KeySet>();
  keys::KeySink keySink(*set);
  keys::ValueSink valueSink(*set);
  const auto decimal = decimalMarkNamed(files.decimal);
  std::optional<std::uint32_t> width;
  if (!trimmed(files.width).empty()) width = with({}, AxisId::Width, files.width).width;
  std::vector<keys::Request> requests = {
      {keys::Role::Key, files.column, files.row, files.keyType, decimal, &keySink}};
  const bool hasValues = !(files.values + files.valueColumn + files.valueRow).empty();
  if (hasValues) {
    requests.push_back({keys::Role::Value, files.valueColumn, files.valueRow, files.valueType,
                        decimal, &valueSink});
  } else if (!files.valueType.empty()) {
    refuse("--value-type: name the raw file with --values");
  }
  const auto nameOf = [&](const std::string& path) { return path == "-" ? files.stdinName : path; };
  if (files.valuesPath() == files.keys) {
    keys::readNumbers(files.keys, nameOf(files.keys), requests);
  } else {
    keys::readNumbers(files.keys, nameOf(files.keys), {&requests.front(), 1});
    keys::readNumbers(files.values, nameOf(files.values), {&requests.back(), 1});
  }
  finish(*set, keySink, hasValues ? &valueSink : nullptr, width, nameOf(files.keys),
         nameOf(files.valuesPath()));
  set->name = std::filesystem::path(nameOf(files.keys)).filename();
  for (const KeyFlag& flag : keyFlags()) {
    if ((files.*flag.member).empty()) continue;
    set->flags.insert(set->flags.end(), {fmt::format("--{}", flag.name), files.*flag.member});
  }
  return {set};
}

Keys keysInMemory(const NumberArray& keys, const std::optional<NumberArray>& values,
                  const std::string& name, std::uint32_t width) {
  auto set = std::make_shared<KeySet>(KeySet{.name = name});
  keys::KeySink keySink(*set);
  keys::ValueSink valueSink(*set);
  inContext(name, [&] {
    keys::readMemory(keys, {.role = keys::Role::Key, .sink = &keySink});
    if (values) keys::readMemory(*values, {.role = keys::Role::Value, .sink = &valueSink});
  });
  finish(*set, keySink, values ? &valueSink : nullptr, width, name, name);
  return {set};
}

std::vector<std::string> numberColumnsOf(const std::string& path) {
  // What is read of a pipe would be gone.
  if (std::error_code absent; path == "-" || !std::filesystem::is_regular_file(path, absent))
    return {};
  try {
    return keys::readColumnNames(path);
  } catch (const Error&) {
    return {};
  }
}

Experiment withKeys(Experiment experiment, const Keys& keys) {
  experiment.workload = Workload::Scatter;
  experiment.keys = keys;
  experiment.count = experiment.targets = std::nullopt;
  if (!keys || !keys->valueRange) return experiment;
  experiment.operand = {Operand::Kind::Loaded};
  experiment.width = keys->valueWidth;
  if (keys->valueForm != ValueForm::F64) experiment.type = Type::I64;  // any float would round them
  experiment.type = typeHolding(*keys->valueRange, experiment.type);
  return experiment;
}

Experiment withoutIdleLanes(Experiment experiment) {
  if (!hasIdleLanes(experiment)) return experiment;
  const KeySet& all = *experiment.keys;
  auto active = std::make_shared<KeySet>(all);
  active->count = 0;
  for (std::uint32_t i = 0; all.isLoaded() && i < all.count; ++i) {
    const std::uint32_t key = all.key(i);
    if (key == kIdleKey) continue;
    for (std::uint32_t c = 0; all.valueRange && c < all.valueWidth; ++c)
      active->valueBits[active->count * all.valueWidth + c] = all.valueBits[i * all.valueWidth + c];
    std::memcpy(&active->packed[sizeof key * active->count++], &key, sizeof key);
  }
  active->packed.resize(sizeof kIdleKey * active->count);
  active->valueBits.resize(active->valueCount());
  active->count = all.count - all.idle;
  active->idle = 0;
  active->traced = false;
  active->digest += "-active";  // the same whether or not they are loaded
  if (experiment.count) experiment.count = std::min(*experiment.count, active->count);
  experiment.keys = {active};
  return experiment;
}

Experiment experimentOn(const KeyFiles& files) {
  const bool named = std::ranges::any_of(
      keyFlags(), [&](const KeyFlag& flag) { return !(files.*flag.member).empty(); });
  return named ? withKeys({}, loadKeys(files)) : Experiment{};
}

}  // namespace atomlens
