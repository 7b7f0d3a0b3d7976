#pragma once

#include <filesystem>
#include <string>

#include "jobs/race/standings.h"

namespace atomlens::race {

// The named strategy's, or the winner's. Throws Error where that has no kernels of ours to give.
const Entry& entryToExport(const Standings& standings, std::optional<Strategy> named = {});

// A header that needs only the CUDA runtime: the entry's kernels as they were measured, and
// `name`::launch(). Throws as entryToExport() does.
std::string headerFor(const Standings& standings, const Entry& entry, const std::string& name);

// The namespace for a header in that file: "my-sum.cuh" gives "atomlens_my_sum".
std::string namespaceFor(const std::filesystem::path& file);

}  // namespace atomlens::race
