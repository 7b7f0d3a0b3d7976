#pragma once

#include "jobs/race/plan.h"
#include "jobs/race/standings.h"
#include "records/result_json.h"

namespace atomlens::race {

// For the worker protocol and for studies.
void fields(const Fields& json, Options& options);
void fields(const Fields& json, Standings& standings);

// For a program that launches the kernels itself.
Json launchJson(const Plan& plan);

}  // namespace atomlens::race
