#pragma once

#include <string>
#include <vector>

#include "analysis/comparison.h"

namespace atomlens {

// The results of a study or of a saved --json report, or the kernels of an `inspect` report. The
// name of a shipped recording stands for it unless a file has that name. Throws BadInput.
std::vector<Comparand> loadComparands(const std::string& file);

// Everything in one file against its counterpart in another.
struct FileComparison {
  struct Side {
    std::string file;
    std::vector<Comparand> entries;
  };
  Side a;
  Side b;
  double threshold = kDefaultThreshold;
  Pairing pairing;
  std::vector<Comparison> comparisons;  // one for each pair
  bool strict = false;

  const Comparand& inA(std::size_t pair) const { return a.entries[pairing.pairs[pair].first]; }
  const Comparand& inB(std::size_t pair) const { return b.entries[pairing.pairs[pair].second]; }
  std::size_t regressed() const;

  // Judges each pair strictly, and from then on fails if anything of A has no partner.
  void makeStrict();
  bool passes() const { return regressed() == 0 && (!strict || pairing.onlyInA.empty()); }
};

// Throws BadInput, also where nothing in the files can be compared: a guard must not pass for that.
FileComparison compareFiles(const std::string& a, const std::string& b, double threshold);

// docs/sweeps.md lists the keys.
std::string comparisonJson(const FileComparison& compared);

// A line for each pair, and the details of a single pair and of those that regressed. With
// `everyDetail`, those of all, and their SASS diffs.
std::string comparisonText(const FileComparison& compared, bool everyDetail);

}  // namespace atomlens
