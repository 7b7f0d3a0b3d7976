#pragma once

#include <QString>
#include <string_view>

namespace atomlens {

// The engine's text is UTF-8.
inline QString qs(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline QString capitalised(QString text) {
  if (!text.isEmpty()) text[0] = text[0].toUpper();
  return text;
}

// For a button or a menu, which would take an & for the mark of a shortcut.
inline QString withoutMnemonic(QString text) { return text.replace('&', "&&"); }

}  // namespace atomlens
