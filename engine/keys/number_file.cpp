#include "keys/number_file.h"

#include <filesystem>
#include <fstream>

#include "support/files.h"

namespace atomlens {
namespace {

constexpr std::size_t kHeadBytes = 1 << 16;
constexpr std::uintmax_t kAnySize = -1;  // the count of numbers has the limit

std::string headOf(std::istream& stream) {
  std::string head(kHeadBytes, '\0');
  head.resize(stream.read(head.data(), kHeadBytes).gcount());
  stream.clear();
  stream.seekg(0);
  return head;
}

bool isNpy(std::string_view head) { return head.starts_with("\x93NUMPY"); }
bool isText(std::string_view head) { return !isNpy(head) && head.find('\0') == head.npos; }

}  // namespace

void readNumbers(const NumberFile& file, NumberSink& sink) {
  std::ifstream stream = openFile(file.path, kAnySize);
  const std::uint64_t bytes = std::filesystem::file_size(file.path);
  const std::string head = headOf(stream);
  if (file.rawType.empty() && isText(head)) {
    const std::string text = readFile(file.path);
    return inContext(file.path, [&] { readTable(text, file, sink); });
  }
  inContext(file.path, [&] {
    if (!isNpy(head) && file.rawType.empty()) {
      throw Error(
          ErrorKind::BadInput,
          "it is neither .npy nor UTF-8 text. Save an .npz, a spreadsheet or UTF-16 text as one "
          "of these; for raw numbers give their type, as in " +
              file.typeFlag() + " i32");
    }
    if (!file.column.empty()) {
      throw Error(ErrorKind::BadInput, "only a table has columns; leave out " + file.columnFlag());
    }
    isNpy(head) ? readNpy(stream, bytes, sink) : readRaw(stream, bytes, file, sink);
  });
}

std::vector<std::string> readColumnNames(const std::string& path) {
  std::ifstream stream = openFile(path, kAnySize);
  std::string head = headOf(stream);
  if (!isText(head)) return {};
  if (head.size() == kHeadBytes) head.resize(head.find_last_of("\r\n") + 1);  // whole rows only
  return tableColumnNames(head);
}

}  // namespace atomlens
