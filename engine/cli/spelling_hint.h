#pragma once

#include <string>
#include <vector>

namespace atomlens::cli {

// "; did you mean --pattern?", or nothing where no name is close to `word`.
std::string spellingHint(const std::string& word, const std::vector<std::string>& names);

}  // namespace atomlens::cli
