#include "cuda/device/key_buffers.h"

#include <cstring>

#include "experiment/check/arithmetic.h"
#include "experiment/indices.h"

namespace atomlens {

// `partFrom(first, count)` gives the bytes of those elements.
template <class Part>
CUdeviceptr KeyBuffers::hold(Held& held, const std::string& content, const KeySet& set,
                             std::uint32_t count, unsigned bytes, Part partFrom) {
  constexpr std::uint32_t kPart = 1U << 20;
  if (held.content == content) return held.buffer.address();
  if (!set.isLoaded()) throw Error(ErrorKind::Missing, std::string(kKeysNotLoaded));
  held.content.clear();
  const CUdeviceptr address = held.buffer.reserve(std::uint64_t{count} * bytes);
  for (std::uint32_t first = 0; first < count; first += kPart) {
    device_.upload(address + std::uint64_t{first} * bytes,
                   partFrom(first, std::min(kPart, count - first)));
  }
  held.content = content;
  return address;
}

CUdeviceptr KeyBuffers::keys(const KeySet& set) {
  constexpr std::size_t kBytes = sizeof(std::uint32_t);
  std::vector<std::uint32_t> widened;
  return hold(
      keys_, set.digest, set, set.count, kBytes, [&](std::uint32_t first, std::uint32_t count) {
        if (set.keyBytes == kBytes)
          return std::as_bytes(std::span(set.packed).subspan(first * kBytes, count * kBytes));
        widened.resize(count);
        for (std::uint32_t& key : widened) key = set.key(first++);
        return std::as_bytes(std::span(widened));
      });
}

CUdeviceptr KeyBuffers::values(const KeySet& set, Type type) {
  const Arithmetic arithmetic(type);
  const TypeInfo& info = typeInfo(type);
  const unsigned size = info.componentBytes();
  std::vector<std::byte> part;
  return hold(values_, set.digest + std::string(info.cuda), set, set.valueCount(), info.bytes,
              [&](std::uint32_t first, std::uint32_t count) {
                part.resize(std::size_t{count} * info.bytes);
                for (std::size_t k = 0; k < count; ++k) {
                  const Bits bits = arithmetic.encode(set.value(first + k));
                  for (unsigned at = 0; at < info.bytes; at += size)
                    std::memcpy(&part[k * info.bytes + at], &bits, size);
                }
                return std::span<const std::byte>(part);
              });
}

}  // namespace atomlens
