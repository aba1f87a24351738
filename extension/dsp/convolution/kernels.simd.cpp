// SIMD loops for convolution: products of spectra, the FFT's columns, and the resampling filter.
#include "dsp/convolution/kernels.h"

#include "dsp/primitives/simd_vector.h"

namespace earshot::convolution::EARSHOT_ISA {
namespace {

using dsp::EARSHOT_ISA::Floats;
using dsp::EARSHOT_ISA::kLanes;
using dsp::EARSHOT_ISA::load;
using dsp::EARSHOT_ISA::store;

struct ComplexVector {
  Floats real;
  Floats imaginary;

  ComplexVector operator+(const ComplexVector& other) const { return {real + other.real, imaginary + other.imaginary}; }
  ComplexVector operator-(const ComplexVector& other) const { return {real - other.real, imaginary - other.imaginary}; }
  ComplexVector operator*(const ComplexVector& other) const {
    return {xsimd::fnma(imaginary, other.imaginary, real * other.real),
            xsimd::fma(imaginary, other.real, real * other.imaginary)};
  }
};

ComplexVector read(const Bins& bins, int at) { return {load(bins.real + at), load(bins.imaginary + at)}; }

void write(Bins& bins, int at, const ComplexVector& value) {
  store(bins.real + at, value.real);
  store(bins.imaginary + at, value.imaginary);
}

[[gnu::flatten]] void addProducts(const Bins* first, const Bins* second, int count, Bins& sum) {
  int i = 0;
  for (; i + 1 < count; i += 2) {
    for (int at = 0; at < kBlockFrames; at += kLanes) {
      const ComplexVector both =
          read(first[i], at) * read(second[i], at) + read(first[i + 1], at) * read(second[i + 1], at);
      write(sum, at, read(sum, at) + both);
    }
  }
  if (i == count) return;
  for (int at = 0; at < kBlockFrames; at += kLanes) {
    write(sum, at, read(sum, at) + read(first[i], at) * read(second[i], at));
  }
}

// Calls `butterfly` with the places of each two rows that are `span` apart, and their root.
template <typename Butterfly>
void pairRows(int rows, int span, const Complex* roots, const Butterfly& butterfly) {
  const int columns = kBlockFrames / rows;
  for (int row = 0; row < rows; ++row) {
    if (row & span) continue;
    const Complex root = roots[(row & (span - 1)) * (rows / (2 * span))];
    for (int at = row * columns; at < (row + 1) * columns; at += kLanes) {
      butterfly(at, at + span * columns, ComplexVector{Floats(root.real()), Floats(root.imag())});
    }
  }
}

[[gnu::flatten]] void transformColumns(Bins& bins, int rows, const Complex* roots) {
  for (int span = rows / 2; span > 0; span /= 2) {
    pairRows(rows, span, roots, [&](int upper, int lower, const ComplexVector& root) {
      const ComplexVector a = read(bins, upper), b = read(bins, lower);
      write(bins, upper, a + b);
      write(bins, lower, (a - b) * root);
    });
  }
}

[[gnu::flatten]] void restoreColumns(Bins& bins, int rows, const Complex* roots) {
  for (int span = 1; span < rows; span *= 2) {
    pairRows(rows, span, roots, [&](int upper, int lower, const ComplexVector& root) {
      const ComplexVector a = read(bins, upper), b = read(bins, lower) * ComplexVector{root.real, -root.imaginary};
      write(bins, upper, a + b);
      write(bins, lower, a - b);
    });
  }
}

float interpolate(const float* samples, const float* taps, int count, float share) {
  Floats before(0.0f), after(0.0f);
  for (int i = 0; i < count; i += kLanes) {
    before = xsimd::fma(load(samples + i), load(taps + i), before);
    after = xsimd::fma(load(samples + i), load(taps + count + i), after);
  }
  return xsimd::reduce_add(xsimd::fma(after - before, Floats(share), before));
}

}  // namespace

const Kernels kKernels = {addProducts, transformColumns, restoreColumns, interpolate};

}  // namespace earshot::convolution::EARSHOT_ISA
