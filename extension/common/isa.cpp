#include "common/isa.h"

#include <cstdlib>
#include <string_view>

namespace earshot {

bool useAvx2() {
#if defined(__x86_64__)
  static const bool chosen = [] {
    const char* wanted = std::getenv("EARSHOT_SIMD");
    if (wanted && std::string_view(wanted) == "baseline") return false;
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  }();
  return chosen;
#else
  return false;
#endif
}

}  // namespace earshot
