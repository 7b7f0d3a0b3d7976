#include "widgets/theme/theme.h"

#include <QApplication>
#include <QFile>
#include <QLabel>
#include <QRegularExpression>
#include <QStyleHints>
#include <algorithm>
#include <array>

// The macro only works outside of namespaces.
static void loadThemeResources() { Q_INIT_RESOURCE(theme); }

namespace atomlens {
namespace {

struct TextStyle {
  const char* name;
  double pixels;
  double onPaper;
  QFont::Weight weight;
};

constexpr std::array<TextStyle, 8> kTextStyles = {{{"body", 13, 11, QFont::Normal},
                                                   {"strong", 13, 11, QFont::DemiBold},
                                                   {"title", 14, 12, QFont::DemiBold},
                                                   {"headline", 19, 19, QFont::DemiBold},
                                                   {"label", 12, 11, QFont::Medium},
                                                   {"caption", 11, 10, QFont::Normal},
                                                   {"code", 12, 10, QFont::Normal},
                                                   {"prose", 12, 11, QFont::Normal}}};

QPalette paletteOf(const Colours& colours) {
  QPalette palette(colours.card, colours.window);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                          QPalette::ToolTipText, QPalette::HighlightedText}) {
    palette.setColor(role, colours.text);
    palette.setColor(QPalette::Disabled, role, colours.faint);
  }
  palette.setColor(QPalette::Base, colours.card);
  palette.setColor(QPalette::AlternateBase, colours.inset);
  palette.setColor(QPalette::ToolTipBase, colours.card);
  palette.setColor(QPalette::PlaceholderText, colours.faint);
  palette.setColor(QPalette::Highlight, colours.tinted(colours.accent, 0.28));
  palette.setColor(QPalette::Link, colours.accent);
  return palette;
}

// In style.qss, @name is a colour and 12u a length that follows the scale.
QString styleSheetOf(const Theme& look) {
  QFile file(":/theme/style.qss");
  if (!file.open(QFile::ReadOnly)) qFatal("The style sheet is missing from the program.");
  QString sheet = QString::fromUtf8(file.readAll());
  for (const TextStyle& style : kTextStyles) {
    sheet += QString("QLabel[textRole=\"%1\"] { font-size: %2u; font-weight: %3; }\n")
                 .arg(style.name)
                 .arg(style.pixels)
                 .arg(style.weight);
  }
  const Colours& c = look.colours();
  const std::initializer_list<std::pair<const char*, QColor>> names = {
      {"@window", c.window},
      {"@card", c.card},
      {"@inset", c.inset},
      {"@border", c.border},
      {"@grid", c.grid},
      {"@text", c.text},
      {"@muted", c.muted},
      {"@faint", c.faint},
      {"@accent", c.accent},
      {"@onAccent", c.onAccent},
      {"@selection", c.selection},
      {"@bad", c.bad},
      {"@pressed", c.tinted(c.accent, 0.85)}};
  for (const auto& [name, colour] : names) sheet.replace(name, colour.name());
  static const QRegularExpression kLength(R"(\b(\d+)u\b)");
  for (auto match = kLength.match(sheet); match.hasMatch();
       match = kLength.match(sheet, match.capturedStart())) {
    sheet.replace(match.capturedStart(), match.capturedLength(),
                  QString("%1px").arg(look.px(match.captured(1).toInt())));
  }
  return sheet;
}

}  // namespace

Theme::Theme() : QObject(qApp) {
  loadThemeResources();
  // Read before apply() replaces the platform's palette.
  systemIsDark_ = QApplication::palette().window().color().lightness() < 128;
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
  connect(QApplication::styleHints(), &QStyleHints::colorSchemeChanged, this,
          [this](Qt::ColorScheme scheme) {
            systemIsDark_ = scheme == Qt::ColorScheme::Dark;
            apply();
          });
#endif
  QApplication::setStyle("Fusion");
  apply();
}

bool Theme::isDark() const {
  if (isOnPaper()) return false;
  return mode_ == ThemeMode::System ? systemIsDark_ : mode_ == ThemeMode::Dark;
}

const Colours& Theme::colours() const {
  if (isOnPaper()) return paperColours();
  return isDark() ? darkColours() : lightColours();
}

int Theme::legible(double pixels) const {
  return std::max(qRound(pixels), isOnPaper() ? kLeastPaperType : 1);
}

void Theme::setMode(ThemeMode mode) {
  if (std::exchange(mode_, mode) != mode) apply();
}

void Theme::setScale(double scale) {
  if (std::exchange(scale_, scale) != scale) apply();
}

QFont Theme::font(TextRole role, std::optional<QFont::Weight> weight) const {
  const TextStyle& style = kTextStyles.at(static_cast<std::size_t>(role));
  QFont font;
  if (role == TextRole::Code) {
    font.setFamilies({"JetBrains Mono NL", "JetBrains Mono", "DejaVu Sans Mono", "monospace"});
    font.setStyleHint(QFont::Monospace);
  } else {
    font.setFamilies({"Inter", "Noto Sans", "DejaVu Sans"});
  }
  font.setPixelSize(px(isOnPaper() ? style.onPaper : style.pixels));
  font.setWeight(weight.value_or(style.weight));
  font.setHintingPreference(QFont::PreferVerticalHinting);
  // Shaping makes Inter turn the x of 0x40 into ×, and is most of the cost of drawing text. Only
  // large type misses its kerning.
  if (role != TextRole::Headline && role != TextRole::Title)
    font.setStyleStrategy(QFont::PreferNoShaping);
  return font;
}

void Theme::whileUnstyled(const std::function<void()>& build) const {
  qApp->setStyleSheet({});
  build();
  qApp->setStyleSheet(styleSheetOf(*this));
}

void Theme::apply() {
  // Replacing a sheet restyles each widget once for every ancestor; starting afresh does it once.
  qApp->setStyleSheet({});
  QApplication::setPalette(paletteOf(colours()));
  QApplication::setFont(font(TextRole::Body));
  qApp->setStyleSheet(styleSheetOf(*this));
  emit changed();
  for (QWidget* widget : QApplication::allWidgets()) {
    widget->updateGeometry();
    widget->update();
  }
}

Theme& theme() {
  static auto* const instance = new Theme;  // the application owns it
  return *instance;
}

void followTheme(const QObject* owner, const std::function<void()>& fit) {
  QObject::connect(&theme(), &Theme::changed, owner, fit);
  fit();
}

const char* styleNameOf(TextRole role) {
  return kTextStyles.at(static_cast<std::size_t>(role)).name;
}

QString plainTip(const QString& text) {
  if (text.isEmpty()) return {};
  const bool wraps =
      std::ranges::any_of(text.split('\n'), [](const QString& line) { return line.size() > 80; });
  return QString("<qt><div style='white-space: %1'>%2</div></qt>")
      .arg(wraps ? "normal" : "nowrap", text.toHtmlEscaped().replace('\n', "<br>"));
}

}  // namespace atomlens
