#include "jobs/race/commentary.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/units.h"
#include "experiment/types.h"
#include "jobs/race/key_sample.h"
#include "jobs/race/plan.h"
#include "model/expected_code.h"

namespace atomlens::race {
namespace {

constexpr double kAtTheFloor = 1.1;
constexpr double kTie = 1.02;

std::string percentText(double share) { return formatNumber(100 * share) + "%"; }

std::string headlineOf(const Standings& standings, const Entry& entry) {
  const double time = *entry.timeUs;
  std::vector<std::string> clauses;
  if (standings.timeOf(Strategy::Floor)) {
    clauses.push_back(standings.figuresOf(entry)[Tag::TimesFloor].text() + " the floor");
  }
  for (const Strategy rival : {Strategy::Direct, Strategy::Cub}) {
    const auto other = standings.timeOf(rival);
    if (!other || rival == entry.strategy) continue;
    const std::string_view name = rival == Strategy::Cub ? "CUB" : "direct atomics";
    const double ratio = std::max(*other / time, time / *other);
    clauses.push_back(ratio < kTie ? fmt::format("level with {}", name)
                                   : fmt::format("{}{} {} than {}",
                                                 standings.find(rival)->timedCount ? "about " : "",
                                                 numberText(ratio, Unit::Factor),
                                                 *other > time ? "faster" : "slower", name));
  }
  return fmt::format("{}{}{}.", formatTime(time), clauses.empty() ? "" : ": ", join(clauses, ", "));
}

// Of the keys, the share that still needs a global atomic or, where all do, that of the hottest.
std::optional<double> keyShareOf(const Job& job, const Entry& entry, int smCount) {
  const Keys& keys = job.experiment().keys;
  if (entry.keyShare || (keys && !keys->isLoaded())) return entry.keyShare;
  const Tuning& tuning = entry.tuning;
  switch (entry.strategy) {
    case Strategy::HotKeys: return KeySample(job).cacheMisses(hotKeysHeld(job, tuning));
    case Strategy::Warp: return KeySample(job).distinctInWarp();
    case Strategy::Runs: return KeySample(job).runsSent(tuning, smCount, 1);
    case Strategy::Packed:
      if (job.hasRows()) return KeySample(job).hottestShare();
      return KeySample(job).runsSent(tuning, smCount, job.isLoneHalf() ? 2 : 4);
    case Strategy::Replicated:
    case Strategy::Bulk:
    case Strategy::Direct: return KeySample(job).hottestShare();
    default: return {};
  }
}

// What the strategy does to these very keys.
std::string effectOf(const Job& job, const Entry& entry, int smCount) {
  const Tuning& tuning = entry.tuning;
  const double blocks = planOf(entry.strategy, job, tuning).update().grid(smCount);
  const double updates = double{1} * job.count() * job.width();
  const auto atMost = [&](double atomics) {
    if (atomics >= updates) return std::string("With so few keys, that saves few atomics.");
    return fmt::format("At most {} atomics reach L2 instead of {}.", formatNumber(atomics),
                       formatNumber(updates));
  };
  const double share = keyShareOf(job, entry, smCount).value_or(0);
  const std::string hottest =
      fmt::format("The hottest key takes about {} of the updates, and L2 does those one by one",
                  percentText(share));
  const bool hot = share > 1e-3;
  const bool eachRow = job.hasRows() && entry.strategy == Strategy::Packed;
  switch (eachRow ? Strategy::Direct : entry.strategy) {
    case Strategy::Reduction: return atMost(blocks);
    case Strategy::Shared:
    case Strategy::SharedReplicated:
    case Strategy::SharedPadded: return atMost(blocks * job.elements());
    case Strategy::Narrow: return atMost(blocks * 2 * tuning.slotCount + updates / 0x8000);
    case Strategy::Passes:
    case Strategy::Cluster: return atMost(blocks * tuning.slotCount);
    case Strategy::HotKeys:
    case Strategy::Warp:
    case Strategy::Runs:
    case Strategy::Packed:
      return fmt::format("About {} of these keys still need a global atomic.", percentText(share));
    case Strategy::Replicated:
      return hot && tuning.copies > 1
                 ? fmt::format("{}; {} copies make as many queues.", hottest, tuning.copies)
                 : "Every key still needs a global atomic.";
    case Strategy::Bulk:
    case Strategy::Direct:
      return hot ? hottest + "." : "No key is hot, so there is little to combine beforehand.";
    default: return "";
  }
}

std::string marginOf(const Standings& standings, const Entry& winner) {
  const std::vector<const Entry*> eligible = standings.eligible();
  if (const Entry* fastest = eligible.front(); fastest != &winner) {
    return fmt::format("The fastest on these keys ({}) leads by {}, but is far slower on others.",
                       lowerCase(infoOf(fastest->strategy).label),
                       fmt::format("{:.1f}%", 100 * (1 - *fastest->timeUs / *winner.timeUs)));
  }
  if (eligible.size() < 2 || *eligible[1]->timeUs >= kTie * *winner.timeUs) return {};
  return fmt::format("The runner-up ({}) is within 2%.",
                     lowerCase(infoOf(eligible[1]->strategy).label));
}

std::string bitsChange(const Standings& standings, const Entry& entry) {
  if (addsInFixedOrder(entry.strategy)) return "Every run gives the same bits.";
  for (const Entry* other : standings.ranked()) {
    if (!addsInFixedOrder(other->strategy)) continue;
    return fmt::format(
        "The last bits vary from run to run. {} gives the same ones, in {} the time.",
        infoOf(other->strategy).label, numberText(*other->timeUs / *entry.timeUs, Unit::Factor));
  }
  return "The last bits vary from run to run.";
}

std::string whyOf(const Job& job, const Standings& standings, const Entry& entry) {
  std::vector<std::string> sentences = {std::string(infoOf(entry.strategy).how)};
  if (entry.strategy == Strategy::Cub && job.hasKeys()) {
    sentences.emplace_back("It also scales each key, which the others do not, and it only counts.");
  }
  if (!isYardstick(entry.strategy)) {
    sentences.push_back(effectOf(job, entry, standings.gpu.smCount));
  }
  if (job.isLoneHalf()) {
    sentences.emplace_back(entry.strategy == Strategy::Direct
                               ? "A lone 16-bit add is a CAS loop, which collapses on a hot key."
                               : "It also avoids the CAS loop of a lone 16-bit add.");
  }
  const auto floor = standings.timeOf(Strategy::Floor);
  if (floor && *entry.timeUs <= kAtTheFloor * *floor) {
    sentences.emplace_back("What is left is reading the input, which nothing can avoid.");
  }
  if (&entry == standings.winner()) sentences.push_back(marginOf(standings, entry));
  if (entry.worstCase()) {
    sentences.push_back(
        fmt::format("On other keys: {}.", join(entry.otherTimes, ", ", [](const OtherTime& other) {
                      return fmt::format("{} {}{}", other.name(), other.scaled ? "about " : "",
                                         formatTime(other.timeUs));
                    })));
  }
  std::erase(sentences, "");
  return join(sentences, " ");
}

std::string roundingChange(const Job& job, const Standings& standings, const Entry& entry) {
  std::string text = "Sums round in another order";
  if (summingOf(entry.strategy, job.type()) == Summing::SixteenBits) {
    text = "Every atomic rounds to 16 bits, so a sum of many values drifts and then stalls";
  } else if (entry.strategy == Strategy::Direct) {
    text = "Every atomic rounds";
  } else if (job.counts()) {
    text = "Keys are counted exactly and then multiplied, so sums round less often";
  } else if (job.isHalf()) {
    text = "Sums are kept in f32, and rounded to 16 bits once";
  }
  if (!entry.roundingError) return text + ".";
  text += ": the error is " + numberText(*entry.roundingError, Unit::Error);
  const Entry* direct = standings.find(Strategy::Direct);
  if (direct && direct != &entry && direct->roundingError && !direct->timedCount) {
    text += ", against " + numberText(*direct->roundingError, Unit::Error) + " with direct atomics";
  }
  return text + ". " + errorMeaningOf(standings);
}

std::vector<std::string> changesOf(const Job& job, const Standings& standings, const Entry& entry) {
  std::vector<std::string> changes;
  const Experiment& experiment = job.experiment();
  if (experiment.keys && job.counts() && experiment.operand == Operand{}) {
    changes.push_back(
        fmt::format("Each key adds {}, the default operand. A histogram needs an operand of 1.",
                    experiment.operand.literal));
  }
  if (job.rounds()) changes.push_back(roundingChange(job, standings, entry));
  if (job.rounds() && !isYardstick(entry.strategy)) changes.push_back(bitsChange(standings, entry));
  if (!isYardstick(entry.strategy) && job.hasValues() && typeInfo(job.type()).isFloat()) {
    changes.emplace_back(job.rounds()
                             ? "NaN and infinities add as IEEE 754 says, and a sum starts at 0.0."
                             : "A NaN makes its element NaN, and -0.0 counts as below 0.0.");
  }
  if (entry.strategy != Strategy::Direct) {
    if (!job.rounds() && !job.ordersFloats())
      changes.emplace_back("The table ends up the same, bit for bit.");
    changes.emplace_back(
        "No thread gets an old value back, and the table is right only when the launch has ended.");
  }
  if (entry.strategy == Strategy::Direct && standings.source == Source::Modelled &&
      expectedCode(job.experiment(), standings.gpu.arch).mechanism == Mechanism::CasLoop) {
    changes.emplace_back(
        "This is a CAS loop, which on contended words can take far longer than modelled.");
  }
  if (entry.verification && !entry.verification->caveat.empty()) {
    changes.push_back(entry.verification->caveat);
  }
  const Plan plan = planOf(entry.strategy, job, entry.tuning);
  if (const auto bytes = plan.sharedBytes(); bytes > 0) {
    changes.push_back(fmt::format("A block takes up to {} of shared memory.", formatBytes(bytes)));
  }
  if (const auto bytes = plan.scratchBytes(job.count(), job.targets()); bytes > 0) {
    changes.push_back(fmt::format("It needs {} of scratch memory.", formatBytes(bytes)));
  }
  return changes;
}

}  // namespace

Commentary commentaryOn(const Standings& standings, const Entry& entry) {
  const Job job = standings.job();
  return {headlineOf(standings, entry), whyOf(job, standings, entry),
          changesOf(job, standings, entry)};
}

Standings withKeyShares(Standings standings) {
  if (!standings.experiment.keys) return standings;
  for (Entry& entry : standings.entries) {
    if (entry.timeUs) entry.keyShare = keyShareOf(standings.job(), entry, standings.gpu.smCount);
  }
  return standings;
}

}  // namespace atomlens::race
