#include "math/nn/matmul.h"

#include <omp.h>

#include <array>
#include <csignal>
#include <oneapi/dnnl/dnnl.hpp>

namespace churnlab::nn {
namespace {

using DataType = dnnl::memory::data_type;

// Keeps oneDNN to this many threads, on the calling thread, while it lives.
class ThreadLimit {
 public:
  explicit ThreadLimit(int threads) { omp_set_num_threads(threads); }
  ThreadLimit(const ThreadLimit&) = delete;
  ThreadLimit& operator=(const ThreadLimit&) = delete;
  ~ThreadLimit() { omp_set_num_threads(before_); }

 private:
  int before_ = omp_get_max_threads();
};

// Holds back the calling thread's signals while it lives. oneDNN's fp32 kernels point the stack at
// the heap, which a handler's frame would then overwrite: github.com/uxlfoundation/oneDNN/pull/4855
class SignalHold {
 public:
  SignalHold() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  SignalHold(const SignalHold&) = delete;
  SignalHold& operator=(const SignalHold&) = delete;
  ~SignalHold() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

const dnnl::engine& Cpu() {
  static const dnnl::engine kCpu(dnnl::engine::kind::cpu, 0);
  return kCpu;
}

dnnl::memory::desc Matrix(size_t rows, size_t columns, DataType type, bool transposed) {
  return {{static_cast<dnnl::memory::dim>(rows), static_cast<dnnl::memory::dim>(columns)},
          type,
          transposed ? dnnl::memory::format_tag::ba : dnnl::memory::format_tag::ab};
}

dnnl::matmul::primitive_desc Describe(MatmulShape shape, Precision precision, bool accumulate) {
  const DataType type = precision == Precision::kFloat32 ? DataType::f32 : DataType::bf16;
  const dnnl::memory::desc a = Matrix(shape.m, shape.k, type, shape.a_transposed);
  const dnnl::memory::desc b = Matrix(shape.k, shape.n, type, shape.b_transposed);
  const dnnl::memory::desc c = Matrix(shape.m, shape.n, DataType::f32, false);
  dnnl::primitive_attr attributes;
  // oneDNN caches primitives, so threads share them; a shared scratchpad would corrupt results.
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  if (accumulate) {
    dnnl::post_ops sum;
    sum.append_sum(1.0F);
    attributes.set_post_ops(sum);
  }
#if DNNL_VERSION_MAJOR >= 3
  return {Cpu(), a, b, c, attributes};
#else
  return {dnnl::matmul::desc(a, b, c), attributes, Cpu()};
#endif
}

}  // namespace

Precision FastestPrecision() {
  // Creating a bf16 product is no test: plain AVX-512 emulates it, more slowly than fp32.
  // An instruction set's value holds the bits of all those that it includes.
  const auto native = static_cast<unsigned>(dnnl::cpu_isa::avx512_core_bf16);
  const auto present = static_cast<unsigned>(dnnl::get_effective_cpu_isa());
  return (present & native) == native ? Precision::kBfloat16 : Precision::kFloat32;
}

struct Matmul::Plan {
  int threads;
  dnnl::matmul primitive;
  dnnl::stream stream;
  dnnl::memory a, b, c, scratch;
};

Matmul::Matmul(MatmulShape shape, Precision precision, bool accumulate, int threads) {
  const ThreadLimit limit(threads);
  const dnnl::matmul::primitive_desc description = Describe(shape, precision, accumulate);
  plan_ = std::make_unique<Plan>(Plan{threads,
                                      dnnl::matmul(description),
                                      dnnl::stream(Cpu()),
                                      {description.src_desc(), Cpu(), nullptr},
                                      {description.weights_desc(), Cpu(), nullptr},
                                      {description.dst_desc(), Cpu(), nullptr},
                                      {description.scratchpad_desc(), Cpu()}});
}

Matmul::Matmul(Matmul&&) noexcept = default;
Matmul::~Matmul() = default;

void Matmul::Run(OperandView a, OperandView b, float* c) {
  const ThreadLimit limit(plan_->threads);
  const SignalHold hold;
  plan_->a.set_data_handle(a.data);
  plan_->b.set_data_handle(b.data);
  plan_->c.set_data_handle(c);
  // The C call takes an array where the C++ one would build a map.
  const std::array<dnnl_exec_arg_t, 4> arguments = {{{DNNL_ARG_SRC, plan_->a.get()},
                                                     {DNNL_ARG_WEIGHTS, plan_->b.get()},
                                                     {DNNL_ARG_DST, plan_->c.get()},
                                                     {DNNL_ARG_SCRATCHPAD, plan_->scratch.get()}}};
  dnnl::error::wrap_c_api(dnnl_primitive_execute(plan_->primitive.get(), plan_->stream.get(),
                                                 arguments.size(), arguments.data()),
                          "oneDNN could not run a matrix product");
}

}  // namespace churnlab::nn
