// A hash of all that a watch has been answered, to compare with the next.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>

namespace earshot::bridge {

struct Fingerprint {
  // FNV-1a's offset basis. A small seed would cancel against a first answer of true, which reads as a freed object.
  uint64_t value = 0xcbf29ce484222325;

  void add(uint64_t word) {
    value = (value ^ word) * 0x100000001b3;
    value ^= value >> 32;
  }
  void addBytes(std::span<const std::byte> bytes) {
    uint64_t word = 0;
    for (; bytes.size() >= sizeof word; bytes = bytes.subspan(sizeof word)) {
      std::memcpy(&word, bytes.data(), sizeof word);
      add(word);
    }
    for (const std::byte rest : bytes) add(static_cast<uint64_t>(rest));
  }
  template <typename Plain>
  void addPlain(const Plain& plain) {
    addBytes(std::as_bytes(std::span(&plain, 1)));
  }
};

}  // namespace earshot::bridge
