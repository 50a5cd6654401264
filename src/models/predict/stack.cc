#include "models/predict/stack.h"

#include "math/metrics/mixing.h"

namespace churnlab {

std::vector<double> Stack::Logits(const Table& table, std::span<const size_t> rows) const {
  const FeatureMatrix features = encoder.Encode(table, rows);
  if (!splines) return forest.Logits(features);
  return Mix(forest.Logits(features), splines->Logits(features), spline_weight);
}

Explanations Stack::Explain(const Table& table, std::span<const size_t> rows) const {
  const FeatureMatrix features = encoder.Encode(table, rows);
  return WithSplines(features, TreeShap(forest, features));
}

Explanations Stack::ExplainRoughly(const Table& table, std::span<const size_t> rows) const {
  std::call_once(explained_, [&] { explainer_.emplace(forest); });
  const FeatureMatrix features = encoder.Encode(table, rows);
  return WithSplines(features, ExplainRows(explainer_.value(), features));
}

Explanations Stack::WithSplines(const FeatureMatrix& features, ShapValues of_trees) const {
  const ShapValues of_splines = splines ? splines->Explain(features) : ShapValues();
  Explanations total;
  size_t f = 0;
  for (std::string& name : encoder.Names()) {
    total[std::move(name)] = splines ? Mix(std::move(of_trees[f]), of_splines[f], spline_weight)
                                     : std::move(of_trees[f]);
    ++f;
  }
  return total;
}

void Stack::Save(ModelWriter out) const {
  encoder.Save(out.Child("encoder"));
  forest.Save(out.Child("forest"));
  if (!splines) return;
  splines->Save(out.Child("splines"));
  out.Put("spline_weight", spline_weight);
}

std::unique_ptr<Classifier> LoadStack(const ModelReader& in, const Schema& schema) {
  auto stack = std::make_unique<Stack>(FeatureEncoder(in.Child("encoder"), schema));
  const std::vector<int> levels = stack->encoder.Levels();
  stack->forest = Forest::Load(in.Child("forest"), levels);
  if (in.Has("splines")) {
    stack->splines.emplace(in.Child("splines"), levels);
    stack->spline_weight = in.GetWithin("spline_weight", 0, 1);
  }
  return stack;
}

}  // namespace churnlab
