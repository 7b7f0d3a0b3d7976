#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/time_comparison.h"
#include "sass/sites.h"

namespace atomlens {

// What a kernel became on one architecture.
struct ComparedCode {
  std::optional<Arch> arch;
  std::string toolkit;                // empty when unknown
  std::vector<sass::Lowering> sites;  // of each atomic update
  bool aggregated = false;
  std::optional<sass::Kernel> kernel;  // empty for a report that holds no listing

  sass::Lowering lowering() const;  // of the costliest site
};

// One side of a comparison: a run, a prediction, a compiled experiment or a user's kernel.
struct Comparand {
  std::string name;
  std::string key;  // equal for the same experiment, or the same kernel
  std::optional<Experiment> experiment;
  std::optional<Gpu> gpu;
  std::string toolkit;  // of the kernel that ran
  Maybe<ComparedTime> time;
  std::optional<Failure> failure;
  std::vector<ComparedCode> code;  // the GPU's own first
};

// `modelledUs` stands in for the time of a result whose source is Modelled.
Comparand comparandOf(const Result& result, std::optional<double> modelledUs = {});

struct Pairing {
  std::vector<std::pair<std::size_t, std::size_t>> pairs;  // positions in A and B, in A's order
  std::vector<std::size_t> onlyInA;
  std::vector<std::size_t> onlyInB;
};

// By key, and on the same GPU where there is a choice. Two single ones pair whatever they are, and
// so do two kernels that are the only ones left of their name, whatever their parameters.
Pairing pairUp(std::span<const Comparand> a, std::span<const Comparand> b);

}  // namespace atomlens
