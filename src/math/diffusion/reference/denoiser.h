#pragma once

#include <vector>

#include "math/diffusion/network.h"
#include "math/diffusion/reference/categorical.h"

namespace churnlab::diffusion::reference {

// One row's pass through the network, kept for the way back.
class DenoiserPass {
 public:
  DenoiserPass(const Network& network, const Vector& weights, const Vector& row, double time,
               size_t label);

  [[nodiscard]] const Vector& output() const { return output_; }

  // Adds to `gradient`, which is laid out as the weights are.
  void Backward(Vector output_gradient, Vector& gradient) const;

 private:
  struct Trace {
    Vector input;
    // Before the activation.
    Vector sum;
  };

  Vector Forward(const Layer& layer, const Vector& input, Trace& trace,
                 const std::vector<Vector>& addends = {}) const;
  // Returns the gradient by input, and leaves that by sum in `by_output`.
  Vector Backward(const Layer& layer, const Trace& trace, Vector& by_output,
                  Vector& gradient) const;

  const Network& network_;
  const Vector& weights_;
  Trace time_in_;
  Trace time_out_;
  Trace label_;
  std::vector<Trace> trunk_;
  Vector output_;
};

}  // namespace churnlab::diffusion::reference
