#pragma once

// A job's input, made on the host.

#include <functional>
#include <span>
#include <stop_token>

#include "jobs/race/tally.h"

namespace atomlens::race {

// The table's element for each value of the rows with these keys.
void spreadOverRows(std::span<const std::uint32_t> keys, std::uint32_t width,
                    std::span<std::uint32_t> elements);

// Sets the values for those elements, from value `first` of all the rows on. Called from several
// threads.
using ValueSource = std::function<void(std::uint32_t first, std::span<const std::uint32_t> elements,
                                       std::span<Bits> values)>;

// The job's own: its literal, i, or the loaded ones.
ValueSource valuesOf(const Job& job);

// For a float sum: made-up real numbers, all positive, so that rounding errors cannot hide behind
// cancellation. Where the job's own are made up too, they are these.
ValueSource positiveValuesFor(const Job& job);
bool hasPositiveValues(const Job& job);

// For a float sum: small whole numbers, so sparse on hot keys that no order of adding rounds.
// `real` is the tally of the job's own values, and must outlive the result.
ValueSource exactValuesFor(const Job& job, const Tally& real);

// As they go into device memory, with the value in every component.
std::vector<std::byte> elementBytes(Type type, std::span<const Bits> values);

// The bytes of the keys and of the values from row `first` on.
using BatchHandler = std::function<void(std::uint32_t first, std::span<const std::byte> keys,
                                        std::span<const std::byte> values)>;

// Makes and tallies the first `count` rows, on all cores. After `stop` the tally is partial.
Tally feed(const Job& job, std::uint32_t count, const ValueSource& values,
           const BatchHandler& onBatch = {}, const std::stop_token& stop = {});

}  // namespace atomlens::race
