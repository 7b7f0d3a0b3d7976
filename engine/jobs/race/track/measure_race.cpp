#include "jobs/race/track/measure_race.h"

#include <future>
#include <map>

#include "base/parallel.h"
#include "experiment/legality.h"
#include "jobs/race/source.h"
#include "jobs/race/track/cub.h"
#include "jobs/race/track/heat.h"
#include "jobs/race/variants.h"

namespace atomlens::race {
namespace {

struct Build {
  Strategy strategy;
  Tuning tuning;
  Maybe<std::string> image;
};

std::vector<Build> compileVariants(const Job& job, const Options& options, const Gpu& gpu,
                                   const Compiler& compiler, const std::stop_token& stop) {
  std::vector<Build> builds;
  for (const StrategyInfo& info : strategies()) {
    const auto variants = variantsOf(info.id, job, gpu, options);
    if (!variants || info.id == Strategy::Cub || !options.includes(info.id)) continue;
    for (const Tuning& tuning : *variants) builds.push_back({info.id, tuning});
  }
  const int cudaMajor = driverCudaMajor();
  parallelFor(builds.size(), [&](std::size_t k) {
    if (stop.stop_requested()) return;
    Build& build = builds[k];
    try {
      const std::string program = programFor(build.strategy, job, build.tuning, gpu.arch);
      build.image = {compiler.compile(program, gpu.arch, cudaMajor).image};
    } catch (const Error& error) {
      build.image.whyAbsent = error.what();
    }
  });
  return builds;
}

// Every variant's first shape, then every variant's second: a short budget still sees them all.
std::vector<KernelRacer> racersOf(Strategy strategy, const std::vector<Build>& builds,
                                  Course& course) {
  std::vector<std::vector<KernelRacer>> variants;
  for (const Build& build : builds) {
    if (build.strategy != strategy) continue;
    if (!build.image) throw Error(ErrorKind::Failed, build.image.whyAbsent);
    const auto module = std::make_shared<const Module>(*build.image);
    variants.push_back(KernelRacer(course, strategy, build.tuning, module).shapes());
  }
  std::vector<KernelRacer> racers;
  for (std::size_t shape = 0;; ++shape) {
    const std::size_t before = racers.size();
    for (const std::vector<KernelRacer>& shapes : variants) {
      if (shape < shapes.size()) racers.push_back(shapes[shape]);
    }
    if (racers.size() == before) return racers;
  }
}

// This is the race's end: the course loses its keys.
void timeFinalists(Standings& standings, std::map<Strategy, KernelRacer>& tuned, Course& course,
                   Heat& heat, const std::stop_token& stop) {
  const std::vector<Strategy> finalists = standings.finalists();
  for (std::size_t k = 0; k < kOtherKeysNames.size() && !finalists.empty(); ++k) {
    const auto keys = static_cast<OtherKeys>(k);
    course.useOtherKeys(keys);
    for (Entry& entry : standings.entries) {
      if (stop.stop_requested() || std::ranges::count(finalists, entry.strategy) == 0) continue;
      entry.otherTimes.push_back(heat.timeOn(keys, tuned.at(entry.strategy)));
    }
  }
}

// nvcc runs beside the other strategies, and is stopped when this object goes.
class CubBuild {
 public:
  CubBuild(const Job& job, Arch arch, const Toolkits& toolkits, const std::stop_token& stop)
      : forward_(stop, [this] { stop_.request_stop(); }),
        library_(std::async(std::launch::async, buildCub, job, arch, std::cref(toolkits),
                            driverCudaMajor(), stop_.get_token())) {}
  ~CubBuild() { stop_.request_stop(); }

  std::string library() { return library_.get(); }

 private:
  std::stop_source stop_;
  std::stop_callback<std::function<void()>> forward_;
  std::future<std::string> library_;
};

}  // namespace

void measureRace(const Job& job, const Options& options, Bench& bench, Stopwatch& stopwatch,
                 const Compiler& compiler, const ProgressHandler& onProgress,
                 const std::stop_token& stop) {
  Device& device = bench.device();
  const Gpu& gpu = device.gpu();
  requireLegal(job.experiment(), gpu.arch);
  device.setWaitLimit(20 + 20 * options.launchSeconds);
  Standings standings = lineUp(job, options, Source::Measured, gpu);
  onProgress(standings);

  std::optional<CubBuild> cub;
  if (options.includes(Strategy::Cub) && variantsOf(Strategy::Cub, job, gpu, options)) {
    cub.emplace(job, gpu.arch, compiler.toolkits(), stop);
  }
  auto compiling = std::async(std::launch::async,
                              [&] { return compileVariants(job, options, gpu, compiler, stop); });
  Course course(job, options.accumulates, bench, stop);
  const std::vector<Build> builds = compiling.get();
  Heat heat(course, stopwatch, options, stop);
  std::map<Strategy, KernelRacer> tuned;

  for (const StrategyInfo& info : strategies()) {
    if (stop.stop_requested()) return;
    if (!options.includes(info.id)) continue;
    const auto variants = variantsOf(info.id, job, gpu, options);
    Entry entry{info.id, Maybe<double>::absent(variants.whyAbsent)};
    std::vector<KernelRacer> racers;  // out here: unloading them would wait for a kernel that hangs
    try {
      if (variants && info.id == Strategy::Cub) {
        CubRacer racer(course, cub->library());
        entry = heat.run(info.id, racer);
      } else if (variants) {
        racers = racersOf(info.id, builds, course);
        entry = heat.run(info.id, racers);
        tuned.emplace(info.id, *std::ranges::find(racers, entry.tuning, &KernelRacer::tuning));
      }
    } catch (const Error& error) {
      entry.timeUs.whyAbsent = error.what();
      entry.failed = error.kind() != ErrorKind::Missing;
    }
    if (stop.stop_requested()) return;
    standings.entries.push_back(entry);
    if (standings.isComplete() && !device.spoiled())
      timeFinalists(standings, tuned, course, heat, stop);
    if (stop.stop_requested()) return;
    onProgress(standings);
    if (device.spoiled()) return;
  }
}

}  // namespace atomlens::race
