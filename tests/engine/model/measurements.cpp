#include "measurements.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "experiment/settings.h"

namespace atomlens::model_test {
namespace {

using Row = std::map<std::string, std::string>;

std::vector<Row> readTable(const std::string& name) {
  const std::string text = readFile(ATOMLENS_FIXTURES "/" + name);
  const std::vector<std::string_view> lines = split(text, '\n');
  const std::vector<std::string_view> header = split(lines.front(), '\t');
  std::vector<Row> rows;
  for (std::size_t k = 1; k < lines.size() && !lines[k].empty(); ++k) {
    Row& row = rows.emplace_back();
    for (const std::string_view cell : split(lines[k], '\t')) {
      row.emplace(header.at(row.size()), cell);
    }
  }
  return rows;
}

std::string referenceFlags(const Row& row) {
  const std::map<std::string, std::string> special = {{"hash(i)", "--pattern random"},
                                                      {"i & zero", "--pattern same --opaque"},
                                                      {"add1", "--operand 1"},
                                                      {"max", "--op max --operand index"}};
  const auto flagFor = [&](const std::string& column) {
    const auto found = special.find(row.at(column));
    return found != special.end() ? found->second
                                  : fmt::format("--{} '{}'", column, row.at(column));
  };
  return join({flagFor("index"), flagFor("op"), flagFor("space"), flagFor("type"),
               flagFor("result"), flagFor("targets")},
              " ");
}

std::vector<TimedKernel> rowsOfSet(const std::string& table, const std::string& set) {
  std::vector<TimedKernel> rows;
  for (const Row& row : readTable(table)) {
    if (row.at("set") != set) continue;
    const auto ratio = [&](const std::string& column) {
      return !row.contains(column) || row.at(column).empty()
                 ? std::nullopt
                 : std::optional(std::stod(row.at(column)));
    };
    rows.push_back({row.at("flags"), std::stod(row.at("median_us")), ratio("sectors_per_request"),
                    ratio("l2_requests_per_request"), ratio("wavefronts_per_request")});
  }
  return rows;
}

}  // namespace

Experiment experimentOf(const std::string& flags) {
  return flags.empty() ? Experiment{} : withSettings({}, parseSettings(shellWords(flags)));
}

Launch launchFor(const Experiment& experiment) { return launchOf(experiment, 132); }

std::vector<TimedKernel> referenceRows() {
  std::vector<TimedKernel> rows;
  for (const Row& row : readTable("h100_reference.tsv")) {
    const auto both = [&](const std::string& stem) {
      return std::stod(row.at(stem + "_op_red.sum")) + std::stod(row.at(stem + "_op_atom.sum"));
    };
    TimedKernel measured{referenceFlags(row), std::stod(row.at("median_us"))};
    const double shared = std::stod(row.at("smsp__inst_executed_op_shared_atom.sum"));
    if (const double global = both("l1tex__t_requests_pipe_lsu_mem_global"); global > 0) {
      measured.sectors = both("l1tex__t_sectors_pipe_lsu_mem_global") / global;
      measured.l2Requests = both("lts__t_requests_srcunit_tex") / global;
    } else if (shared > 0) {
      measured.wavefronts =
          std::stod(row.at("l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum")) / shared;
    }
    rows.push_back(measured);
  }
  return rows;
}

std::vector<TimedKernel> heldOutRows(const std::string& gpu, const std::string& set) {
  return rowsOfSet(gpu + "_held_out.tsv", set);
}

std::vector<TimedKernel> fittedRows(const std::string& gpu, const std::string& set) {
  return rowsOfSet(gpu + "_fitted.tsv", set);
}

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.at(static_cast<std::size_t>(std::ceil(share * values.size())) - 1);
}

}  // namespace atomlens::model_test
