#include "experiment/json.h"

#include <fmt/core.h>
#include <bit>

#include "base/json_fields.h"
#include "base/units.h"
#include "experiment/axes.h"

namespace atomlens {

// A double would round an integer of 64 bits.
static void fields(const Fields& json, long double& value) {
  if (json.in) return void(json.in->get_to(value));
  if (value == static_cast<double>(value)) return void(*json.out = static_cast<double>(value));
  *json.out =
      value < 0 ? Json(static_cast<std::int64_t>(value)) : Json(static_cast<std::uint64_t>(value));
}

static void fields(const Fields& json, ValueRange& range) {
  json("least", range.least);
  json("most", range.most);
  json("whole", range.whole);
}

void fields(const Fields& json, Arch& arch) { json.holdsText(arch, &Arch::name, parseArch); }

void fields(const Fields& json, Source& source) {
  json.holdsOneOf(source, std::array{sourceName(Source::Measured), sourceName(Source::Recorded),
                                     sourceName(Source::Modelled), sourceName(Source::Published)});
}

void fields(const Fields& json, KeySet& keys) {
  json("name", keys.name);
  json("flags", keys.flags);
  json("digest", keys.digest);
  json("count", keys.count, 1);
  json.onlyIf(keys.idle > 0, "idle", keys.idle);
  json.onlyIf(keys.traced, "traced", keys.traced);
  if (keys.idle >= keys.count) refuse("idle is out of range");
  json("largest", keys.largest);
  json("largest_at", keys.largestAt);
  json.ifSet("values", keys.valueRange);
  json.onlyIf(keys.valueWidth > 1, "value_width", keys.valueWidth, 1);
  if (keys.valueWidth > 1 && std::uint64_t{keys.count} * keys.valueWidth > kMaxKeys)
    refuse("value_width is out of range");
  json.orDefault("read", keys.account);
  json.orDefault("stored_values", keys.storedValues);
  json.onlyIf(true, "stored_bytes", keys.storedBytes, 1);
  json.orDefault("stored_signed", keys.storedSigned);
  if (json.in) keys.storedBytes = std::bit_floor(std::min(keys.storedBytes, 8U));
  if (json.out || json.has("read")) return;
  keys.account = fmt::format("{} keys, up to {}{}", formatNumber(keys.count), keys.largest,
                             keys.valueRange ? ", with their values" : "");
}

void fields(const Fields& json, Experiment& experiment) {
  if (json.in) {
    // Keys come sorted, so "pattern" is set after "index".
    for (const auto& [name, value] : json.in->get_ref<const Json::object_t&>()) {
      if (name == "keys") {
        experiment.keys = {std::make_shared<KeySet>(fromJson<KeySet>(value))};
      } else {
        axisNamed(name).set(experiment, value.get_ref<const std::string&>());
      }
    }
    return;
  }
  Json& out = *json.out;
  if (experiment.keys) out["keys"] = toJson(*experiment.keys);
  for (const Axis& each : axes()) {
    const std::string value = each.get(experiment);
    if (each.applies(experiment) || value != each.get({})) out[std::string(each.name)] = value;
  }
  // Setting an index selects its pattern, so another pattern must be spelled out beside it.
  if (out.contains("index")) out["pattern"] = axis(AxisId::Pattern).get(experiment);
}

void fields(const Fields& json, Gpu& gpu) {
  json("name", gpu.name);
  json("arch", gpu.arch);
  json("sm_count", gpu.smCount, 1);
  json("clock_khz", gpu.clockKhz);
  json("l2_bytes", gpu.l2Bytes);
  json("memory_bytes", gpu.memoryBytes);
  json("peak_dram_bytes_per_second", gpu.peakDramBytesPerSecond);
  json("max_shared_bytes", gpu.maxSharedBytes);
  json("drives_display", gpu.drivesDisplay);
  json("driver", gpu.driver);
  if (json.in && gpu.smCount > 1 << 14) refuse("sm_count is out of range");
}

}  // namespace atomlens
