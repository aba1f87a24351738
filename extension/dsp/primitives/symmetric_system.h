// Solves a small positive definite system of linear equations. Only the upper triangle of its matrix is filled.
#pragma once

#include <array>

namespace earshot::dsp {

template <int kCapacity>
struct SymmetricSystem {
  using Row = std::array<double, kCapacity>;
  int size = 0;
  std::array<Row, kCapacity> matrix{};
  Row right{};

  // By Gaussian elimination, in place. `ridge` is the regularisation: it keeps an ill-determined solution small.
  Row solve(double ridge) {
    for (int i = 0; i < size; ++i) matrix[i][i] *= 1 + ridge;
    for (int pivot = 0; pivot < size; ++pivot) {
      for (int i = pivot + 1; i < size; ++i) {
        const double factor = matrix[pivot][i] / matrix[pivot][pivot];
        for (int j = i; j < size; ++j) matrix[i][j] -= factor * matrix[pivot][j];
        right[i] -= factor * right[pivot];
      }
    }
    for (int i = size - 1; i >= 0; --i) {
      for (int j = i + 1; j < size; ++j) right[i] -= matrix[i][j] * right[j];
      right[i] /= matrix[i][i];
    }
    return right;
  }
};

}  // namespace earshot::dsp
