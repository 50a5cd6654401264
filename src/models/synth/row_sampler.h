#pragma once

#include <memory>

#include "models/synth/row_codec.h"

namespace churnlab {

// Draws rows from a trained engine, and decodes them. Not for use by two threads at once.
class RowSampler {
 public:
  // A table with nothing to learn has no engine.
  RowSampler(const RowCodec& codec, std::shared_ptr<diffusion::Engine> engine, int steps,
             uint64_t seed, const Context& context)
      : codec_(codec), engine_(std::move(engine)), steps_(steps), seed_(seed), context_(context) {}

  std::vector<RowCodec::Decoded> Draw(RowRange rows);

  // For the start of a block. Rows that break a relation give way, in order, to the block's
  // spares. Where a barely trained network has too few sound ones, mended rows stay.
  std::vector<RowCodec::Decoded> DrawSound(RowRange rows);

 private:
  const RowCodec& codec_;
  std::shared_ptr<diffusion::Engine> engine_;
  int steps_;
  uint64_t seed_;
  const Context& context_;
};

}  // namespace churnlab
