#pragma once

#include <vector>

#include "math/diffusion/network.h"
#include "math/nn/matmul.h"

namespace churnlab::diffusion::cpu {

// In tabddpm no activation lies between the embeddings and the first hidden layer. Multiplying
// their weights together once a step gives the same function for a fifth less work on each row.
class Folding {
 public:
  // Whether folding applies and saves work. It does not for rows much wider than the embedding.
  static bool Pays(const Network& network);

  Folding(const Network& network, int threads);

  [[nodiscard]] const Network& folded() const { return folded_; }
  void Fold(float* weights, float* folded_weights);
  // Turns the gradient by the folded weights into that by `weights`, which Fold was last given.
  void Unfold(float* weights, float* by_folded, float* by_weights);

 private:
  // One of the three embeddings, and its product with the hidden layer's weights.
  struct Part {
    Layer plain;
    Layer folded;
    nn::Matmul fold;
    nn::Matmul to_embedding;
    nn::Matmul onto_hidden;
  };

  [[nodiscard]] Part MakePart(const Layer& plain, const Layer& folded) const;
  float* Embedding(const Part& part, float* weights);

  int threads_;
  const Network& plain_;
  const Layer& hidden_;
  Network folded_;
  Part row_;
  Part time_;
  Part label_;
  // Embedding width x labels. Each label's embedding, with the other two's biases added; its slope
  // by the label layer's sum; and the gradient by it.
  std::vector<float> label_values_;
  std::vector<float> label_slopes_;
  std::vector<float> label_gradient_;
};

}  // namespace churnlab::diffusion::cpu
