#include "models/privacy/model_store.h"

#include "models/privacy/aim.h"

namespace churnlab {
namespace {

void SavePieces(const std::vector<BinPiece>& pieces, ModelWriter out) {
  const auto put = [&](const std::string& key, auto member) {
    std::vector<double> values(pieces.size());
    std::ranges::transform(pieces, values.begin(), member);
    out.PutArray(key, values);
  };
  put("lows", &BinPiece::low);
  put("highs", &BinPiece::high);
  put("weights", &BinPiece::weight);
  put("bins", &BinPiece::bin);
}

std::vector<BinPiece> LoadPieces(const ModelReader& in, const ColumnSpec& spec) {
  const auto lows = in.GetArray<double>("lows");
  const auto highs = in.GetArray<double>("highs");
  const auto weights = in.GetWeights<double>("weights");
  const auto bins = in.GetArray<double>("bins");
  const size_t count = lows.size();
  in.Require(count > 0 && count < UINT16_MAX && highs.size() == count && weights.size() == count &&
                 bins.size() == count,
             "lows");
  std::vector<BinPiece> pieces;
  for (size_t i = 0; i < count; ++i) {
    const bool blank = std::isnan(lows[i]) && std::isnan(highs[i]);
    const bool fits = spec.type == ColumnType::kCategory
                          ? lows[i] == highs[i] && lows[i] == std::floor(lows[i]) && lows[i] >= 0 &&
                                lows[i] < static_cast<double>(spec.levels.size())
                          : lows[i] <= highs[i] && std::isfinite(highs[i] - lows[i]);
    in.Require((blank || fits) && weights[i] > 0, "lows");
    in.Require(i == 0 ? bins[i] == 0 : bins[i] == bins[i - 1] || bins[i] == bins[i - 1] + 1,
               "bins");
    pieces.push_back({lows[i], highs[i], weights[i], static_cast<uint16_t>(bins[i])});
  }
  return pieces;
}

void LoadFactors(const ModelReader& in, MarkovField& field) {
  constexpr size_t kLargestScope = 3;
  const size_t variables = field.sizes.size();
  for (const ModelReader& factor : in.List("factors")) {
    const auto listed = factor.Get<std::vector<int>>("scope");
    const Scope scope(listed.begin(), listed.end());
    in.Require(!scope.empty() && scope.size() <= kLargestScope && scope.back() < variables &&
                   std::ranges::adjacent_find(scope, std::greater_equal()) == scope.end() &&
                   (field.scopes.size() >= variables || scope == Scope{field.scopes.size()}),
               "scope");
    const auto weights = factor.GetArray<double>("weights");
    in.Require(weights.size() == CellsIn(scope, field.sizes) &&
                   std::ranges::all_of(weights, [](double w) { return w > 0 && w <= 1; }),
               "weights");
    field.scopes.push_back(scope);
    field.weights.push_back(weights);
  }
  constexpr size_t kMostFactors = 1000;
  in.Require(field.scopes.size() >= variables && field.scopes.size() <= kMostFactors &&
                 JunctionTree::CellsFor(field.sizes, field.scopes) <= kMostTreeCells,
             "factors");
}

void SaveGuarantee(const PrivacyGuarantee& guarantee, ModelWriter out) {
  out.Put("epsilon", guarantee.epsilon);
  out.Put("delta", guarantee.delta);
  out.Put("rho", guarantee.rho);
  out.Put("customer_column", guarantee.customer_column);
  out.Put("rows_per_customer", uint64_t{guarantee.rows_per_customer});
  out.Put("noisy_rows", uint64_t{guarantee.noisy_rows});
  for (const PrivacyGuarantee::Use& use : guarantee.budget) {
    ModelWriter item = out.Append("budget");
    item.Put("purpose", use.purpose);
    item.Put("share", use.share);
  }
}

PrivacyGuarantee LoadGuarantee(const ModelReader& in) {
  PrivacyGuarantee guarantee{.epsilon = in.GetWeight("epsilon"),
                             .delta = in.GetWithin("delta", 0, 1),
                             .rho = in.GetWeight("rho"),
                             .customer_column = in.Get<std::string>("customer_column"),
                             .rows_per_customer = in.Get<uint64_t>("rows_per_customer"),
                             .noisy_rows = in.Get<uint64_t>("noisy_rows")};
  for (const ModelReader& item : in.List("budget"))
    guarantee.budget.push_back({item.Get<std::string>("purpose"), item.GetWithin("share", 0, 1)});
  return guarantee;
}

}  // namespace

void SavePrivateModel(const PrivateModel& model, ModelWriter out) {
  for (const BinnedColumn& column : model.columns) SavePieces(column.pieces, out.Append("columns"));
  for (size_t i = 0; i < model.field.scopes.size(); ++i) {
    const Scope& scope = model.field.scopes[i];
    ModelWriter factor = out.Append("factors");
    factor.Put("scope", std::vector<int>(scope.begin(), scope.end()));
    factor.PutArray("weights", model.field.weights[i]);
  }
  out.Put("rounds", uint64_t{model.rounds});
  SaveGuarantee(model.guarantee, out.Child("guarantee"));
}

PrivateModel LoadPrivateModel(const ModelReader& in, const std::vector<ColumnSpec>& specs) {
  const std::vector<ModelReader> saved = in.List("columns");
  in.Require(saved.size() == specs.size() && !saved.empty() && saved.size() <= kMostFieldVariables,
             "columns");
  PrivateModel model{.rounds = in.Get<uint64_t>("rounds"),
                     .guarantee = LoadGuarantee(in.Child("guarantee"))};
  for (size_t i = 0; i < specs.size(); ++i) {
    model.columns.push_back({specs[i], LoadPieces(saved[i], specs[i])});
    model.field.sizes.push_back(size_t{1} + model.columns.back().pieces.back().bin);
  }
  LoadFactors(in, model.field);
  return model;
}

}  // namespace churnlab
