// The choice of instruction set. A `*.simd.cpp` file is compiled once for each, with EARSHOT_ISA naming the
// namespace that its code must stay in: `baseline` (SSE2 or NEON) and, on x86-64, `avx2`. The renderer's loops are also
// compiled for `avx512`.
#pragma once

namespace earshot {

enum class InstructionSet { baseline, avx2, avx512 };
inline constexpr const char* kInstructionSetNames[] = {"baseline", "avx2", "avx512"};

// The widest that the processor has, and that EARSHOT_SIMD in the environment allows.
InstructionSet instructionSet();
inline bool useAvx2() { return instructionSet() >= InstructionSet::avx2; }

}  // namespace earshot

#if defined(__x86_64__)
#define EARSHOT_FOR_THIS_CPU(name) (::earshot::useAvx2() ? avx2::name : baseline::name)
#define EARSHOT_WIDEST_FOR_THIS_CPU(name) \
  (::earshot::instructionSet() == ::earshot::InstructionSet::avx512 ? avx512::name : EARSHOT_FOR_THIS_CPU(name))
#else
#define EARSHOT_FOR_THIS_CPU(name) (baseline::name)
#define EARSHOT_WIDEST_FOR_THIS_CPU(name) (baseline::name)
#endif
