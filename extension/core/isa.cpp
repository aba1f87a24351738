// Asks the processor and the system which vector instructions can be used.
#include "core/isa.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace earshot {
namespace {

#if defined(__x86_64__)
// Asked directly, since not every compiler's runtime has what __builtin_cpu_supports calls.
InstructionSet widestSupported() {
  const auto has = [](unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; };
  constexpr unsigned kSaves256Bits = 0b110, kSaves512Bits = 0b11100110;
  unsigned a = 0, b = 0, c = 0, d = 0, saved = 0;
  if (!__get_cpuid(1, &a, &b, &c, &d) || !has(c, bit_AVX | bit_FMA | bit_OSXSAVE)) return InstructionSet::baseline;
  asm volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
  if (!has(saved, kSaves256Bits) || !__get_cpuid_count(7, 0, &a, &b, &c, &d) || !has(b, bit_AVX2))
    return InstructionSet::baseline;
  // VBMI2 is not used. It tells newer processors from the first with AVX-512, which lower their clock for it.
  const bool hasAvx512 = has(saved, kSaves512Bits) && has(b, bit_AVX512F | bit_AVX512VL) && has(c, bit_AVX512VBMI2);
  return hasAvx512 ? InstructionSet::avx512 : InstructionSet::avx2;
}
#else
InstructionSet widestSupported() { return InstructionSet::baseline; }
#endif

}  // namespace

InstructionSet instructionSet() {
  static const InstructionSet chosen = [] {
    const char* wanted = std::getenv("EARSHOT_SIMD");
    const auto named = std::ranges::find(kInstructionSetNames, std::string_view(wanted ? wanted : ""));
    return std::min(widestSupported(), static_cast<InstructionSet>(named - kInstructionSetNames));
  }();
  return chosen;
}

}  // namespace earshot
