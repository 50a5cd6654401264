// Gaussian and multinomial diffusion, by our recipe and by the paper's.

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/parallel.h"
#include "models/synth/diffusion_model.h"
#include "models/synth/generators.h"
#include "models/synth/steering.h"

namespace churnlab {
namespace {

using DrawnRows = std::vector<DiffusionModel::Drawn>;

// `rows` start a block. Those that are not kept give way, in order, to the block's spare rows.
// Where a barely trained network has too few sound ones, mended rows stay.
DrawnRows DrawBlock(RowRange rows, const std::function<DrawnRows(RowRange)>& draw) {
  constexpr size_t kSpareRows = 128;
  constexpr uint64_t kMostRounds = 64;
  // Spares are numbered far beyond any table.
  constexpr int kRoundShift = 48;
  DrawnRows block = draw(rows);
  const auto refused = [](const DiffusionModel::Drawn& row) { return !row.kept; };
  auto gap = std::ranges::find_if(block, refused);
  for (uint64_t round = 1; round <= kMostRounds && gap != block.end(); ++round) {
    DrawnRows spares = draw({rows.first + (round << kRoundShift), kSpareRows, rows.label});
    if (std::ranges::all_of(spares, refused)) break;
    for (DiffusionModel::Drawn& spare : spares) {
      if (!spare.kept || gap == block.end()) continue;
      *gap = std::move(spare);
      gap = std::find_if(gap, block.end(), refused);
    }
  }
  return block;
}

class DiffusionGenerator final : public Generator {
 public:
  explicit DiffusionGenerator(std::unique_ptr<DiffusionModel> model) : model_(std::move(model)) {}

 private:
  [[nodiscard]] Table Draw(RowRange rows, uint64_t seed, const SampleOptions& options,
                           const Context& context) const override {
    const RowCodec& codec = model_->codec();
    std::optional<Steering> steering;
    if (!rows.conditions.empty() && !model_->paper())
      steering.emplace(codec, model_->network(), model_->weights(), rows.conditions);
    // The paper's recipe redraws nothing, so its rows need no blocks.
    const uint64_t first_block = rows.first / kBlockRows;
    std::vector<DrawnRows> blocks(
        model_->paper() ? 1
                        : (rows.first + rows.count + kBlockRows - 1) / kBlockRows - first_block);
    const auto fill = [&](size_t i) {
      const DiffusionModel::Sampler sampler(*model_, options,
                                            blocks.size() == 1 ? context.threads() : 1, context);
      const auto draw = [&](RowRange some) {
        return sampler.Draw(steering ? steering->Wishes(some, seed) : codec.FreeWishes(some, seed),
                            some.first, seed);
      };
      const uint64_t first = model_->paper() ? rows.first : (first_block + i) * kBlockRows;
      blocks[i] = model_->paper()
                      ? draw(rows)
                      : DrawBlock({first, std::min(kBlockRows, rows.first + rows.count - first),
                                   rows.label},
                                  draw);
      if (i == 0)
        blocks[i].erase(blocks[i].begin(),
                        blocks[i].begin() + static_cast<ptrdiff_t>(rows.first - first));
      if (steering)
        std::erase_if(blocks[i],
                      [](const DiffusionModel::Drawn& drawn) { return !drawn.row.sound; });
    };
    ParallelFor(context, blocks.size(), fill);
    Table table;
    for (const ColumnSpec& spec : codec.specs()) {
      const size_t c = table.columns.size();
      Column& column = table.columns.emplace_back(Column{spec});
      for (const DrawnRows& block : blocks) {
        for (const DiffusionModel::Drawn& drawn : block) AppendValue(drawn.row.values[c], column);
      }
    }
    if (table.rows() == 0 && rows.count >= kBlockRows)
      Fail(
          "No row can meet [[where]] and keep the rules that `synth fit` found. Loosen a "
          "condition, or fit again with [[no-rule]].");
    return table;
  }

  [[nodiscard]] GeneratorSummary Describe() const override { return model_->summary(); }
  void SaveFields(ModelWriter out) const override { model_->Save(out); }

  std::unique_ptr<DiffusionModel> model_;
};

}  // namespace

std::unique_ptr<Generator> FitDiffusion(const GeneratorTask& task) {
  return std::make_unique<DiffusionGenerator>(
      DiffusionModel::Fit(diffusion::Recipe::kDiffusion, task));
}

std::unique_ptr<Generator> FitTabDdpm(const GeneratorTask& task) {
  return std::make_unique<DiffusionGenerator>(
      DiffusionModel::Fit(diffusion::Recipe::kTabDdpm, task));
}

std::unique_ptr<Generator> LoadDiffusion(const ModelReader& in, const Schema& schema) {
  return std::make_unique<DiffusionGenerator>(
      DiffusionModel::Load(diffusion::Recipe::kDiffusion, in, schema, 0));
}

std::unique_ptr<Generator> LoadTabDdpm(const ModelReader& in, const Schema& schema) {
  return std::make_unique<DiffusionGenerator>(
      DiffusionModel::Load(diffusion::Recipe::kTabDdpm, in, schema, 0));
}

}  // namespace churnlab
