#pragma once

#include <vector>

#include "jobs/race/standings.h"

namespace atomlens::race {

// The compiled variants worth trying, the likeliest first; or why the strategy does not apply.
Maybe<std::vector<Tuning>> variantsOf(Strategy strategy, const Job& job, const Gpu& gpu,
                                      const Options& options = {});

}  // namespace atomlens::race
