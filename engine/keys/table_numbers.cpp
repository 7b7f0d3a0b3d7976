// Which column of a text file has the numbers.
#include <fmt/core.h>

#include <algorithm>

#include "experiment/numbers.h"
#include "experiment/text.h"
#include "keys/number_file.h"
#include "keys/text_rows.h"

namespace atomlens {
namespace {

class TableReader {
 public:
  TableReader(std::string_view text, const NumberFile& file) : rows_(text), file_(file) {
    TextRows tail = rows_.tail();
    while (const auto row = tail.next()) {
      if (row->isComment || numericColumns(*row).size() < numeric_.size()) continue;
      numeric_ = numericColumns(*row);
      width_ = row->cells.size();
    }
  }

  // A list rather than a table: every cell counts.
  void readAll(NumberSink& sink) {
    while (const auto row = rows_.next()) {
      for (std::size_t column = 0; !row->isComment && column < row->cells.size(); ++column) {
        if (!row->cells[column].empty()) take(*row, column, sink);
      }
    }
  }

  void read(NumberSink& sink) {
    if (numeric_.empty()) refuse("it has no numbers");
    std::optional<TextRow> row = firstDataRow();
    if (row && file_.column.empty() && header_.size() != width_ && !TextRows(rows_).next()) {
      for (std::size_t column = 0; column < row->cells.size(); ++column) take(*row, column, sink);
      return;
    }
    const std::size_t column = file_.column.empty() ? evidentColumn() : chosenColumn();
    for (; row; row = rows_.next()) {
      if (row->isComment) continue;
      if (header_.empty() && file_.column.empty() &&
          numericColumns(*row).size() > numeric_.size()) {
        refuse(fmt::format("line {} has more numbers than the last lines; choose a column with {}",
                           row->line, file_.columnFlag()));
      }
      take(*row, column, sink);
    }
  }

  std::vector<std::string> columnNames() {
    firstDataRow();
    std::vector<std::string> names;
    for (const std::size_t column : numeric_) {
      names.push_back(isNamed(column) ? header_[column] : std::to_string(column + 1));
    }
    return names;
  }

 private:
  // Takes the header from the rows above it.
  std::optional<TextRow> firstDataRow() {
    std::optional<TextRow> row;
    while ((row = rows_.next()) && !isData(*row)) {
      // A row of units may follow the names.
      const bool named =
          header_.size() == width_ && columnNamed(file_.column.empty() ? file_.role : file_.column);
      if (row->cells.size() >= width_ && !named) header_ = row->cells;
    }
    return row;
  }

  [[noreturn]] static void refuse(const std::string& reason) {
    throw Error(ErrorKind::BadInput, reason);
  }

  std::vector<std::size_t> numericColumns(const TextRow& row) const {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      if (rows_.number(row.cells[column])) columns.push_back(column);
    }
    return columns;
  }

  // A first row with a gap is data too, so that the gap is reported and not skipped as a title.
  bool isData(const TextRow& row) const {
    const std::vector<std::size_t> columns = numericColumns(row);
    if (row.isComment || columns.empty()) return false;
    return std::ranges::includes(columns, numeric_) || columns.size() == row.cells.size() ||
           (!header_.empty() && std::ranges::find_first_of(columns, numeric_) != columns.end());
  }

  std::optional<std::size_t> columnNamed(const std::string& name) const {
    const auto found = std::ranges::find(header_, lowerCase(trimmed(name)), lowerCase);
    return found == header_.end() ? std::nullopt : std::optional(found - header_.begin());
  }

  bool isNamed(std::size_t column) const {
    return column < header_.size() && !header_[column].empty() &&
           columnNamed(header_[column]) == column;
  }

  std::string choices() const {
    std::vector<std::string> names;
    for (const std::size_t column : numeric_) {
      if (isNamed(column) && names.size() < 12) names.push_back(quotedText(header_[column]));
    }
    return fmt::format("{}a number from 1 to {}", names.empty() ? "" : join(names, ", ") + " or ",
                       width_);
  }

  std::size_t chosenColumn() const {
    if (const auto named = columnNamed(file_.column)) return *named;
    try {
      return parseCount(file_.column, 1, width_) - 1;
    } catch (const Error&) {
      refuse(fmt::format("{}: there is no column {}; give {}", file_.columnFlag(),
                         quotedText(file_.column), choices()));
    }
  }

  std::size_t evidentColumn() const {
    for (const std::string& name : {file_.role, file_.role + "s"}) {
      if (const auto named = columnNamed(name); named && header_.size() == width_) return *named;
    }
    std::vector<std::size_t> candidates = numeric_;
    // pandas and R number their rows in a first column without a name.
    if (candidates.size() > 1 && candidates[0] == 0 && !header_.empty() && header_[0].empty()) {
      candidates.erase(candidates.begin());
    }
    if (candidates.size() == 1) return candidates[0];
    refuse(fmt::format("it has {} columns of numbers; choose one with {}: {}", candidates.size(),
                       file_.columnFlag(), choices()));
  }

  void take(const TextRow& row, std::size_t column, NumberSink& sink) const {
    const std::string_view cell =
        column < row.cells.size() ? std::string_view(row.cells[column]) : "";
    const auto where = [&](std::size_t) { return fmt::format("line {}", row.line); };
    const std::optional<double> number = rows_.number(cell);
    if (!number) {
      refuse(fmt::format("{}: column {} holds {}, which is not a number", where(0), column + 1,
                         cell.empty() ? "nothing" : quotedText(cell)));
    }
    sink.take({&*number, 1}, where);
  }

  TextRows rows_;
  const NumberFile& file_;
  std::vector<std::size_t> numeric_;  // the columns that hold numbers
  std::size_t width_ = 0;
  std::vector<std::string> header_;
};

}  // namespace

void readTable(std::string_view text, const NumberFile& file, NumberSink& sink) {
  text = withoutByteOrderMark(text);
  if (!trimmed(text).starts_with('[') || !trimmed(text).ends_with(']'))
    return TableReader(text, file).read(sink);
  std::string list(text);  // as JSON and Python print one
  std::ranges::replace_if(
      list, [](char c) { return c == '[' || c == ']' || c == ','; }, ' ');
  TableReader(list, file).readAll(sink);
}

std::vector<std::string> tableColumnNames(std::string_view text) {
  text = withoutByteOrderMark(text);
  if (trimmed(text).starts_with('[')) return {};
  const NumberFile file{.role = "key"};
  return TableReader(text, file).columnNames();
}

}  // namespace atomlens
