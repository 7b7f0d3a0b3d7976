#pragma once

#include "cuda/device/device.h"

namespace atomlens {

// A user's keys and values in device memory, kept until others are asked for.
class KeyBuffers {
 public:
  explicit KeyBuffers(Device& device) : device_(device) {}

  // As 32-bit numbers. Both throw Missing when the set is only described.
  CUdeviceptr keys(const KeySet& set);
  CUdeviceptr values(const KeySet& set, Type type);

 private:
  struct Held {
    Buffer buffer;
    std::string content;
  };

  template <class Part>
  CUdeviceptr hold(Held& held, const std::string& content, const KeySet& set, std::uint32_t count,
                   unsigned bytes, Part partFrom);

  Device& device_;
  Held keys_;
  Held values_;
};

}  // namespace atomlens
