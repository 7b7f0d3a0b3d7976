#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiment/legality.h"

namespace atomlens {

// One bar of the charts. Neighbours with the same label share a row.
struct Neighbour {
  std::string label;
  Experiment experiment;

  bool operator==(const Neighbour&) const = default;
};

// Everything that the user chooses apart from the GPU; one step of undo.
struct Selection {
  Experiment experiment;
  std::optional<Arch> arch;  // of the main listing; by default the GPU's
  bool secondListing = true;
  std::optional<Arch> secondArch;  // by default the oldest that there is code for
  AxisId across = AxisId::Pattern;
  // Charted instead of the values of `across`, for as long as the experiment is one of them.
  std::vector<Neighbour> lineup;

  bool operator==(const Selection&) const = default;
};

// Equal experiments differ still where one has the keys that the other only describes.
bool isIdentical(const Experiment& a, const Experiment& b);

bool canCompareAcross(const Axis& each, const Experiment& experiment);

// The selection's axis or, while that has no effect on the experiment, one that has.
AxisId comparedAxis(const Selection& selection);

// The chosen experiment among those that it is charted with, in order. Some may be illegal.
std::vector<Neighbour> neighboursOf(const Selection& selection);

// What one change of one control leads to: any other choice, or the next number up or down. Some
// may be illegal.
std::vector<Experiment> oneStepFrom(const Experiment& chosen);

// refusal() for a variation of `legal`. It does not try an index expression again that has passed
// already, which can take a while.
std::optional<Refusal> refusalOfVariation(Experiment variation, const Experiment& legal, Arch arch);

}  // namespace atomlens
