#pragma once

#include <memory>

#include "math/nn/buffer.h"

namespace churnlab::nn {

// bf16 where the CPU multiplies it natively, else fp32.
Precision FastestPrecision();

// C (m x n, fp32) = A (m x k) B (k x n), on oneDNN. All are row-major unless marked transposed.
struct MatmulShape {
  size_t m;
  size_t k;
  size_t n;
  bool a_transposed = false;
  bool b_transposed = false;
};

// A product of one fixed shape, with its own scratch space: each thread needs its own.
class Matmul {
 public:
  // `accumulate` adds to C. oneDNN plans for `threads`; only the benchmark uses more than one.
  Matmul(MatmulShape shape, Precision precision, bool accumulate, int threads = 1);
  Matmul(Matmul&&) noexcept;
  ~Matmul();

  void Run(OperandView a, OperandView b, float* c);

 private:
  struct Plan;
  std::unique_ptr<Plan> plan_;
};

}  // namespace churnlab::nn
