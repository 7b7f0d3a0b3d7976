#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace atomlens::fuzz {

// One of AtomLens's readers of untrusted text, with what is then done with it.
struct Parser {
  std::string_view name;
  // Throws Error where it refuses the input. Anything else that it throws is a broken property.
  void (*read)(std::string_view input);
  std::vector<std::string> (*seeds)();  // inputs that it accepts

  // False where it refuses.
  bool accepts(std::string_view input) const;
};

std::span<const Parser> parsers();

}  // namespace atomlens::fuzz
