#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "base/files.h"
#include "base/refuse.h"
#include "base/text.h"
#include "base/text_table.h"
#include "cli/listings.h"
#include "cli/output_flags.h"
#include "experiment/keys/key_files.h"
#include "jobs/race/header.h"
#include "jobs/race/race_record.h"
#include "report/trace_report.h"

namespace atomlens::cli {
namespace {

// Where the study keeps no modelled figures of keys, their file gives them, if it is unchanged.
Study withKeysAtHand(Study study) {
  std::map<std::string, Keys> loaded;
  for (Result& result : study.results) {
    Keys& keys = result.experiment.keys;
    if (!keys || result.keptModel) continue;
    const auto [found, isNew] = loaded.try_emplace(keys->digest);
    const KeyFiles files = keyFilesOf(*keys);
    const auto isFile = [](const std::string& name) {
      return name != "-" && std::filesystem::is_regular_file(name);
    };
    try {
      if (isNew && isFile(files.keys) && isFile(files.valuesPath()))
        found->second = loadKeys(files);
    } catch (const std::exception& error) {
      fmt::print(stderr, "atomlens-cli: note: {}\n", withoutControls(error.what()));
    }
    if (found->second == keys) keys = found->second;
  }
  return study;
}

const TraceRecord* traceIn(const KeptPtr& record) {
  return dynamic_cast<const TraceRecord*>(record.get());
}

void saveWinner(const std::filesystem::path& path, const Study& study) {
  writeFile(path, inContext(path.string(), [&] {
              const race::Standings& standings = race::onlyRaceIn(study.records);
              return sealedHeader(path, standings, entryToExport(standings));
            }));
}

class ShowCommand final : public Command {
 public:
  CommandInfo info() const override {
    return {"show",
            "Print a study, or export it. Needs no GPU and no toolkit; nothing is compiled or run.",
            {"strides.atomlens", "strides.atomlens --result 3 --print sass,counters",
             "strides.atomlens -o report.html -o table.csv",
             "strides.atomlens --result 3 -o stride8.cu"}};
  }

  std::vector<Flag> flags() override {
    return {
        {"study", "A saved study, or what another command printed with --json.", &file_, "STUDY"},
        {"--result", "Only this result or other record, in full: its number in the table.",
         &number_, "N"},
        print_.flag(),
        output_.flag(),
        output_.forceFlag(),
        {"--csv", "Print CSV instead of tables.", &csv_},
        {"--rows", "Print the same rows with their types: a JSON array on each line.", &rows_},
        {"--html", "Print the report's web page instead of tables.", &html_},
        jsonFlag(json_)};
  }

  int run() override {
    if (csv_ + rows_ + html_ + json_ > 1)
      refuse("give only one of --csv, --rows, --html and --json");
    print_.check();
    Outputs outputs = output_.outputs({}, shownKindOf);
    outputs.study = file_;
    outputs.check();
    const Study study = withKeysAtHand(narrowed(loadStudy(file_)));
    std::filesystem::path name = std::filesystem::path(file_).stem();
    if (name.extension() == ".atomlens") name = name.stem();
    const Report report = reportOf(study, name.string());
    outputs.write([&](const Output& output) {
      if (output.kind == FileKind::Header) return saveWinner(output.path, study);
      output.kind == FileKind::StudyFile ? saveAs(output.path, study)
                                         : saveReport(output.path, report);
    });
    const bool isOneRecord = study.results.empty() && study.records.size() == 1;
    if (const auto* trace = json_ && isOneRecord ? traceIn(study.records[0]) : nullptr) {
      fmt::print("{}", traceJson(*trace, file_));
    } else if (json_ || html_) {
      fmt::print("{}", json_ ? reportJson(report) : reportHtml(report));
    } else if (csv_ || rows_) {
      fmt::print("{}", reportTable(report, csv_ ? TableFormat::Csv : TableFormat::JsonLines));
    } else if (outputs.files.empty()) {
      fmt::print("{}", withoutControls(text(report)));
    }
    return 0;
  }

 private:
  Study narrowed(Study study) const {
    if (!number_) return study;
    const std::string_view digits = trimmed(*number_);
    const std::size_t results = study.results.size();
    const std::size_t all = results + study.records.size();
    std::size_t number = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), number).ptr;
    if (end != digits.data() + digits.size() || number < 1 || number > all) {
      refuse(
          "--result: {} is not one of the study's {} results, which count "
          "from 1",
          quotedText(*number_), all);
    }
    Study one{.notes = study.notes, .otherKeys = study.otherKeys};
    if (number <= results) one.results = {study.results[number - 1]};
    if (number > results) one.records = {study.records[number - results - 1]};
    if (std::ranges::count(study.pins, number - 1) > 0) one.pins = {0};
    return one;
  }

  std::string text(const Report& report) const {
    std::string text = number_ ? "" : overviewText(report);
    const bool inFull = print_.isGiven() || report.results.size() == 1;
    for (const Measurement& each : report.results) {
      if (inFull) text += (text.empty() ? "" : "\n") + print_.text(each, "none");
    }
    for (const KeptPtr& record : report.rest.records) {
      if (!print_.isGiven() && report.results.size() + report.rest.records.size() > 1) continue;
      const TraceRecord* trace = print_.isGiven() ? nullptr : traceIn(record);
      text +=
          (text.empty() ? "" : "\n") + (trace ? traceText(*trace, file_) : print_.text(*record));
    }
    return text;
  }

  std::string file_;
  std::optional<std::string> number_;
  OutputFlags output_;
  PrintFlag print_;
  bool csv_ = false;
  bool rows_ = false;
  bool html_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> makeShowCommand() { return std::make_unique<ShowCommand>(); }

}  // namespace atomlens::cli
