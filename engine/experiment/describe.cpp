#include "experiment/describe.h"

#include <fmt/core.h>

#include "base/process.h"
#include "base/text.h"

namespace atomlens {
namespace {

// The setting as it counts: nothing where it has no effect.
std::optional<std::string> effectiveValue(const Experiment& canonicalForm, const Axis& each) {
  return each.applies(canonicalForm) ? std::optional(each.get(canonicalForm)) : std::nullopt;
}

// The axes on which a canonical experiment leaves the default one.
std::vector<const Axis*> departures(const Experiment& canonicalForm) {
  static const auto kDefaults = mapped(axes(), [](const Axis& each) { return each.get({}); });
  std::vector<const Axis*> found;
  const bool formula = axis(AxisId::Index).applies(canonicalForm);
  for (const Axis& each : axes()) {
    if (formula && each.id == AxisId::Pattern) continue;
    if ((formula && each.id == AxisId::Index) ||
        each.get(canonicalForm) != kDefaults[static_cast<std::size_t>(each.id)]) {
      found.push_back(&each);
    }
  }
  return found;
}

std::string detailText(const Experiment& experiment, const Axis& each) {
  if (each.kind == AxisKind::Switch) return std::string(each.name);
  const bool number = each.kind == AxisKind::Number;
  return fmt::format("{} {}", each.name,
                     number ? valueLabel(experiment, each.id) : each.get(experiment));
}

// "Same i32 add" and "warp i32 add" would not read as patterns.
std::string patternWord(const Experiment& experiment) {
  if (experiment.pattern == Pattern::Same) return "same-address";
  return experiment.pattern == Pattern::Warp ? "per-warp" : axis(AxisId::Pattern).get(experiment);
}

}  // namespace

Experiment canonical(const Experiment& experiment) {
  Experiment plain{.keys = experiment.keys};
  for (const Axis& each : axes()) {
    if (each.applies(experiment)) each.set(plain, each.get(experiment));
  }
  for (const auto& [member, sizeOf] : {std::pair{&Experiment::targets, &targetsOf},
                                       {&Experiment::count, &countOf},
                                       {&Experiment::block, &blockOf}}) {
    Experiment unset = plain;
    (unset.*member).reset();
    if (sizeOf(unset) == sizeOf(plain)) plain = unset;
  }
  return plain;
}

std::vector<AxisId> differences(const Experiment& a, const Experiment& b) {
  const Experiment first = canonical(a);
  const Experiment second = canonical(b);
  std::vector<AxisId> found;
  if (first.keys != second.keys && first.pattern == second.pattern)
    found.push_back(AxisId::Pattern);
  for (const Axis& each : axes()) {
    if (effectiveValue(first, each) != effectiveValue(second, each) &&
        each.get(first) != each.get(second)) {
      found.push_back(each.id);
    }
  }
  return found;
}

std::vector<std::string> flagsOf(const Experiment& experiment) {
  const Experiment plain = canonical(experiment);
  std::vector<std::string> flags;
  if (plain.keys) flags = plain.keys->flags;
  // With values the default operand is theirs, so the usual one has to be spelled out.
  if (plain.keys && plain.keys->valueRange && plain.operand == Operand{}) {
    flags.insert(flags.end(), {"--operand", plain.operand.literal});
  }
  for (const Axis* each : departures(plain)) {
    flags.push_back(fmt::format("--{}", each->name));
    if (each->kind != AxisKind::Switch) flags.push_back(each->get(plain));
  }
  return flags;
}

std::string commandLine(const Experiment& experiment) {
  return std::string(trimmed("atomlens-cli run " + shellLine(flagsOf(experiment))));
}

std::string keyOf(const Experiment& experiment) {
  std::vector<std::string> flags = flagsOf(experiment);
  if (const Keys& keys = experiment.keys) {  // by their content, wherever they were read from
    flags.erase(flags.begin(), flags.begin() + std::ssize(keys->flags));
    flags.push_back(keys->digest);
  }
  return join(flags, "\x1f");
}

std::string describe(const Experiment& experiment) {
  using enum AxisId;
  const Experiment plain = canonical(experiment);
  const auto name = [&](AxisId id) { return axis(id).get(plain); };
  std::vector<std::string> parts = {name(Workload)};
  if (axis(Op).applies(plain)) {
    std::string where = axis(Index).applies(plain) ? "[" + plain.index + "]" : patternWord(plain);
    if (plain.keys) where = "[" + plain.keys->name + "]";
    parts[0] = fmt::format("{} {} {} in {} memory", where, name(Type), name(Op), name(Space));
  }
  for (const Axis* each : departures(plain)) {
    const AxisId id = each->id;
    const bool said =
        id == Workload || id == Pattern || id == Index || id == Type || id == Op || id == Space;
    if (!said) parts.push_back(detailText(plain, *each));
  }
  return join(parts, ", ");
}

}  // namespace atomlens
