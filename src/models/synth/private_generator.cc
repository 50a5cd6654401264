#include "models/synth/private_generator.h"

#include "base/fail.h"
#include "base/random/stream.h"
#include "base/text.h"
#include "data/table/cell_format.h"
#include "models/privacy/model_store.h"

namespace churnlab {
namespace {

// By bin, its pieces.
using PiecesByBin = std::vector<std::vector<BinPiece>>;

double WeightOfPieces(const std::vector<BinPiece>& pieces) {
  double weight = 0;
  for (const BinPiece& piece : pieces) weight += piece.weight;
  return weight;
}

// The part of a piece that meets the condition. Its weight is 0 if there is none.
BinPiece Clip(BinPiece piece, const ColumnSpec& spec, const RowCondition& condition) {
  if (spec.type == ColumnType::kCategory || std::isnan(piece.low) || std::isnan(condition.low)) {
    if (!condition.Admits(piece.low)) piece.weight = 0;
    return piece;
  }
  double low = ToTicks(spec, condition.low);
  double high = ToTicks(spec, condition.high);
  if (FromTicks(spec, low) < condition.low) ++low;
  if (FromTicks(spec, high) > condition.high) --high;
  low = std::max(low, piece.low);
  high = std::min(high, piece.high);
  return {low, high, piece.weight * std::max(0.0, high - low + 1) / (piece.high - piece.low + 1)};
}

double ValueFrom(const std::vector<BinPiece>& pieces, const ColumnSpec& spec,
                 const RandomWords& words) {
  double mark = ToUniform(words.a) * WeightOfPieces(pieces);
  auto piece = pieces.begin();
  for (; piece + 1 != pieces.end() && mark >= piece->weight; ++piece) mark -= piece->weight;
  if (spec.type == ColumnType::kCategory || std::isnan(piece->low)) return piece->low;
  const double along =
      std::ldexp(static_cast<double>(uint64_t{words.b} << 21 | words.c >> 11), -53);
  const double ticks = piece->low + std::floor(along * (piece->high - piece->low + 1));
  return RoundToWrittenForm(spec, FromTicks(spec, ticks));
}

// Its salt stays 0, since a digest of the rows would tell two neighbouring tables apart.
class PrivateGenerator final : public Generator {
 public:
  explicit PrivateGenerator(PrivateModel model)
      : Generator(kPrivateGenerator), model_(std::move(model)) {}

  // Counts are rounded within a block, so a copy as large as the table is rounded as a whole.
  [[nodiscard]] size_t block_rows() const override {
    return std::clamp<size_t>(model_.guarantee.noisy_rows, kBlockRows, 64 * kBlockRows);
  }

 private:
  // Conditions are evidence: each bin keeps only the share of its weight that meets them.
  [[nodiscard]] Table Draw(RowRange rows, uint64_t seed, const SampleOptions& /*options*/,
                           const Context& context) const override {
    std::vector<PiecesByBin> pieces;
    for (const BinnedColumn& column : model_.columns) {
      PiecesByBin& bins = pieces.emplace_back(column.pieces.back().bin + 1);
      for (const BinPiece& piece : column.pieces) bins[piece.bin].push_back(piece);
    }
    std::vector<std::vector<double>> weights = model_.field.weights;
    for (const RowCondition& condition : rows.conditions)
      Restrict(condition, pieces[condition.column], weights[condition.column]);
    JunctionTree tree(model_.field.sizes, model_.field.scopes);
    if (!tree.Calibrate(weights)) Fail("The model gives no chance to any such row.");

    Table table;
    for (const BinnedColumn& column : model_.columns) table.columns.push_back({column.spec});
    const RandomStream stream{seed, Purpose::kBinValues};
    const uint64_t end = rows.first + rows.count;
    for (uint64_t block = rows.first / block_rows(); block * block_rows() < end; ++block) {
      context.ThrowIfCancelled();
      const uint64_t start = block * block_rows();
      const uint64_t stop = std::min(end, start + block_rows());
      const StateColumns bins = tree.Draw(block_rows(), seed, block);
      for (uint32_t c = 0; c < pieces.size(); ++c) {
        Column& column = table.columns[c];
        for (uint64_t row = std::max(start, rows.first); row < stop; ++row)
          AppendValue(ValueFrom(pieces[c][bins[c][row - start]], column.spec, stream.Block(row, c)),
                      column);
      }
    }
    return table;
  }

  void Restrict(const RowCondition& condition, PiecesByBin& bins,
                std::vector<double>& weights) const {
    const ColumnSpec& spec = model_.columns[condition.column].spec;
    for (size_t bin = 0; bin < bins.size(); ++bin) {
      const double whole = WeightOfPieces(bins[bin]);
      for (BinPiece& piece : bins[bin]) piece = Clip(piece, spec, condition);
      std::erase_if(bins[bin], [](const BinPiece& piece) { return piece.weight == 0; });
      weights[bin] *= WeightOfPieces(bins[bin]) / whole;
    }
    if (std::ranges::max(weights) == 0)
      Fail("No row can meet [[where]]: the model has no such value of {}.", Quote(spec.name));
  }

  [[nodiscard]] GeneratorSummary Describe() const override {
    GeneratorSummary summary{.steps = model_.rounds, .privacy = model_.guarantee};
    for (const std::vector<double>& weights : model_.field.weights)
      summary.parameters += weights.size();
    return summary;
  }
  void SaveFields(ModelWriter out) const override { SavePrivateModel(model_, out); }

  PrivateModel model_;
};

}  // namespace

std::unique_ptr<Generator> MakePrivateGenerator(PrivateModel model) {
  return std::make_unique<PrivateGenerator>(std::move(model));
}

std::unique_ptr<Generator> LoadPrivateGenerator(const ModelReader& in, const Schema& schema) {
  return MakePrivateGenerator(LoadPrivateModel(in, GeneratedSpecs(schema)));
}

}  // namespace churnlab
