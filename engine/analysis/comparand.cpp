#include "analysis/comparand.h"

#include <algorithm>
#include <map>

#include "analysis/explanation.h"
#include "experiment/describe.h"

namespace atomlens {
namespace {

Maybe<ComparedTime> comparedTimeOf(const Result& result, std::optional<double> modelledUs) {
  if (result.failure) return Maybe<ComparedTime>::absent(result.failure->message);
  if (result.timing) {
    return {ComparedTime{result.source, result.timing->medianUs(), result.launch.count,
                         result.timing->samplesUs}};
  }
  if (result.source != Source::Modelled || !modelledUs) {
    return Maybe<ComparedTime>::absent(result.timing.whyAbsent);
  }
  return {ComparedTime{Source::Modelled, *modelledUs, countOf(result.experiment)}};
}

// "stats::histogram" of "void stats::histogram<float>(int const*, float*)"
std::string_view bareName(std::string_view kernel) {
  if (kernel.starts_with("void ")) kernel.remove_prefix(5);
  const std::size_t scope = kernel.rfind("(anonymous namespace)::", kernel.find('<'));
  return kernel.substr(0, kernel.find_first_of("<(", scope == kernel.npos ? 0 : scope + 1));
}

// A change of a parameter's type changes the symbol, and is the usual way for a loop to appear.
void pairNamesakes(std::span<const Comparand> a, std::span<const Comparand> b,
                   std::vector<std::optional<std::size_t>>& partners, std::vector<bool>& taken) {
  struct Namesakes {
    std::vector<std::size_t> inA;
    std::vector<std::size_t> inB;
  };
  std::map<std::string_view, Namesakes> left;
  for (std::size_t k = 0; k < a.size(); ++k) {
    if (!partners[k] && !a[k].experiment) left[bareName(a[k].name)].inA.push_back(k);
  }
  for (std::size_t k = 0; k < b.size(); ++k) {
    if (!taken[k] && !b[k].experiment) left[bareName(b[k].name)].inB.push_back(k);
  }
  for (const auto& [name, each] : left) {
    if (each.inA.size() != 1 || each.inB.size() != 1) continue;
    partners[each.inA[0]] = each.inB[0];
    taken[each.inB[0]] = true;
  }
}

}  // namespace

sass::Lowering ComparedCode::lowering() const {
  return sites.empty() ? sass::Lowering::None : std::ranges::max(sites);
}

Comparand comparandOf(const Result& result, std::optional<double> modelledUs) {
  Comparand side{.name = describe(result.experiment),
                 .key = keyOf(result.experiment),
                 .experiment = result.experiment,
                 .gpu = result.gpu,
                 .toolkit = result.toolkit,
                 .time = comparedTimeOf(result, modelledUs),
                 .failure = result.failure};
  for (const Code& code : result.code) {
    const Maybe<CodeReading> reading = readCode(code, result.experiment);
    if (!reading) continue;
    ComparedCode compared{.arch = code.arch,
                          .toolkit = code.toolkit,
                          .aggregated = reading->classification.aggregated,
                          .kernel = reading->kernel};
    for (const sass::Site& site : reading->classification.sites) {
      compared.sites.push_back(site.lowering);
    }
    const bool own = result.gpu && result.gpu->arch == code.arch;
    side.code.insert(own ? side.code.begin() : side.code.end(), std::move(compared));
  }
  return side;
}

Pairing pairUp(std::span<const Comparand> a, std::span<const Comparand> b) {
  if (a.size() == 1 && b.size() == 1) return {.pairs = {{0, 0}}};
  std::vector<std::optional<std::size_t>> partners(a.size());
  std::vector<bool> taken(b.size());
  for (const bool onSameGpu : {true, false}) {
    const auto identity = [onSameGpu](const Comparand& side) {
      return std::pair{side.key, onSameGpu && side.gpu ? side.gpu->name : ""};
    };
    std::multimap<std::pair<std::string, std::string>, std::size_t> waiting;
    for (std::size_t k = 0; k < b.size(); ++k) {
      if (!taken[k]) waiting.emplace(identity(b[k]), k);
    }
    for (std::size_t k = 0; k < a.size(); ++k) {
      const auto [first, end] = waiting.equal_range(identity(a[k]));
      if (partners[k] || first == end) continue;
      partners[k] = first->second;
      taken[first->second] = true;
      waiting.erase(first);
    }
  }
  pairNamesakes(a, b, partners, taken);
  Pairing pairing;
  for (std::size_t k = 0; k < a.size(); ++k) {
    if (partners[k]) pairing.pairs.emplace_back(k, *partners[k]);
    if (!partners[k]) pairing.onlyInA.push_back(k);
  }
  for (std::size_t k = 0; k < b.size(); ++k) {
    if (!taken[k]) pairing.onlyInB.push_back(k);
  }
  return pairing;
}

}  // namespace atomlens
