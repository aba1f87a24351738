// The choice of instruction set. A `*.simd.cpp` file is compiled once for each, with EARSHOT_ISA naming the
// namespace that its code must stay in: `baseline` (SSE2 or NEON) and, on x86-64, `avx2`.
#pragma once

namespace earshot {

// False where the processor lacks AVX2 or FMA, or the environment has EARSHOT_SIMD=baseline.
bool useAvx2();

}  // namespace earshot

#if defined(__x86_64__)
#define EARSHOT_FOR_THIS_CPU(name) (::earshot::useAvx2() ? avx2::name : baseline::name)
#else
#define EARSHOT_FOR_THIS_CPU(name) (baseline::name)
#endif
