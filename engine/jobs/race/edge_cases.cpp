#include "jobs/race/edge_cases.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "experiment/indices.h"
#include "jobs/race/feed.h"

namespace atomlens::race {
namespace {

constexpr std::uint32_t kMostEdgeValues = 300'000;  // several of the widest tiles, and a ragged end

// The values of one element: two that stand out, and what all the others are.
struct Edge {
  Bits one;
  Bits another;
  Bits rest;
};

std::vector<Edge> edgesOf(const Arithmetic& arithmetic) {
  const long double inf = HUGE_VALL;
  const long double nan = std::nanl("");
  const long double tiny = arithmetic.decode(1);
  const std::initializer_list<std::array<long double, 3>> cases = {
      {nan, 2, 1},     {-nan, -2, -1},      {nan, -inf, inf},         {inf, -2, 1},
      {-inf, 2, -1},   {inf, -inf, 0},      {-1, -2, -inf},           {1, 2, inf},
      {-1, -2, -0.0L}, {0, -0.0L, -0.0L},   {-0.0L, -0.0L, -0.0L},    {-0.0L, 0, 0},
      {1, -1, -0.0L},  {tiny, 2 * tiny, 0}, {-tiny, -3 * tiny, -0.0L}};
  std::vector<Edge> edges;
  for (const auto& [one, another, rest] : cases) {
    edges.push_back({arithmetic.encode(one), arithmetic.encode(another), arithmetic.encode(rest)});
  }
  return edges;
}

}  // namespace

EdgeCases::EdgeCases(const Job& job, std::uint32_t count) : arithmetic_(job.type()) {
  std::vector<std::uint32_t> keys(std::min(count, kMostEdgeValues / job.width()));
  Indices(job.keysAlone()).elements(0, keys);
  std::vector<std::uint32_t> places(keys.size() * job.width());
  spreadOverRows(keys, job.width(), places);
  elements_.assign(places.begin(), places.end());
  std::ranges::sort(elements_);
  elements_.erase(std::unique(elements_.begin(), elements_.end()), elements_.end());
  std::vector<std::uint32_t> updates(elements_.size());
  for (std::uint32_t& place : places) {
    place = std::ranges::lower_bound(elements_, place) - elements_.begin();
    ++updates[place];
  }

  const std::vector<Edge> edges = edgesOf(arithmetic_);
  for (std::size_t first = 0; first < edges.size(); first += elements_.size()) {
    Round& round = rounds_.emplace_back();
    round.expected.assign(elements_.size(), identityBits(job.op(), arithmetic_));
    std::vector<std::uint32_t> seen(elements_.size());
    for (const std::uint32_t place : places) {
      const Edge& edge = edges[(first + place) % edges.size()];
      const std::uint32_t turn = (seen[place]++ + mixBits(first + place) / 2) % updates[place];
      const bool halfway = turn == updates[place] / 2;
      round.values.push_back(turn == 0 ? edge.one : halfway ? edge.another : edge.rest);
      round.expected[place] =
          arithmetic_.apply(job.op(), round.expected[place], round.values.back());
    }
  }
}

Verification EdgeCases::check(const Round& round, std::span<const Bits> found) const {
  for (std::size_t k = 0; k < found.size(); ++k) {
    const std::size_t place = k / arithmetic_.info().components;
    if (isSame(arithmetic_, found[k], round.expected[place])) continue;
    return mismatch(elements_[place], arithmetic_.text(found[k]),
                    arithmetic_.text(round.expected[place]));
  }
  return {Verdict::Passed, "Every element equals the host's."};
}

}  // namespace atomlens::race
