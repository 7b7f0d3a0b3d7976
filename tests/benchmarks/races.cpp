// Races beside CUB and PyTorch: the tables of docs/race.md.
#include <fmt/core.h>

#include <cmath>
#include <sstream>

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "base/units.h"
#include "benchmarks/figures.h"
#include "benchmarks/parts.h"
#include "experiment/indices.h"
#include "jobs/race/race_record.h"
#include "records/study.h"

namespace atomlens::bench {
namespace {

using race::Standings;
using race::Strategy;

constexpr std::uint32_t kCountedKeys = 1U << 27;
constexpr std::array kRacedPatterns = {Pattern::Random, Pattern::Skewed};

struct RowsJob {
  std::uint32_t count;
  std::uint32_t width;
  std::uint32_t targets;
  const char* type;
};
constexpr std::array<RowsJob, 5> kRowsJobs = {{{1U << 24, 4, 1U << 20, "f32"},
                                               {1U << 22, 64, 1U << 17, "f32"},
                                               {1U << 22, 64, 1U << 17, "bf16"},
                                               {1U << 18, 768, 50257, "f32"},
                                               {1U << 18, 768, 50257, "bf16"}}};

std::string patternName(Pattern pattern) { return axis(AxisId::Pattern).get({.pattern = pattern}); }

std::string microsecondsText(std::optional<double> us) {
  return us ? fmt::format("{:.1f}", *us) : "";
}

std::string atMost(double ratio, std::optional<double> target) {
  return fmt::format("{:.3f}{}", ratio,
                     target && ratio > *target ? fmt::format(" MISSED {}", *target) : "");
}

double winnerUs(const Standings& standings) { return *standings.winner()->timeUs; }

std::string wideKeys(Pattern pattern, const RowsJob& job) {
  std::vector<std::uint32_t> keys(job.count);
  Indices({.pattern = pattern, .targets = job.targets}).elements(0, keys);
  const std::vector<std::int64_t> wide(keys.begin(), keys.end());
  return {reinterpret_cast<const char*>(wide.data()), wide.size() * sizeof wide[0]};
}

// Smooth: slow waves across 16,384 columns, under two levels of noise.
std::string pixels(bool smooth) {
  constexpr std::uint32_t kColumns = 1U << 14;
  std::vector<double> wave(kColumns);
  for (std::uint32_t x = 0; x < kColumns; ++x)
    wave[x] = 40 * std::sin(x / 900.0) + 20 * std::sin(x / 170.0);
  std::string image(kCountedKeys, 0);
  for (std::uint32_t i = 0; i < kCountedKeys; ++i) {
    const auto level = static_cast<std::uint32_t>(127 + wave[i % kColumns] + wave[i / kColumns]);
    image[i] = static_cast<char>(smooth ? level + mixBits(i) % 2 : mixBits(i));
  }
  return image;
}

class Races {
 public:
  void count() {
    fmt::print("\n| bins | keys | winner | time | of floor | worst | CUB | direct |\n|{}\n",
               rule(8));
    for (const auto& [bins, target] :
         {std::pair{256U, 1.1}, {4096U, 1.1}, {1U << 16, 1.1}, {1U << 22, 2.5}, {1U << 24, 3.0}}) {
      for (const Pattern pattern : kRacedPatterns) {
        const std::string keys = patternName(pattern);
        printCount(formatCount(bins), keys, target,
                   run(fmt::format("bins-{}-{}", bins, keys),
                       fmt::format("--count {} --operand 1 --targets {} --pattern {}", kCountedKeys,
                                   bins, keys)));
      }
    }
    for (const bool smooth : {false, true}) {
      const std::string name = smooth ? "pixels-smooth" : "pixels-random";
      writeFile(folder_.path() / name, pixels(smooth));
      printCount("256", name, {},
                 run(name, "--operand 1 --targets 256 --key-type u8 " +
                               shellLine({"--keys", folder_.path() / name})));
    }
  }

  void addRows() {
    std::vector<std::string> script = {"python3", ATOMLENS_FIXTURES "/race/pytorch_rows.py"};
    for (const RowsJob& job : kRowsJobs) {
      for (const Pattern pattern : kRacedPatterns) {
        writeFile(keysOf(job, pattern), wideKeys(pattern, job));
        script.insert(script.end(), {keysOf(job, pattern), std::to_string(job.width),
                                     std::to_string(job.targets), job.type});
      }
    }
    std::istringstream pytorch(runProgram(script, std::chrono::minutes(5)).output);
    fmt::print(
        "\n| rows | keys | winner | time | PyTorch's best | over it | deterministic, over it | "
        "over uniform |\n|{}\n",
        rule(8));
    for (const RowsJob& job : kRowsJobs) {
      const auto evenness = job.width > 4 ? std::optional(1.25) : std::nullopt;
      double uniformUs = 0;
      for (const Pattern pattern : kRacedPatterns) {
        const Standings raced =
            run(fmt::format("rows-{}-{}-{}", job.width, job.type, patternName(pattern)),
                fmt::format("--width {} --targets {} --type {} --key-type i64 {}", job.width,
                            job.targets, job.type, shellLine({"--keys", keysOf(job, pattern)})));
        const double us = winnerUs(raced);
        if (pattern == Pattern::Random) uniformUs = us;
        double theirs = 0;
        const bool hasPeer = static_cast<bool>(pytorch >> theirs);
        fmt::print("| {} × {} {} into {} | {} | {} | {:.1f} | {} | {} | {} | {} |\n",
                   formatCount(job.count), job.width, job.type, formatCount(job.targets),
                   patternName(pattern), infoOf(raced.winner()->strategy).name, us,
                   hasPeer ? microsecondsText(theirs) : "needs PyTorch",
                   hasPeer ? atMost(us / theirs, 0.5) : "",
                   atMost(raced.timeOf(Strategy::Sort).value_or(NAN) / us, evenness),
                   atMost(us / uniformUs, evenness));
        std::fflush(stdout);
      }
    }
  }

  void printSummary() const {
    fmt::print("\n");
    printTableHead();
    print({"a race, from start to exit", seconds_, 20});
    print({"the model's pick, over the winner", picks_, 1.15, Unit::Ratio});
  }

 private:
  static std::string rule(int columns) {
    return join(std::vector<std::string>(columns, " --- |"), "");
  }

  std::filesystem::path keysOf(const RowsJob& job, Pattern pattern) const {
    return folder_.path() / fmt::format("keys-{}-{}", job.width, patternName(pattern));
  }

  static void printCount(const std::string& bins, const std::string& keys,
                         std::optional<double> target, const Standings& raced) {
    const Figures figures = raced.figuresOf(*raced.winner());
    fmt::print("| {} | {} | {} | {:.1f} | {} | {} | {} | {} |\n", bins, keys,
               infoOf(raced.winner()->strategy).name, winnerUs(raced),
               atMost(*figures[Tag::TimesFloor], target),
               microsecondsText(figures[Tag::WorstTime].value),
               microsecondsText(raced.timeOf(Strategy::Cub)),
               microsecondsText(raced.timeOf(Strategy::Direct)));
    std::fflush(stdout);
  }

  static Standings raceInto(const std::filesystem::path& study, const std::string& flags) {
    secondsToRun(shellWords(shellLine({programFolder() / "atomlens-cli", "race", "-o", study}) +
                            " " + flags));
    return race::onlyRaceIn(loadStudy(study).records);
  }

  // A race that ends well has verified every strategy with a time.
  Standings run(const std::string& name, const std::string& flags) {
    const char* kept = std::getenv("ATOMLENS_BENCH_STUDIES");
    const Stopwatch stopwatch;
    Standings raced =
        raceInto((kept ? kept : folder_.path()) / (name + ".atomlens"), flags + " --device 0");
    seconds_.push_back(stopwatch.seconds());
    const Standings modelled =
        raceInto(folder_.path() / "modelled.atomlens", flags + " --gpu h100");
    picks_.push_back(raced.timeOf(modelled.winner()->strategy).value_or(NAN) / winnerUs(raced));
    return raced;
  }

  TemporaryFolder folder_;
  std::vector<double> seconds_;
  std::vector<double> picks_;
};

}  // namespace

void timeRaces() {
  Races races;
  races.count();
  races.addRows();
  races.printSummary();
}

}  // namespace atomlens::bench
