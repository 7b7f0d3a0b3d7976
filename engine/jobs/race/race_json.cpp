#include "jobs/race/race_json.h"

#include "base/json_fields.h"
#include "records/result_json.h"

namespace atomlens::race {

static void fields(const Fields& json, Strategy& strategy) {
  json.holdsText(
      strategy, [](Strategy each) { return infoOf(each).name; }, strategyNamed);
}

static void fields(const Fields& json, Tuning& tuning) {
  const auto within = [&](const std::string& key, std::uint32_t& value, double least = 1) {
    constexpr std::uint32_t kMost = 1U << 20;  // more than any GPU has room for
    json(key, value, least);
    if (json.in && value > kMost) refuse("{} is out of range", key);
  };
  within("block", tuning.block);
  within("blocks_per_sm", tuning.blocksPerSm);
  within("depth", tuning.depth);
  within("copies", tuning.copies);
  within("parts", tuning.parts);
  within("slots", tuning.slotCount, 0);
  json("exchange", tuning.exchange);
  for (const auto& [key, member] : {std::pair{"pack", &Tuning::pack},
                                    {"tile", &Tuning::tile},
                                    {"buckets", &Tuning::buckets},
                                    {"chunk", &Tuning::chunk}}) {
    if (json.in ? json.has(key) : tuning.*member != Tuning().*member) within(key, tuning.*member);
  }
}

static void fields(const Fields& json, OtherKeys& keys) { json.holdsOneOf(keys, kOtherKeysNames); }

static void fields(const Fields& json, OtherTime& time) {
  json("keys", time.keys);
  json("median_us", time.timeUs, 1e-3);
  json.onlyIf(time.scaled, "scaled", time.scaled);
}

// The plan divides by these.
static void requireWholeTuning(const Entry& entry) {
  const Tuning& tuning = entry.tuning;
  if ((entry.strategy == Strategy::Partition && (tuning.tile < 32 || tuning.buckets == 0)) ||
      (entry.strategy == Strategy::Sort && tuning.chunk == 0)) {
    refuse("the tuning of {} is incomplete", infoOf(entry.strategy).name);
  }
}

static void fields(const Fields& json, Entry& entry) {
  json("strategy", entry.strategy);
  json.derived("label", infoOf(entry.strategy).label);
  json("failed", entry.failed);
  if (entry.timeUs || json.has("time")) {
    json["time"]("median_us", entry.timeUs.value, 1e-3);
    json["time"].orDefault("spread", entry.spread);
    json["time"].onlyIf(!!entry.timedCount, "scaled_from_count", entry.timedCount, 1);
    if (!entry.timeUs) refuse("a time needs its median_us");
  } else {
    json("time", entry.timeUs);
  }
  json.onlyIf(entry.timeUs && entry.strategy != Strategy::Cub, "tuning", entry.tuning);
  if (json.in && entry.timeUs) requireWholeTuning(entry);
  if (entry.timeUs) json.onlyIf(!entry.otherTimes.empty(), "other_keys", entry.otherTimes);
  json.onlyIf(entry.tried > 0, "tunings_tried", entry.tried);
  json.ifSet("rounding_error", entry.roundingError);
  json.ifSet("key_share", entry.keyShare);
  json.ifSet("verification", entry.verification);
  json.derived("verified", entry.verification ? Json(entry.passedOnAllKeys()) : Json());
}

Json launchJson(const Plan& plan) {
  const auto stageJson = [](const Stage& stage) {
    return Json{{"kernel", stage.kernel},
                {"step", stage.step},
                {"block", stage.block},
                {"blocks_per_sm", stage.blocksPerSm},
                {"team", stage.team},
                {"most_blocks", stage.mostBlocks},
                {"shared_bytes", stage.sharedBytes},
                {"only_overwriting", stage.onlyOverwriting}};
  };
  const auto regionJson = [](const Region& region) {
    return Json{{"fixed_bytes", region.fixedBytes},
                {"bytes_per_target", region.bytesPerTarget},
                {"keys_in_group", region.keysInGroup},
                {"bytes_per_group", region.bytesPerGroup}};
  };
  return {{"most_targets", plan.mostTargets},
          {"stages", jsonArray(plan.stages, stageJson)},
          {"regions", jsonArray(plan.regions, regionJson)}};
}

void fields(const Fields& json, Options& options) {
  json("device", options.device);
  json("tune_seconds", options.tuneSeconds);
  json("launch_seconds", options.launchSeconds);
  json("only", options.only);
  json("accumulates", options.accumulates);
  json("deterministic", options.deterministic);
}

void fields(const Fields& json, Standings& standings) {
  json("experiment", standings.experiment);
  json("source", standings.source);
  json("entries", standings.entries);
  json("planned", standings.planned);
  json.derived("gpu", nullptr);
  json.onlyIf(!standings.gpu.name.empty(), "gpu", standings.gpu);
  json.onlyIf(standings.source == Source::Modelled, "basis", standings.basis);
  json.ifSet("failure", standings.failure);
  json("tolerance", standings.tolerance);
  json.orDefault("accumulates", standings.accumulates);
  json.orDefault("deterministic", standings.deterministic);
  // What only the whole race says of a time.
  for (std::size_t k = 0; json.out && k < standings.entries.size(); ++k) {
    const Entry& entry = standings.entries[k];
    if (!entry.timeUs) continue;
    Json& stored = (*json.out)["entries"][k];
    stored["time"]["source"] = sourceName(standings.figuresOf(entry)[Tag::Time].source);
    if (standings.source == Source::Modelled) stored["time"].erase("spread");
    if (entry.strategy == Strategy::Floor) continue;
    stored["accurate"] = standings.isAccurate(entry);
    stored["deterministic"] = isDeterministic(entry.strategy, standings.job());
    if (const Figure worst = standings.figuresOf(entry)[Tag::WorstTime])
      stored["worst_us"] = *worst;
  }
}

}  // namespace atomlens::race
