// Asks the processor whether it has AVX2 and FMA.
#include "core/isa.h"

#include <cstdlib>
#include <string_view>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace earshot {

#if defined(__x86_64__)
namespace {

// Asked directly, since not every compiler's runtime has what __builtin_cpu_supports calls.
bool hasAvx2AndFma() {
  constexpr unsigned kWanted = bit_AVX | bit_FMA | bit_OSXSAVE;
  constexpr unsigned kSavesWideRegisters = 0b110;
  unsigned a = 0, b = 0, c = 0, d = 0;
  if (!__get_cpuid(1, &a, &b, &c, &d) || (c & kWanted) != kWanted) return false;
  asm volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
  if ((a & kSavesWideRegisters) != kSavesWideRegisters) return false;
  return __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_AVX2);
}

}  // namespace
#endif

bool useAvx2() {
#if defined(__x86_64__)
  static const bool chosen = [] {
    const char* wanted = std::getenv("EARSHOT_SIMD");
    if (wanted && std::string_view(wanted) == "baseline") return false;
    return hasAvx2AndFma();
  }();
  return chosen;
#else
  return false;
#endif
}

}  // namespace earshot
