#include "widgets/warp/warp_text.h"

#include <QHash>
#include <QLocale>
#include <QStringList>
#include <algorithm>
#include <cmath>
#include <set>

#include "base/units.h"
#include "widgets/theme/text.h"

namespace atomlens {
namespace {

// So few elements fit a handful of L2 lines, which every warp then queues for.
constexpr double kCrowdedElements = 256;

QString whole(double number) { return QLocale(QLocale::English).toString(qRound64(number)); }

QString countText(double count, const QString& noun) {
  return whole(count) + ' ' + noun + (count == 1 ? "" : noun.endsWith('s') ? "es" : "s");
}

QString percent(double share) {
  if (share >= 0.1) return whole(100 * share) + '%';
  return share < 1e-4 && share > 0 ? "0.01% or less" : QString::number(100 * share, 'g', 2) + '%';
}

QString costOf(const WarpScene& scene) {
  return countText(scene.cost(), scene.hasBanks() ? "wavefront" : "sector");
}

QString costAgainstIdeal(const WarpScene& scene) {
  if (scene.cost() <= scene.idealCost()) return costOf(scene);
  return QString("%1 instead of %2").arg(costOf(scene)).arg(scene.idealCost());
}

// "lane 3", "lanes 0–7", "lanes 1, 5, 9", "12 lanes"
QString laneList(const WarpScene& scene, LaneSet set) {
  QStringList numbers;
  std::vector<std::uint32_t> lanes;
  for (std::size_t k = 0; k < scene.request.lanes.size(); ++k) {
    if (!set[k]) continue;
    lanes.push_back(scene.request.lanes[k].lane);
    numbers << QString::number(lanes.back());
  }
  if (lanes.empty()) return "no lane";
  if (lanes.size() == 1) return "lane " + numbers.front();
  if (lanes.size() > 2 && lanes.back() - lanes.front() + 1 == lanes.size()) {
    return "lanes " + numbers.front() + u'–' + numbers.back();
  }
  return lanes.size() <= 6 ? "lanes " + numbers.join(", ") : countText(std::ssize(lanes), "lane");
}

QString passReading(const WarpScene& scene, std::uint32_t pass) {
  const std::vector<LaneAccess>& lanes = scene.request.lanes;
  LaneSet served;
  for (std::size_t k = 0; k < lanes.size(); ++k) served[k] = lanes[k].pass == pass;
  const auto waiting =
      std::ranges::count_if(lanes, [&](const LaneAccess& lane) { return lane.pass > pass; });
  const QString rest = waiting == 0   ? "the warp is done"
                       : waiting == 1 ? "1 lane still waits"
                                      : countText(waiting, "lane") + " still wait";
  return QString("Pass %1 of %2 serves %3; %4.")
      .arg(pass + 1)
      .arg(scene.request.passes)
      .arg(laneList(scene, served), rest);
}

QString collisionReading(const WarpScene& scene, int depth) {
  const auto& lanes = scene.request.lanes;
  const bool even = std::ranges::all_of(
      lanes, [&](const LaneAccess& lane) { return scene.lanesOnWord(lane) == depth; });
  const QString who = depth == std::ssize(lanes) ? QString("All %1 lanes collide on one word")
                      : even                     ? QString("%1 lanes collide on each word")
                                                 : QString("Up to %1 lanes collide on a word");
  switch (scene.request.code.mechanism) {
    case Mechanism::CasLoop:
      return who.arg(depth) + ": one wins each CAS, and the others go round again.";
    case Mechanism::LockLoop:
      return who.arg(depth) + ": one gets the lock, and the others go round again.";
    case Mechanism::LoadStore:
      return who.arg(depth) + ": without an atomic, all but one update is lost.";
    case Mechanism::Native: break;
  }
  return who.arg(depth) + " and take turns: " + costAgainstIdeal(scene) + '.';
}

QString mergeReading(const WarpScene& scene, std::ptrdiff_t issuing) {
  const Merging merging = scene.request.code.merging;
  const QString who = merging == Merging::Compiler   ? "The compiler"
                      : merging == Merging::Hardware ? "The hardware"
                                                     : "The kernel";
  return QString("%1 merges %2 into %3: %4.")
      .arg(who, countText(std::ssize(scene.request.lanes), "lane"), countText(issuing, "update"),
           costOf(scene));
}

QString collisionFreeReading(const WarpScene& scene) {
  const bool crowded = scene.spread.elementsTouched <= kCrowdedElements &&
                       scene.operations > kCrowdedElements * scene.spread.elementsTouched;
  const bool ideal = scene.cost() <= scene.idealCost();
  if (scene.hasBanks()) {
    const QString who = scene.request.wordsPerElement == 1 ? "Each lane has a bank of its own: "
                                                           : "The lanes use the banks evenly: ";
    const bool loops = scene.request.code.mechanism != Mechanism::Native;
    return who + costOf(scene) + (ideal ? ", the ideal." : loops ? " for each try." : ".");
  }
  if (!ideal) {
    return QString("No collisions, but the %1 are spread out: %2.")
        .arg(scene.width > 1 ? "rows" : "lanes", costAgainstIdeal(scene));
  }
  if (crowded) {
    return QString("Ideal for one warp, %1, but all warps queue for the same %2.")
        .arg(costOf(scene), countText(std::round(scene.spread.elementsTouched), "element"));
  }
  return QString("Each lane has a word of its own: %1 in %2, the ideal.")
      .arg(costOf(scene), countText(scene.request.transactions, "line"));
}

QString activeReading(const WarpScene& scene) {
  int onWord = 1;
  int inBank = 1;
  for (const LaneAccess& lane : scene.request.lanes) {
    onWord = std::max(onWord, scene.lanesOnWord(lane));
    if (scene.hasBanks() && scene.fateOf(lane) >= LaneFate::BankConflict) {
      inBank = std::max(inBank, scene.lanesInBank(lane));
    }
  }
  const Mechanism mechanism = scene.request.code.mechanism;
  if (onWord > 1 && inBank > onWord && mechanism != Mechanism::LoadStore) {
    return QString("Up to %1 lanes meet in a bank, and up to %2 on a word: %3.")
        .arg(inBank)
        .arg(onWord)
        .arg(mechanism == Mechanism::Native ? costAgainstIdeal(scene)
                                            : "those that lose go round again");
  }
  if (onWord > 1) return collisionReading(scene, onWord);
  const auto issuing = std::ranges::count(scene.request.lanes, true, &LaneAccess::issues);
  if (issuing < std::ssize(scene.request.lanes)) return mergeReading(scene, issuing);
  if (inBank > 1) {
    return QString("Bank conflict: up to %1 words lie in one bank, so %2.")
        .arg(inBank)
        .arg(costAgainstIdeal(scene));
  }
  return collisionFreeReading(scene);
}

QString laneDetails(const WarpScene& scene, const LaneAccess& lane) {
  QString place = scene.hasBanks() ? "bank " + whole(lane.bank)
                                   : "sector " + whole(lane.sector) + ", line " + whole(lane.line);
  if (scene.space == Space::Cluster) place += " of block " + whole(lane.owner);
  const std::uint32_t key = lane.operation / scene.width;
  const std::uint32_t row = lane.element / scene.width;
  QString operation = whole(key);
  if (scene.width > 1) {
    operation += ", value " + whole(lane.operation % scene.width);
    place.prepend("in row " + whole(row) + ", ");
  }
  return QString("Lane %1: i = %2 → element %3, %4; %5.")
      .arg(whole(lane.lane), operation, whole(lane.element), place,
           lane.issues ? "pass " + whole(lane.pass + 1) : "merged into another lane");
}

QString binDetails(const TableSpread& spread, std::uint64_t bin) {
  const std::uint64_t first = bin * spread.elementsPerBin;
  const std::uint64_t last =
      std::min<std::uint64_t>(first + spread.elementsPerBin, spread.targets) - 1;
  const QString which =
      first == last ? "Element " + whole(first) : "Elements " + whole(first) + u'–' + whole(last);
  return which + (spread.exact ? ": " : ": about ") + percent(spread.shares.at(bin)) +
         " of all operations.";
}

}  // namespace

int passesThrough(const WarpScene& scene, const WarpPart& part) {
  std::set<std::uint32_t> passes;
  for (std::size_t k = 0; k < scene.request.lanes.size(); ++k) {
    if (part.lanes[k]) passes.insert(scene.request.lanes[k].pass);
  }
  return static_cast<int>(passes.size());
}

QString warpReading(const WarpScene& scene) {
  if (scene.pass) return passReading(scene, *scene.pass);
  const auto idle = kWarpSize - scene.request.lanes.size();
  if (idle == kWarpSize - 1) return "One lane is active and 31 are idle: " + costOf(scene) + '.';
  if (idle == 0) return activeReading(scene);
  return countText(idle, "lane") + " idle. " + activeReading(scene);
}

QString spreadReading(const WarpScene& scene) {
  const TableSpread& spread = scene.spread;
  const double touched = std::max(1.0, std::round(spread.elementsTouched));
  const QString size = qs(formatCount(spread.targets));
  if (spread.targets == 1) return "The whole launch goes to one element";
  if (touched == 1) {
    return QString("The whole launch goes to element %1 of %2")
        .arg(whole(spread.hottestElement), size);
  }
  const double covered = touched / spread.targets;
  QString text = "The launch touches ";
  if (covered > (spread.exact ? 1 - 1e-12 : 0.99)) {
    text += "all " + size + " elements";
  } else if (spread.exact || touched <= kCrowdedElements) {
    text += whole(touched) + " of the " + size + " elements";
  } else {
    text += "about " + (covered < 1e-3 ? whole(touched) : percent(covered)) + " of the " + size +
            " elements";
  }
  if (spread.hottestShare > std::max(0.001, 4 / touched)) {
    text += "; the hottest gets " + percent(spread.hottestShare);
  }
  return text;
}

QString rowHelp(const QString& label) {
  static const QHash<QString, QString> kMeanings = {
      {"lanes",
       "The 32 threads of a warp, which issue one instruction together. Hollow ones are idle."},
      {"words",
       "The 4-byte words that the lanes update. A number counts the lanes that meet there."},
      {"sectors", "The 32-byte pieces in which global memory is sent. Grey ones are not sent."},
      {"lines", "The 128-byte cache lines that this warp touches, in address order."},
      {"banks", "Shared memory has 32 banks, and each serves one word in a wavefront."},
      {"blocks", "The blocks of the cluster whose shared memory this warp updates."},
      {"table",
       "The share of the whole launch's operations that goes to each part of the table. "
       "Strong bars are where this warp goes."}};
  return kMeanings.value(label);
}

QString partDetails(const WarpScene& scene, const WarpPart& part) {
  using Kind = WarpPart::Kind;
  const auto named = [&](const QString& name) {
    return QString("%1: %2, in %3.")
        .arg(name.arg(whole(part.number)), laneList(scene, part.lanes),
             countText(passesThrough(scene, part), "pass"));
  };
  switch (part.kind) {
    case Kind::Lane:
      for (const LaneAccess& lane : scene.request.lanes) {
        if (lane.lane == part.number) return laneDetails(scene, lane);
      }
      return QString("Lane %1 is idle: it has no operation to do.").arg(part.number);
    case Kind::Word: return named("Word %1");
    case Kind::Sector: return named("Sector %1 (32 bytes)");
    case Kind::Line: return named("Line %1 (128 bytes)");
    case Kind::Bank: return named("Bank %1");
    case Kind::Block: return named("Block %1 of the cluster");
    case Kind::Bin: return binDetails(scene.spread, part.number);
  }
  return {};
}

}  // namespace atomlens
