#pragma once

#include <optional>
#include <string>

#include "experiment/result.h"

namespace atomlens::bench {

// What NVIDIA's tools take, in seconds.
struct Peer {
  std::optional<double> time;      // nvcc, and a run
  std::optional<double> answer;    // with ncu and cuobjdump too
  std::optional<double> perPoint;  // each further kernel in one run of ncu
};

// Each prints its rows. These need a GPU:
Peer timePeer(const Gpu& gpu);
void timeChanges(const Peer& peer);
void timeSweep(const Peer& peer);
void timeTracing(const Gpu& gpu);
void timeRaces();
void soak(const Gpu& gpu);

// These do not. The last two report the memory of their process, so each needs a new one.
void timeStart();
void writeLargeStudy(const std::string& file, int results);
void useLargeStudy(const std::string& file, bool withTargets);
void useLargeListing(int lines, bool withTargets);

}  // namespace atomlens::bench
