#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/lists.h"

namespace atomlens {

std::string_view trimmed(std::string_view text);
std::string_view withoutByteOrderMark(std::string_view utf8);
std::string lowerCase(std::string_view text);  // ASCII only

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// All of `text` if `mark` is not in it.
inline std::string_view before(std::string_view text, std::string_view mark) {
  return text.substr(0, text.find(mark));
}

// Empty if `mark` is not in `text`.
inline std::string_view after(std::string_view text, std::string_view mark) {
  const std::size_t at = text.find(mark);
  return at == std::string_view::npos ? std::string_view() : text.substr(at + mark.size());
}

// Empty pieces are kept, so there is always at least one.
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
inline auto split(std::string_view text, char separator) { return split(text, {&separator, 1}); }

std::string join(const std::vector<std::string>& pieces, std::string_view separator);
std::string join(const auto& values, std::string_view separator, auto textOf) {
  return join(mapped<std::string>(values, textOf), separator);
}

std::string base64(std::string_view bytes);

// A user's text for a message: in quotes, and cut short when it is long.
std::string quotedText(std::string_view text);

}  // namespace atomlens
