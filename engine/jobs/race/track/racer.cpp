#include "jobs/race/track/racer.h"

namespace atomlens::race {
namespace {

void allowShared(CUfunction kernel, std::uint32_t bytes) {
  if (bytes == 0) return;
  ATOMLENS_CUDA(cuFuncSetAttribute, kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                static_cast<int>(bytes));
}

}  // namespace

void Racer::reset() {
  if (course_.call(count_).accumulates) course_.clearTable();
  course_.bench().flushL2();
}

KernelRacer::KernelRacer(Course& course, Strategy strategy, const Tuning& tuning,
                         const std::shared_ptr<const Module>& module)
    : Racer(course),
      strategy_(strategy),
      tuning_(tuning),
      plan_(planOf(strategy, course.job(), tuning)),
      module_(module) {
  for (const Stage& stage : plan_.stages)
    kernels_.push_back(module->kernel(std::string(stage.kernel)));
}

std::vector<KernelRacer> KernelRacer::shapes() const {
  std::vector<KernelRacer> shapes;
  const auto add = [&](std::uint32_t block, std::uint32_t blocksPerSm) {
    if (blocksPerSm == 0) return;
    Tuning shape = tuning_;
    shape.block = block;
    shape.blocksPerSm = blocksPerSm;
    shapes.emplace_back(course(), strategy_, shape, module_);
  };
  CUfunction update = module_->kernel("update");
  for (const std::uint32_t block : {1024, 512, 256}) {
    if (strategy_ == Strategy::Sort && block > 256) continue;  // it needs the registers
    Tuning shape = tuning_;
    shape.block = block;
    const std::uint32_t sharedBytes = planOf(strategy_, course().job(), shape).update().sharedBytes;
    allowShared(update, sharedBytes);
    int resident = 0;
    ATOMLENS_CUDA(cuOccupancyMaxActiveBlocksPerMultiprocessor, &resident, update, block,
                  sharedBytes);
    add(block, resident);
    if (strategy_ == Strategy::Partition) continue;  // its blocks draw tickets
    add(block, strategy_ == Strategy::Sort ? 32 * resident : resident / 2);
    add(block, 4 * resident);  // short blocks even out the end of the launch
  }
  if (tuning_.chunk + tuning_.tile == 0) add(128, 1);  // few threads retry least in a CAS loop
  return shapes;
}

void KernelRacer::prepare() {
  const Job& job = course().job();
  for (std::size_t k = 0; k < kernels_.size(); ++k)
    allowShared(kernels_[k], plan_.stages[k].sharedBytes);
  try {
    course().scratch().reserve(plan_.scratchBytes(job.count(), job.targets()));
  } catch (const Error& error) {
    throw Error(ErrorKind::Missing, error.what());  // no fault of the strategy's
  }
}

void KernelRacer::run(const DeviceCall& input) {
  const Device& device = course().bench().device();
  DeviceCall call = input;
  std::uint64_t unused = course().scratch().address();
  for (std::size_t k = 0; k < kRegions; ++k) {
    call.scratch.at(k) = unused;
    unused += plan_.regions.at(k).bytesFor(call.count, call.targets);
  }
  for (std::size_t k = 0; k < kernels_.size(); ++k) {
    const Stage& stage = plan_.stages[k];
    if (stage.onlyOverwriting && call.accumulates) continue;
    device.launch(kernels_[k], {stage.grid(device.gpu().smCount), stage.block, stage.sharedBytes},
                  call, stage.step);
  }
}

}  // namespace atomlens::race
