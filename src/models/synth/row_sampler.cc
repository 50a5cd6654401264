#include "models/synth/row_sampler.h"

#include <algorithm>

namespace churnlab {

std::vector<RowCodec::Decoded> RowSampler::Draw(RowRange rows) {
  const std::vector<int32_t> labels = codec_.DrawLabels(rows, seed_);
  diffusion::Samples samples;
  if (engine_) {
    samples =
        engine_->Sample({seed_, rows.first, labels, steps_, [&] { return context_.Cancelled(); }});
  }
  context_.ThrowIfCancelled();
  return codec_.Decode(samples, labels, rows, seed_);
}

std::vector<RowCodec::Decoded> RowSampler::DrawSound(RowRange rows) {
  constexpr size_t kSpareRows = 128;
  constexpr uint64_t kMostRounds = 64;
  // Spares are numbered far beyond any table.
  constexpr int kRoundShift = 48;
  std::vector<RowCodec::Decoded> block = Draw(rows);
  const auto unsound = [](const RowCodec::Decoded& row) { return !row.sound; };
  auto gap = std::find_if(block.begin(), block.end(), unsound);
  for (uint64_t round = 1; round <= kMostRounds && gap != block.end(); ++round) {
    std::vector<RowCodec::Decoded> spares =
        Draw({rows.first + (round << kRoundShift), kSpareRows, rows.label});
    if (std::all_of(spares.begin(), spares.end(), unsound)) break;
    for (RowCodec::Decoded& spare : spares) {
      if (!spare.sound || gap == block.end()) continue;
      *gap = std::move(spare);
      gap = std::find_if(gap, block.end(), unsound);
    }
  }
  return block;
}

}  // namespace churnlab
