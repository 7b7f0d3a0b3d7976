#include <fmt/core.h>
#include <glib.h>

#include "base/embedded.h"
#include "base/text.h"
#include "base/version.h"
#include "experiment/describe.h"
#include "report/html_parts.h"

namespace atomlens {
namespace html {

std::string escaped(std::string_view text) {
  if (text.empty()) return {};
  g_autofree gchar* valid = g_utf8_make_valid(text.data(), static_cast<gssize>(text.size()));
  g_autofree gchar* markup = g_markup_escape_text(valid, -1);
  return markup;
}

std::string tag(std::string_view name, std::string_view classes, std::string_view inner) {
  if (classes.empty()) return fmt::format("<{0}>{1}</{0}>", name, inner);
  return fmt::format(R"(<{0} class="{1}">{2}</{0}>)", name, classes, inner);
}

std::string sentence(std::string text) {
  if (!text.empty()) text[0] = g_ascii_toupper(text[0]);
  return text;
}

std::string section(std::string_view title, std::string_view note, const std::string& body) {
  return tag("section", "card",
             tag("h2", "", escaped(title)) +
                 (note.empty() ? "" : tag("p", "muted", escaped(note))) + body) +
         "\n";
}

std::string dataTable(const std::string& rows) {
  return tag("div", "scroll", tag("table", "data", rows));
}

std::string page(std::string_view title, std::string_view body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>{}</title>
<style>
{}</style>
</head>
<body>
{}
</body>
</html>
)",
                     escaped(title), embedded("resources/report/report.css"), body);
}

namespace {

// Past this many results, only the chosen and the pinned ones get their findings and code.
constexpr std::size_t kMostInFull = 100;

std::string titleOf(const Report& report) {
  if (!report.title.empty()) return report.title;
  const std::optional<std::size_t> chosen = report.chosen();
  return chosen ? sentence(describe(report.results[*chosen].result.experiment))
                : "What these atomics cost";
}

std::string dataAddress(const std::string& svg) {
  return "data:image/svg+xml;base64," + base64(svg);
}

std::string pictureMarkup(const Illustration& picture) {
  return fmt::format(
      R"html(<picture><source media="screen and (prefers-color-scheme: dark)" srcset="{}"><img alt="{}" src="{}"></picture>)html",
      dataAddress(picture.dark), escaped(picture.title), dataAddress(picture.light));
}

std::string tableRow(const Report& report, std::size_t position, const std::string& label) {
  const Measurement& explained = report.results[position];
  const Result& result = explained.result;
  const Explanation& explanation = explained.explanation;
  const CodeReading* reading = explained.mainReading();
  std::string code(reading ? sass::loweringLabel(reading->classification.lowering) : "");
  if (reading && reading->classification.aggregated) code += ", aggregated";
  const auto cell = [](std::string_view style, std::string_view text) {
    return tag("td", style, text.empty() ? "–" : escaped(text));
  };
  return tag("td", "number muted", std::to_string(position + 1)) +
         tag("td", "",
             escaped(label) +
                 (report.isPinned(position) ? tag("span", "pill pinned", "pinned") : "")) +
         cell("number", explained.figures[Tag::Time].text()) +
         cell("number muted",
              result.timing ? fmt::format("{:.1f}%", 100 * result.timing->spread()) : "") +
         cell("number muted", explained.figures[Tag::ModelTime].text()) + cell("", code) +
         cell("", explanation.findings.empty() ? "" : explanation.findings[0].title) +
         cell("muted", sourceName(result.source)) +
         cell(result.failure ? "failure" : "muted", explained.check());
}

std::string overviewTable(const Report& report, const Labels& labels) {
  const std::optional<std::size_t> chosen = report.chosen();
  std::string head = tag("th", "number", "#") + tag("th", "", "Experiment");
  for (const char* title : {"Time", "Spread", "Model"}) head += tag("th", "number", title);
  for (const char* title : {"Code", "First finding", "Source", "Check"})
    head += tag("th", "", title);
  std::string rows;
  for (std::size_t k = 0; k < report.results.size(); ++k) {
    rows += tag("tr", chosen == k ? "chosen" : "", tableRow(report, k, labels.rows[k])) + "\n";
  }
  return dataTable(tag("thead", "", tag("tr", "", head)) + tag("tbody", "", rows));
}

std::string numberedSection(std::size_t number, bool open, const std::string& title,
                            const std::string& body) {
  return fmt::format(
      R"(<details class="card" id="result-{0}"{1}><summary><span>{0}</span>{2}</summary>{3}</details>)"
      "\n",
      number, open ? " open" : "", escaped(title), body);
}

std::string resultSections(const Report& report, const std::filesystem::path& file) {
  const std::optional<std::size_t> chosen = report.chosen();
  std::string first;
  std::string opened;
  std::string folded;
  for (std::size_t k = 0; k < report.results.size(); ++k) {
    const bool open = chosen == k || report.isPinned(k) || report.results.size() <= 2;
    if (!open && report.results.size() > kMostInFull) continue;
    const Measurement each = portable(report.results[k], file);
    std::string& place = open ? opened : folded;
    (chosen == k ? first : place) +=
        numberedSection(k + 1, open, sentence(describe(each.result.experiment)), resultBody(each));
  }
  std::size_t number = report.results.size();
  for (const KeptPtr& record : report.rest.records) {
    opened += numberedSection(++number, true, record->title(), recordBody(*record));
  }
  return first + opened + folded;
}

std::string pageBody(const Report& report, const std::filesystem::path& file) {
  const std::string stamp = report.stamp();
  std::string body =
      tag("header", "",
          tag("p", "brand", "AtomLens report") + tag("h1", "", escaped(titleOf(report))) +
              tag("p", "stamp", escaped(stamp)));
  if (const std::string_view notes = trimmed(report.rest.notes); !notes.empty()) {
    body += section("Notes", "", tag("p", "notes", escaped(notes)));
  }
  const Labels labels = labelsOf(report);
  const bool several = report.results.size() > 1;
  if (several) body += section("Side by side", labels.common, charts(report, labels));
  for (const Illustration& picture : report.pictures) {
    body += tag("section", "card picture", pictureMarkup(picture));
  }
  if (several) body += section("Results", "", overviewTable(report, labels));
  return body + pinComparisons(report) + resultSections(report, file) +
         tag("footer", "",
             fmt::format(
                 "Made with AtomLens {}. Measured and recorded figures come from runs on the "
                 "GPU named; modelled ones are predictions.",
                 programVersion()));
}

}  // namespace
}  // namespace html

std::string reportHtml(const Report& report, const std::filesystem::path& file) {
  return html::page(html::titleOf(report), html::pageBody(report, file));
}

}  // namespace atomlens
