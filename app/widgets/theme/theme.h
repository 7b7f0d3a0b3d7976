#pragma once

#include <QFont>
#include <QObject>
#include <functional>
#include <optional>

#include "widgets/theme/colours.h"

namespace atomlens {

enum class ThemeMode { System, Light, Dark };
inline QStringList themeModeNames() { return {"system", "light", "dark"}; }

inline constexpr double kLeastScale = 0.75;
inline constexpr double kMostScale = 3;

enum class TextRole {
  Body,
  Strong,
  Title,     // of a card
  Headline,  // of a page, or one big figure
  Label,     // above a control; muted
  Caption,   // muted
  Code,
  Prose,  // running text under a Strong line; muted
};

const char* styleNameOf(TextRole role);  // a label's textRole in the style sheet

// The look of the whole application. Standard widgets follow it by themselves; a widget that paints
// reads colours() and font() each time, and is repainted after a change.
class Theme : public QObject {
  Q_OBJECT

 public:
  ThemeMode mode() const { return mode_; }
  void setMode(ThemeMode mode);
  bool isDark() const;
  const Colours& colours() const;
  bool isOnPaper() const { return papers_ > 0; }  // see PaperLook

  // Of all type and spacing; above 1 for presenting.
  double scale() const { return isOnPaper() ? 1 : scale_; }
  void setScale(double scale);

  // Under a style sheet, a widget is restyled each time that it or an ancestor gets a parent.
  void whileUnstyled(const std::function<void()>& build) const;
  int px(double length) const { return qRound(length * scale()); }

  // Sized in pixels, so that text keeps its proportions on any paint device.
  QFont font(TextRole role, std::optional<QFont::Weight> weight = {}) const;
  // For type of no role: `pixels`, unless that is too small for print.
  int legible(double pixels) const;

 signals:
  void changed();

 private:
  friend Theme& theme();
  friend class PaperLook;
  Theme();
  void apply();

  ThemeMode mode_ = ThemeMode::System;
  bool systemIsDark_ = false;
  double scale_ = 1;
  int papers_ = 0;
};

// Styles the application on first use, which must come after the QApplication.
Theme& theme();

// On paper no type has fewer pixels than the first, and at the second that is 7 points.
inline constexpr int kLeastPaperType = 10;
inline constexpr int kPaperPixelsPerInch = 102;

// While this lives, painting is for print, whatever the window's look. Widgets are not told, so no
// event may be handled meanwhile.
class PaperLook {
 public:
  PaperLook() { ++theme().papers_; }
  ~PaperLook() { --theme().papers_; }
  PaperLook(const PaperLook&) = delete;
  PaperLook& operator=(const PaperLook&) = delete;
};

// Calls `fit` at once, and after each change of the theme for as long as `owner` lives.
void followTheme(const QObject* owner, const std::function<void()>& fit);

// Plain text as a tooltip that wraps and is never read as markup. Empty stays empty.
QString plainTip(const QString& text);

}  // namespace atomlens
