#include "io/study.h"

#include <fmt/core.h>

#include <fstream>
#include <utility>

#include "experiment/legality.h"
#include "experiment/text.h"
#include "experiment/units.h"
#include "io/json_fields.h"
#include "support/compression.h"
#include "support/files.h"

namespace atomlens {
namespace {

constexpr std::array<std::string_view, 7> kStudyKeys = {"format", "version",   "results", "pins",
                                                        "notes",  "selection", "over"};

bool isCompressed(const std::filesystem::path& path) { return path.extension() == ".zst"; }

Json selectionJson(const SavedSelection& selection) {
  const auto archJson = [](std::optional<Arch> arch) { return arch ? Json(arch->name()) : Json(); };
  return {{"experiment", toJson(selection.experiment)},
          {"gpu", selection.gpu},
          {"arch", archJson(selection.arch)},
          {"second_listing", selection.secondListing},
          {"second_arch", archJson(selection.secondArch)},
          {"across", axis(selection.across).name},
          {"lineup", jsonArray(selection.lineup, [](const SavedSelection::Bar& bar) {
             return Json{{"label", bar.label}, {"experiment", toJson(bar.experiment)}};
           })}};
}

SavedSelection selectionFromJson(const Json& json) {
  const auto archAt = [&](const std::string& key) {
    const Json* name = member(json, key);
    return name ? std::optional(parseArch(name->get<std::string>())) : std::nullopt;
  };
  SavedSelection selection{.experiment = experimentFromJson(json.at("experiment")),
                           .gpu = json.value("gpu", ""),
                           .arch = archAt("arch"),
                           .secondListing = json.value("second_listing", true),
                           .secondArch = archAt("second_arch"),
                           .across = axisNamed(json.value("across", "pattern")).id};
  requireLegal(selection.experiment);
  if (const Json* lineup = member(json, "lineup")) {
    selection.lineup = vectorFromJson(*lineup, [](const Json& bar) {
      return SavedSelection::Bar{bar.at("label"), experimentFromJson(bar.at("experiment"))};
    });
  }
  return selection;
}

// In the shape that a sweep's report has, so that one opens on its sweep too.
Json sweptAxisJson(const std::string& over) {
  const std::size_t nameEnd = over.find('=');
  const std::string values = nameEnd == std::string::npos ? "" : over.substr(nameEnd + 1);
  return {{"axis", over.substr(0, nameEnd)},
          {"values", values.empty() ? Json::array() : Json(split(values, ','))}};
}

std::string sweptAxisFromJson(const Json& json) {
  return std::string(axisNamed(json.at("axis").get<std::string>()).name) + "=" +
         join(json.at("values").get<std::vector<std::string>>(), ",");
}

// Without the library's tag, "[json.exception.parse_error.101] ".
std::string_view reasonOf(const std::exception& error) {
  const std::string_view text = error.what();
  if (text.find("unexpected end of input") != text.npos ||
      text.find("missing closing quote") != text.npos)
    return "it is cut short";
  return text.starts_with("[json.") ? text.substr(text.find(' ') + 1) : text;
}

// Turns each result into a value as soon as it has been read, since the text of a large study, let
// alone its JSON tree, takes more memory than the study does.
class StudyReader {
 public:
  template <class Input>
  Study read(Input&& input) {
    int version = 0;
    try {
      const Json json =
          Json::parse(std::forward<Input>(input), std::bind_front(&StudyReader::keeps, this));
      version = numberAt<int>(json, "version", 1);
      if (version <= kFormatVersion && named_) return finish(json);
    } catch (const std::exception& error) {
      if (named_) {
        throw Error(ErrorKind::BadInput,
                    fmt::format("this study is damaged ({:.200}); restore it from a copy",
                                reasonOf(error)));
      }
    }
    if (!named_) throw Error(ErrorKind::BadInput, "this is not an AtomLens study");
    throw Error(ErrorKind::BadInput,
                fmt::format("this study is from a newer AtomLens (format version {}, and this one "
                            "reads up to {}); update AtomLens to open it",
                            version, kFormatVersion));
  }

 private:
  // False for what need not stay in the tree.
  bool keeps(int depth, Json::parse_event_t event, const Json& parsed) {
    using Event = Json::parse_event_t;
    constexpr int kDeepest = 66;  // writing JSON recurses, and unknown keys are written back
    if (depth > kDeepest) throw Error(ErrorKind::BadInput, "it nests too deeply");
    if (depth == 1 && event == Event::key) inResults_ = parsed == "results";
    // The format's key comes first in a saved file, so even a truncated one is recognised.
    if (depth == 1 && event == Event::value && parsed == kFormatName) named_ = true;
    if (depth != 2 || event != Event::object_end || !inResults_) return true;
    try {
      if (!damage_) results_.push_back(resultFromJson(parsed));
    } catch (const std::exception& error) {
      // It may be no damage but a newer format, whose version comes last.
      damage_ = fmt::format("result {}: {}", results_.size() + 1, reasonOf(error));
    }
    return false;
  }

  Study finish(const Json& json) {
    if (damage_) throw Error(ErrorKind::BadInput, *damage_);
    if (json.at("results") != Json::array()) {
      throw Error(ErrorKind::BadInput, "its results are not a list of objects");
    }
    Study study{.results = std::move(results_),
                .pins = json.value("pins", std::vector<std::size_t>()),
                .notes = json.value("notes", "")};
    if (const Json* over = member(json, "over"))
      study.over = vectorFromJson(*over, sweptAxisFromJson);
    for (const std::size_t pin : study.pins) {
      if (pin >= study.results.size()) throw Error(ErrorKind::BadInput, "a pin has no result");
    }
    if (const Json* selection = member(json, "selection")) {
      study.selection = selectionFromJson(*selection);
    }
    for (const auto& [key, value] : json.get_ref<const Json::object_t&>()) {
      if (std::ranges::count(kStudyKeys, key) == 0) study.otherKeys[key] = jsonText(value);
    }
    return study;
  }

  std::vector<Result> results_;
  std::optional<std::string> damage_;
  bool inResults_ = false;
  bool named_ = false;
};

void requireContent(bool isEmpty) {
  if (!isEmpty) return;
  throw Error(ErrorKind::BadInput, "this file is empty, not a study; restore it from a copy");
}

Json jsonWithoutResults(const Study& study) {
  Json json = {{"format", kFormatName},
               {"version", kFormatVersion},
               {"results", Json::array()},
               {"pins", study.pins},
               {"notes", study.notes}};
  if (!study.over.empty()) json["over"] = jsonArray(study.over, sweptAxisJson);
  if (study.selection) json["selection"] = selectionJson(*study.selection);
  for (const auto& [key, text] : study.otherKeys) json.emplace(key, Json::parse(text));
  return json;
}

const Result& resultIn(const Result& result) { return result; }
const Result& resultIn(const std::shared_ptr<const Result>& result) { return *result; }

// The text of toJson(), a result at a time.
template <class Results>
Pieces studyPieces(const Study& study, const Results& results) {
  return [&study, &results](const PieceSink& write) {
    const Json json = jsonWithoutResults(study);
    std::string_view opening = "{";
    for (const auto& [key, value] : json.get_ref<const Json::object_t&>()) {
      write(std::exchange(opening, ","));
      write(jsonText(key) + ":" + (key == "results" ? "[" : jsonText(value)));
      if (key != "results") continue;
      for (std::size_t k = 0; k < results.size(); ++k) {
        write((k == 0 ? "" : ",") + jsonText(toJson(resultIn(results[k]))));
      }
      write("]");
    }
    write("}\n");
  };
}

// A file that could not be opened again must not replace one that can.
void savePieces(const std::filesystem::path& path, const Pieces& pieces) {
  const Pieces limited = [&](const PieceSink& write) {
    std::uint64_t bytes = 0;
    pieces([&](std::string_view piece) {
      if ((bytes += piece.size()) <= kMaxStudyBytes) return write(piece);
      throw Error(ErrorKind::BadInput,
                  fmt::format("{}: was not written: a study holds at most {}. Remove some results.",
                              path.string(), formatBytes(kMaxStudyBytes)));
    });
  };
  isCompressed(path) ? writeFile(path, compressPieces(limited)) : writePieces(path, limited);
}

}  // namespace

Json toJson(const Study& study) {
  Json json = jsonWithoutResults(study);
  json["results"] = jsonArray(study.results);
  return json;
}

std::string studyText(const Study& study) {
  std::string text;
  studyPieces(study, study.results)([&](std::string_view piece) { text += piece; });
  return text;
}

Study parseStudy(std::string_view text) {
  requireContent(text.empty());
  return StudyReader().read(text);
}

Study parseCompressedStudy(std::string_view packed) {
  requireContent(packed.empty());
  const std::unique_ptr<std::streambuf> bytes = decompressing(packed, kMaxStudyBytes);
  std::istream text(bytes.get());
  bytes->sgetc();  // damage at the very start is the compression's to report
  return StudyReader().read(text);
}

void saveStudy(const std::filesystem::path& path, const Study& study) {
  savePieces(path, studyPieces(study, study.results));
}

void saveStudy(const std::filesystem::path& path, const Study& study,
               std::span<const std::shared_ptr<const Result>> results) {
  savePieces(path, studyPieces(study, results));
}

Study loadStudy(const std::filesystem::path& path) {
  if (isCompressed(path)) {
    const std::string packed = readFile(path);
    return inContext(path.string(), [&] { return parseCompressedStudy(packed); });
  }
  std::ifstream file = openFile(path, kMaxStudyBytes);
  return inContext(path.string(), [&] {
    requireContent(file.peek() == EOF);
    return StudyReader().read(static_cast<std::istream&>(file));
  });
}

}  // namespace atomlens
