#include "cli/spelling_hint.h"

#include <dtl/dtl.hpp>

namespace atomlens::cli {

std::string spellingHint(const std::string& word, const std::vector<std::string>& names) {
  long long fewestEdits = 3;  // a wrong letter or a swap counts two: one out, one in
  std::string hint;
  for (const std::string& name : names) {
    dtl::Diff<char, std::string> difference(word, name);
    difference.onOnlyEditDistance();
    difference.compose();
    if (difference.getEditDistance() >= fewestEdits) continue;
    fewestEdits = difference.getEditDistance();
    hint = "; did you mean " + name + "?";
  }
  return hint;
}

}  // namespace atomlens::cli
