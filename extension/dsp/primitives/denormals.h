// Flushes denormal numbers to zero. Decaying filters reach them, and some processors are a hundred times slower there.
#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace earshot::dsp {

// In force while it lives. The thread belongs to the host, so its former mode is restored.
class FlushDenormals {
 public:
  FlushDenormals() : saved_(mode()) { setMode(saved_ | kFlushBits); }
  ~FlushDenormals() { setMode(saved_); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
#if defined(__x86_64__)
  static constexpr uint64_t kFlushBits = 0x8040;
  static uint64_t mode() { return _mm_getcsr(); }
  static void setMode(uint64_t bits) { _mm_setcsr(static_cast<unsigned>(bits)); }
#else
  static constexpr uint64_t kFlushBits = 1 << 24;
  static uint64_t mode() {
    uint64_t bits = 0;
    asm volatile("mrs %0, fpcr" : "=r"(bits));
    return bits;
  }
  static void setMode(uint64_t bits) { asm volatile("msr fpcr, %0" : : "r"(bits)); }
#endif

  uint64_t saved_;
};

}  // namespace earshot::dsp
