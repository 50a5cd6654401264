#include "analysis/audit/fidelity.h"

#include "models/synth/row_codec.h"

namespace churnlab {

std::vector<RuleShares> CountRules(const Compared& compared,
                                   const std::vector<std::string>& declared, Context& context) {
  constexpr size_t kMostRows = 50'000;
  const std::vector<const Column*> columns = GeneratedColumns(compared.table);
  if (columns.empty()) return {};
  const RowList train = compared.train.AtMost(kMostRows).Rows();
  const CellGrid real =
      CellGrid::Of(columns, train, Take(compared.owners, train), kMostMaskedLevels);
  const RowList rows = compared.synthetic.AtMost(kMostRows).Rows();
  CellGrid synthetic{.specs = real.specs, .owners = Take(compared.owners, rows)};
  for (const Column* column : columns) synthetic.values.push_back(ValuesOf(*column, rows));

  diffusion::TrainingRows unused;
  const RowCodec codec(real, diffusion::Recipe::kDiffusion, {.rules = declared}, context, unused);
  const std::vector<double> real_shares = codec.SharesObeying(real);
  const std::vector<double> synthetic_shares = codec.SharesObeying(synthetic);
  std::vector<RuleShares> shares;
  for (size_t i = 0; i < real_shares.size(); ++i)
    shares.push_back({codec.described()[i], real_shares[i], synthetic_shares[i]});
  return shares;
}

}  // namespace churnlab
