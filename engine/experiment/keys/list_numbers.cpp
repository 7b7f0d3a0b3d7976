#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "experiment/keys/cell_text.h"
#include "experiment/keys/formats.h"
#include "experiment/keys/slice.h"
#include "experiment/numbers.h"

namespace atomlens::keys {
namespace {

constexpr std::size_t kMaxDepth = 32;

bool endsItem(char c) {
  return c == ',' || c == '[' || c == ']' || c == '(' || c == ')' ||
         static_cast<unsigned char>(c) <= ' ';
}

std::string_view itemAt(std::string_view text) {
  return text.substr(0, std::ranges::find_if(text, endsItem) - text.begin());
}

// A call that only wraps its argument: array(...), tensor(...), np.int64(...).
bool isWrapper(std::string_view text) {
  const std::string_view item = itemAt(text);
  if (!text.substr(item.size()).starts_with('(')) return false;
  std::string name = lowerCase(item.substr(item.rfind('.') + 1));
  name.erase(name.find_last_not_of("0123456789") + 1);
  constexpr std::array<std::string_view, 6> kNames = {"array", "tensor", "matrix",
                                                      "int",   "uint",   "float"};
  return std::ranges::count(kNames, name) > 0;
}

// Goes through a text's numbers, and learns the shape of the lists around them.
class ListScanner {
 public:
  explicit ListScanner(std::string_view text) : text_(text), rest_(text) {}

  // The next item that is no bracket; none at the end.
  std::optional<std::string_view> next() {
    while (!rest_.empty()) {
      const std::string_view item = itemAt(rest_);
      if (item.empty()) {
        takeMark(rest_[0]);
        rest_.remove_prefix(1);
      } else if (isWrapper(rest_)) {
        open(Bracket::Call);
        rest_.remove_prefix(item.size() + 1);
      } else if (!open_.empty() && open_.back() == Bracket::Call &&
                 item.find('=') != std::string_view::npos) {
        skipKeywords();
      } else {
        if (open_.empty())
          refuse("{}: {} stands outside the brackets; remove it", where(), quotedText(item));
        ragged_ |= numberDepth_.value_or(lengths_.size()) != lengths_.size();
        numberDepth_ = lengths_.size();
        ++lengths_.back();
        ++count_;
        awaitsItem_ = false;
        rest_.remove_prefix(item.size());
        return item;
      }
    }
    if (!open_.empty()) refuse("it is cut short: a bracket is not closed");
    return {};
  }

  // These two hold at the end. Several lists in a row count as the rows of one.
  bool isRagged() const { return ragged_; }
  Shape shape() const {
    if (ragged_) return {count_};
    Shape shape;
    if (lengths_[0] > 1 || sides_.empty()) shape.push_back(lengths_[0]);
    for (const auto& side : sides_) shape.push_back(side.value_or(0));
    return shape;
  }

  std::string where(bool pastItem = false) const {
    std::string position = fmt::format("position {} (from 0)", count_ - (pastItem ? 1 : 0));
    if (trimmed(text_).find('\n') == std::string_view::npos) return position;
    return fmt::format("line {}, {}", 1 + std::count(text_.data(), rest_.data(), '\n'), position);
  }

 private:
  enum class Bracket { Square, Round, Call };

  void open(Bracket bracket) {
    if (open_.size() == kMaxDepth) refuse("its brackets nest more than {} deep", kMaxDepth);
    open_.push_back(bracket);
    awaitsItem_ = true;
    if (bracket == Bracket::Call) return;
    ++lengths_.back();
    lengths_.push_back(0);
    sides_.resize(std::max(sides_.size(), lengths_.size() - 1));
  }

  void close(char mark) {
    if (open_.empty() || (open_.back() == Bracket::Square) != (mark == ']')) {
      refuse("{}: '{}' closes no bracket", where(), mark);
    }
    if (open_.back() != Bracket::Call) {
      std::optional<std::uint64_t>& side = sides_[lengths_.size() - 2];
      ragged_ |= side.value_or(lengths_.back()) != lengths_.back();
      side = lengths_.back();
      lengths_.pop_back();
    }
    open_.pop_back();
    awaitsItem_ = false;
  }

  void takeMark(char mark) {
    if (mark == '[') open(Bracket::Square);
    if (mark == '(') open(Bracket::Round);
    if (mark == ']' || mark == ')') close(mark);
    if (mark == ',' && std::exchange(awaitsItem_, true))
      refuse("{}: a number is missing before a comma", where());
  }

  // "dtype=int32, shape=(2, 3)", up to the call's own bracket.
  void skipKeywords() {
    for (int depth = 0; !rest_.empty() && (depth > 0 || rest_[0] != ')'); rest_.remove_prefix(1)) {
      depth += static_cast<int>(rest_[0] == '(') - static_cast<int>(rest_[0] == ')');
    }
  }

  std::string_view text_;
  std::string_view rest_;
  std::vector<Bracket> open_;
  std::vector<std::uint64_t> lengths_ = {0};         // so far: of the text, and each open list
  std::vector<std::optional<std::uint64_t>> sides_;  // of the closed lists, by depth
  std::optional<std::size_t> numberDepth_;
  std::uint64_t count_ = 0;
  bool ragged_ = false;
  bool awaitsItem_ = false;
};

long double listedNumber(std::string_view item, const ListScanner& scanner, Role role) {
  const auto number = numberIn(item);
  if (!number) refuse("{} holds {}", scanner.where(true), whyNoNumber(item, role));
  if (hasLeadingZero(item)) {
    refuse(
        "{}: {} starts with a zero; write the numbers without that, and without thousands "
        "separators",
        scanner.where(true), quotedText(item));
  }
  return *number;
}

}  // namespace

bool isList(std::string_view text) {
  text = trimmed(text);
  if (isWrapper(text)) return true;
  // A table's title or header may start with a bracket too.
  const std::string_view inside =
      text.substr(std::min(text.find_first_not_of("[( \t\r\n"), text.size()));
  return (text.starts_with('[') || text.starts_with('(')) &&
         (text.ends_with(']') || isWrapper(inside) || numberIn(itemAt(inside)));
}

void readList(std::string_view text, Requests requests) {
  ListScanner survey(text);
  while (const auto item = survey.next()) {
    if (item->starts_with("..")) listedNumber(*item, survey, Role::Key);  // it spoils the shape
  }
  for (const Request& request : requests) {
    if (survey.isRagged() && !(request.row + request.column).empty()) {
      refuse("its lists are of unequal length, so it has no rows and columns; leave out {}",
             request.row.empty() ? request.columnFlag() : request.rowFlag());
    }
    const Slice slice = sliceOf(survey.shape(), "list", request);
    request.sink->start();
    request.sink->origin = survey.isRagged() ? "lists of unequal length, flattened" : slice.origin;
    request.sink->shape = slice.shape;
    ListScanner scanner(text);
    const NumberSink::Locator where = [&](std::size_t) { return scanner.where(true); };
    for (std::uint64_t place = 0; const auto item = scanner.next(); ++place) {
      if (slice.has(place)) request.sink->take(listedNumber(*item, scanner, request.role), where);
    }
  }
}

}  // namespace atomlens::keys
