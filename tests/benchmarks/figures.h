#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace atomlens::bench {

enum class Unit { Seconds, Megabytes, Ratio, Count };

// One row of the benchmark's table. The target is for the median.
struct Figure {
  std::string what;
  std::vector<double> samples;
  std::optional<double> target;
  Unit unit = Unit::Seconds;
  std::optional<double> peerSeconds;  // for the same answer with NVIDIA's tools
};

double median(std::vector<double> samples);

// As Markdown, a row at a time.
void printTableHead();
void print(const Figure& figure);
void printSkipped(const std::string& what, const std::string& why);

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// Throws unless the program succeeds.
double secondsToRun(const std::vector<std::string>& command);

// A line of /proc/PROCESS/status, such as VmRSS.
double statusMegabytes(const std::string& process, const std::string& name);

}  // namespace atomlens::bench
