#include "models/learn/candidate.h"

#include "math/metrics/logistic.h"
#include "math/metrics/paired.h"
#include "models/predict/blend.h"

namespace churnlab {
namespace {

// Only held-out rows can give the slope. They are too few to give the mean risk within a point or
// two, so the rows that were trained on share in that.
void Calibrate(const TrainingFold& fold, double shift, Candidate& candidate) {
  std::vector<double> logits = candidate.inner_logits;
  Labels labels = fold.InnerLabels();
  const Calibration line = FitCalibration(logits, labels, shift);
  logits.insert(logits.end(), candidate.trained_logits.begin(), candidate.trained_logits.end());
  for (const size_t row : fold.inner.train) labels.push_back(fold.dataset.outcome.labels[row]);
  candidate.calibration = MatchRate(line, logits, labels);
}

}  // namespace

Candidate MakeCandidate(const TrainingFold& fold, FittedClassifier fitted, double shift,
                        std::string strategy, const RowList& tested, const Context& context) {
  const Table& table = fold.dataset.table;
  Candidate candidate{
      std::move(fitted.classifier), {}, std::move(fitted.held_out_logits), {}, std::move(strategy)};
  candidate.tested_logits = candidate.classifier->Logits(table, tested);
  candidate.trained_logits =
      LogitsInBlocks(*candidate.classifier, table, fold.inner.train, context);
  Calibrate(fold, shift, candidate);
  return candidate;
}

LearningTask RealRowsTask(const TrainingFold& fold, bool weighted, const NetworkOptions& network,
                          const Context& context, std::function<void(double)> progress) {
  const double shift =
      weighted ? BaseLogit(Take(fold.dataset.outcome.labels, fold.inner.train)) : 0;
  return {fold.dataset, fold.inner,      context,          std::move(progress),
          network,      fold.final_rows, std::exp(-shift), shift};
}

Candidate BlendCandidates(const TrainingFold& fold, const Candidate& real, const Candidate& fake) {
  // A model of synthetic rows is the weaker one, and a few inner rows flatter it.
  constexpr MixPrior kPrior{.centre = 0.3, .pull = 20};
  const Labels labels = fold.InnerLabels();
  const double weight = ChooseMixWeight(real.inner_logits, fake.inner_logits, labels, 0, kPrior);
  Candidate blend{nullptr,
                  {},
                  Mix(real.inner_logits, fake.inner_logits, weight),
                  Mix(real.tested_logits, fake.tested_logits, weight),
                  "blend",
                  Mix(real.trained_logits, fake.trained_logits, weight)};
  Calibrate(fold, 0, blend);
  if (real.classifier && fake.classifier)
    blend.classifier = std::make_shared<Blend>(real.classifier, fake.classifier, weight);
  return blend;
}

const Candidate& ChooseCandidate(const TrainingFold& fold,
                                 const std::vector<const Candidate*>& candidates,
                                 const Context& context) {
  const Labels labels = fold.InnerLabels();
  const PairedBootstrap bootstrap(
      {{labels, Take(fold.dataset.customers.groups, fold.inner.held_out)}}, context);
  const Draws first = bootstrap.Score({candidates.front()->inner_logits}).auc;
  std::vector<Draws> differences;
  for (const Candidate* candidate : candidates)
    differences.push_back(Difference(bootstrap.Score({candidate->inner_logits}).auc, first));
  const std::vector<Estimate> gains = Together(differences);
  const size_t churners = std::ranges::count(labels, 1);
  size_t best = 0;
  for (size_t i = 1; i < gains.size(); ++i) {
    if (IsClearGain(gains[i], std::min(churners, labels.size() - churners)) &&
        gains[i].value > gains[best].value)
      best = i;
  }
  return *candidates[best];
}

bool IsClearGain(const Estimate& gain, size_t rarer_class) {
  // A bootstrap of fewer is too sure of itself.
  constexpr size_t kLeastRows = 20;
  constexpr double kLeastGain = 0.001;
  return rarer_class >= kLeastRows && gain.low > 0 && gain.value >= kLeastGain;
}

}  // namespace churnlab
