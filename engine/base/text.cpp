#include "base/text.h"

#include <glib.h>

#include <fmt/format.h>

namespace atomlens {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string_view withoutByteOrderMark(std::string_view utf8) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return utf8.substr(utf8.starts_with(kMark) ? kMark.size() : 0);
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> pieces;
  for (;;) {
    const std::size_t end = text.find(separator);
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + separator.size());
  }
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
  return fmt::to_string(fmt::join(pieces, separator));
}

std::string base64(std::string_view bytes) {
  g_autofree gchar* encoded =
      g_base64_encode(reinterpret_cast<const guchar*>(bytes.data()), bytes.size());
  return encoded;
}

std::string quotedText(std::string_view text) {
  constexpr std::size_t kMaxShown = 60;
  return fmt::format("'{:.{}}{}'", text, kMaxShown, text.size() > kMaxShown ? "..." : "");
}

}  // namespace atomlens
