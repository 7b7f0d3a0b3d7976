#pragma once

#include <string>
#include <vector>

#include "analysis/comparand.h"

namespace atomlens {

struct SettingChange {
  std::string name;  // an axis's, or "keys", "gpu", "driver", "toolkit"
  std::string label;
  std::string a;
  std::string b;
};

// Two listings that belong together.
struct CodeChange {
  std::size_t a = 0;  // positions in each side's `code`
  std::size_t b = 0;
  bool becameLoop = false;  // a native atomic of A is a CAS or lock loop in B
  // Rows of sass::diff() that differ; empty without both listings.
  std::optional<std::size_t> changedInstructions;
};

enum class Regression { Slower, BecameLoop, NowFails, LostAggregation, NewLoop };
std::string_view regressionName(Regression regression);  // "became-loop"

// B against A.
struct Comparison {
  Maybe<TimeComparison> time;
  std::vector<SettingChange> settings;  // only those that differ
  // The code that ran on each side, then that of each architecture which both list.
  std::vector<CodeChange> code;
  std::vector<Regression> regressions;  // what should fail a CI

  // False where the sides have nothing in common to judge by.
  bool comparedAnything() const { return time || !code.empty() || !regressions.empty(); }
};

Comparison compare(const Comparand& a, const Comparand& b, double threshold = kDefaultThreshold);

// Adds the regressions that only a strict guard fails on: LostAggregation and NewLoop.
void judgeStrictly(const Comparand& a, const Comparand& b, Comparison& comparison);

// "native, aggregated", "CAS loop (2 of 6 sites)"
std::string loweringText(const ComparedCode& code);

}  // namespace atomlens
