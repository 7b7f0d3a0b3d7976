#pragma once

#include <memory>
#include <vector>

#include "cuda/device/trial.h"
#include "jobs/race/strategies.h"
#include "jobs/race/track/course.h"

namespace atomlens::race {

// One way to do a course's job. As a trial it starts with none of the input in L2.
class Racer : public Trial {
 public:
  explicit Racer(Course& course) : course_(course), count_(course.job().count()) {}

  // Queues everything from clearing the table to the last merge. prepare() comes first.
  virtual void run(const DeviceCall& input) = 0;

  // A trial covers this many of the first keys.
  void setCount(std::uint32_t count) { count_ = count; }

  void reset() final;
  void launch() final { run(course_.call(count_)); }

 protected:
  Course& course() const { return course_; }

 private:
  Course& course_;
  std::uint32_t count_;
};

// A compiled variant of one of our strategies, in one launch shape.
class KernelRacer final : public Racer {
 public:
  KernelRacer(Course& course, Strategy strategy, const Tuning& tuning,
              const std::shared_ptr<const Module>& module);

  const Tuning& tuning() const { return tuning_; }

  // This variant in each launch shape worth trying, the likeliest first.
  std::vector<KernelRacer> shapes() const;

  void prepare() override;
  void run(const DeviceCall& input) override;

 private:
  Strategy strategy_;
  Tuning tuning_;
  Plan plan_;
  std::shared_ptr<const Module> module_;
  std::vector<CUfunction> kernels_;  // of the plan's stages
};

}  // namespace atomlens::race
