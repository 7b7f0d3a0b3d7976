#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/refuse.h"
#include "experiment/types.h"

namespace atomlens::keys {

enum class Role { Key, Value };
enum class DecimalMark { Point, Comma };

using Shape = std::vector<std::uint64_t>;

// Receives a file's numbers in order, and what there is to say of them.
class NumberSink {
 public:
  using Locator = std::function<std::string(std::size_t)>;  // "line 7", for a place in the part

  virtual ~NumberSink() = default;

  // Forgets what it has. Only a binary file knows how many will come, and their type.
  virtual void start(std::uint64_t count = 0, unsigned bytes = 4,
                     NumberKind kind = NumberKind::Unsigned) = 0;
  virtual void take(long double number, const Locator& where) = 0;
  virtual void takeMany(std::span<const double> numbers, const Locator& where) = 0;

  // A short cut for integers of the type given to start(), as they lie in a file. False, with
  // nothing taken, declines it.
  virtual bool takeStored(std::string_view /*bytes*/) { return false; }

  std::string origin;                // "column 2 ('dst')"
  Shape shape;                       // of an array that is taken whole; else empty
  std::vector<std::string> remarks;  // "2 lines skipped". A study keeps them: quote no data.
};

// Which of a file's numbers are wanted. What was not given is empty.
struct Request {
  Role role = Role::Key;
  std::string column;
  std::string row;
  std::string rawType;  // "i32"
  std::optional<DecimalMark> decimal;
  NumberSink* sink = nullptr;

  bool isKey() const { return role == Role::Key; }
  std::string noun() const { return isKey() ? "key" : "value"; }
  std::string columnFlag() const { return isKey() ? "--column" : "--value-column"; }
  std::string rowFlag() const { return isKey() ? "--row" : "--value-row"; }
  std::string typeFlag() const { return "--" + noun() + "-type"; }

  void requireOneChoice() const {
    if (!column.empty() && !row.empty()) refuse("give {} or {}, not both", columnFlag(), rowFlag());
  }

  // What the wanted column may be called.
  std::vector<std::string> names() const {
    return column.empty() ? std::vector{noun(), noun() + "s"} : std::vector{column};
  }
};

// Of one file, which is read once for all of them. Never none.
using Requests = std::span<const Request>;

}  // namespace atomlens::keys
