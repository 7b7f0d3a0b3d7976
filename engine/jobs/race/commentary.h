#pragma once

#include <string>
#include <vector>

#include "jobs/race/standings.h"

namespace atomlens::race {

// What there is to say of one strategy in a race, in sentences.
struct Commentary {
  std::string headline;  // "183 µs: 1.01× the floor, 137× faster than direct atomics."
  std::string why;
  std::vector<std::string> changes;  // against one atomic for each key
};

// `entry` has a time. Samples the keys, which takes a few milliseconds.
Commentary commentaryOn(const Standings& standings, const Entry& entry);

// With the one number of each entry that its commentary takes from a user's keys.
Standings withKeyShares(Standings standings);

// "Race: f32 add of ..."
std::string titleOf(const Standings& standings);

// Where the times came from, and what they include.
std::string methodOf(const Standings& standings);

// What the entries' rounding errors are, and on which values. Empty where none has one.
std::string errorMeaningOf(const Standings& standings);

// Strategies without a time. Many that share their reason come as one.
struct Absence {
  std::vector<Strategy> strategies;
  std::string why;
  bool failed = false;
};
std::vector<Absence> absencesOf(const Standings& standings);

// For a race that ended without a winner.
std::string whyNoWinner(const Standings& standings);

// "verified", "modelled", "less accurate", "scaled from 2^20 keys"
std::string statusOf(const Standings& standings, const Entry& entry);

}  // namespace atomlens::race
