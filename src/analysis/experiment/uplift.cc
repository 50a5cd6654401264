#include "analysis/experiment/uplift.h"

#include <atomic>
#include <numeric>

#include "base/fail.h"
#include "base/parallel.h"
#include "base/stage.h"
#include "math/metrics/normal.h"
#include "math/metrics/proportions.h"
#include "models/learn/final_model.h"
#include "models/learn/uplift_learner.h"

namespace churnlab {
namespace {

// One offer's fits: without each fold; on the first one, two and three folds; and on all.
class OfferFits {
 public:
  static constexpr size_t kWhole = 2 * Experiment::kFolds - 2;

  OfferFits(const Experiment& experiment, int arm, const FeatureMatrix& features)
      : experiment_(experiment),
        arm_(arm),
        features_(features),
        places_(experiment.Comparable(arm)) {
    std::erase_if(places_,
                  [&](size_t i) { return experiment.arms[i] != 0 && experiment.arms[i] != arm; });
    contrast_ = experiment.Compare(arm, experiment.Comparable(arm));
  }

  void Fit(size_t fit, const Context& context) {
    constexpr size_t kEnoughRows = 300'000;
    RowList some = places_;
    std::erase_if(some, [&](size_t i) {
      const size_t fold = experiment_.folds[i];
      return Scramble(i) % places_.size() >= kEnoughRows ||
             (fit < Experiment::kFolds ? fold == fit
                                       : fit < kWhole && fold > fit - Experiment::kFolds);
    });
    if (some.empty()) return;
    std::vector<double> scores;
    for (const size_t i : some) scores.push_back(experiment_.Score(arm_, i));
    const double rarer =
        static_cast<double>(std::ranges::min(contrast_.rows)) / static_cast<double>(places_.size());
    models_.at(fit) = LearnUplift(FeaturesAt(some), scores, rarer, context);
  }

  // Folds that train each other's models err together, and a test of them all raises too many
  // alarms. So each fold is tested by a model of the folds before it alone.
  [[nodiscard]] double PValue() const {
    double sum = 0;
    double variance = 0;
    for (size_t fold = 1; fold < Experiment::kFolds; ++fold) {
      RowList some = places_;
      std::erase_if(some, [&](size_t i) { return experiment_.folds[i] != fold; });
      const size_t fit = fold + 1 == Experiment::kFolds ? fold : Experiment::kFolds + fold - 1;
      const Line line = Regress(some, models_.at(fit).Unbounded(FeaturesAt(some)));
      if (line.error <= 1e-9) continue;
      // A model of more folds is the better judge.
      const double weight = std::sqrt(fold);
      sum += weight * line.products / line.error;
      variance += weight * weight;
    }
    return variance > 0 ? NormalTail(sum / std::sqrt(variance)) : 1;
  }

  // Shifts every model to the common effect, and stretches it as far as the held-out rows bear out.
  void Calibrate() {
    const Line line = Regress(places_, Take(OutOfFold(&OfferModel::Unbounded), places_));
    const double scale =
        line.squares > 1e-9 ? std::clamp(line.products / line.squares, 0.25, 1.5) : 1;
    for (OfferModel& model : models_) Rescale(model, scale, contrast_.effect);
  }

  // By place.
  [[nodiscard]] std::vector<double> OutOfFold(
      std::vector<double> (OfferModel::*predict)(const FeatureMatrix&) const) const {
    std::vector<double> uplifts(experiment_.size());
    for (size_t fold = 0; fold < Experiment::kFolds; ++fold) {
      RowList some = AllRows(experiment_.size());
      std::erase_if(some, [&](size_t i) { return experiment_.folds[i] != fold; });
      const std::vector<double> predicted = (models_.at(fold).*predict)(FeaturesAt(some));
      for (size_t k = 0; k < some.size(); ++k) uplifts[some[k]] = predicted[k];
    }
    return uplifts;
  }

  [[nodiscard]] const OfferModel& whole() const { return models_[kWhole]; }
  [[nodiscard]] const Contrast& contrast() const { return contrast_; }

 private:
  // Of the scores on some predictions, both less their means.
  struct Line {
    double products = 0;
    double squares = 0;
    double error = 0;
  };

  [[nodiscard]] Line Regress(const RowList& some, const std::vector<double>& predicted) const {
    double mean_predicted = 0;
    double mean_score = 0;
    for (size_t k = 0; k < some.size(); ++k) {
      mean_predicted += predicted[k] / static_cast<double>(some.size());
      mean_score += experiment_.Score(arm_, some[k]) / static_cast<double>(some.size());
    }
    Line line;
    std::vector<double> terms;
    for (size_t k = 0; k < some.size(); ++k) {
      const double away = predicted[k] - mean_predicted;
      line.products += terms.emplace_back(away * (experiment_.Score(arm_, some[k]) - mean_score));
      line.squares += away * away;
    }
    line.error = experiment_.ErrorOfSum(some, terms);
    return line;
  }

  [[nodiscard]] FeatureMatrix FeaturesAt(const RowList& some) const {
    FeatureMatrix taken{features_.levels, {}};
    for (const size_t i : some)
      taken.values.insert(taken.values.end(), features_.Row(i),
                          features_.Row(i) + features_.width());
    return taken;
  }

  const Experiment& experiment_;
  int arm_;
  const FeatureMatrix& features_;
  RowList places_;
  Contrast contrast_;
  std::array<OfferModel, kWhole + 1> models_{};
};

// The list was chosen by an earlier model, so a few on it have low risks by this one.
void LimitToTestedRisks(std::vector<double> risks, OfferModel& model) {
  std::ranges::sort(risks);
  model.least_risk = risks[risks.size() / 10];
  model.mean_risk =
      std::accumulate(risks.begin(), risks.end(), 0.0) / static_cast<double>(risks.size());
}

}  // namespace

void RequireEvenOutcomes(const std::string& table,
                         const std::vector<std::vector<double>>& known_and_missing) {
  ChiSquare test;
  test.Add(known_and_missing);
  if (test.PValue() >= kUnevenlyMissing) return;
  Fail(
      "In {}, outcomes are missing more often in one group than in another, so what was learnt "
      "would be wrong. Add the "
      "customers or the outcomes that it lacks; `campaign measure` counts them by group.",
      table);
}

UpliftTraining TrainUplift(const Dataset& dataset, const Treatment& treatment,
                           const Experiment& experiment, const std::vector<double>& risks,
                           Context& context) {
  constexpr double kLevel = 0.05;
  constexpr size_t kFitsEach = OfferFits::kWhole + 1;
  const Stage stage(context, "uplift", "Learning the uplift");
  std::vector<std::vector<double>> known_and_missing(treatment.names.size(), {0, 0});
  for (size_t row = 0; row < treatment.arms.size(); ++row) {
    if (treatment.arms[row] >= Treatment::kUntreated && !dataset.as_of.is_panel)
      ++known_and_missing[treatment.arms[row]][treatment.labels[row] == kUnknownLabel ? 1 : 0];
  }
  RequireEvenOutcomes(dataset.table.name, known_and_missing);
  UpliftModel model{FeatureEncoder(dataset.table, experiment.rows),
                    {},
                    dataset.NameOf(treatment.column),
                    treatment.names[0]};
  const std::vector<double> own_risks = Take(risks, experiment.rows);
  const FeatureMatrix features =
      WithRisks(model.encoder.Encode(dataset.table, experiment.rows), own_risks);
  std::vector<OfferFits> fits;
  for (int arm = 1; arm < experiment.arm_count(); ++arm)
    fits.emplace_back(experiment, arm, features);
  std::atomic<int> done = 0;
  ParallelFor(context, fits.size() * kFitsEach, [&](size_t task) {
    fits[task / kFitsEach].Fit(task % kFitsEach, context);
    stage.Advance(++done / static_cast<double>(fits.size() * kFitsEach));
  });

  UpliftSummary summary{experiment.checks,
                        static_cast<size_t>(std::ranges::count(experiment.arms, 0))};
  // As learnt, and with the common effect wherever that is used.
  Uplifts learnt;
  Uplifts used;
  for (int32_t offer = 0; offer < std::ssize(fits); ++offer) {
    OfferFits& fit = fits[offer];
    const std::string& name = treatment.names[offer + 1];
    const double p_value = std::min(1.0, fit.PValue() * static_cast<double>(fits.size()));
    const Contrast& all = fit.contrast();
    const bool differs =
        p_value < kLevel && (!fit.whole().forest.roots.empty() || fit.whole().per_risk != 0);
    summary.offers.push_back(
        {name, all.rows[1], WithError(all.effect, all.error), differs, p_value});
    fit.Calibrate();
    model.offers.push_back(differs ? fit.whole() : OfferModel{.forest = {all.effect, {}, {}}});
    model.offers.back().name = name;
    if (std::ranges::count(treatment.arms, Treatment::kOutside) > 0)
      LimitToTestedRisks(own_risks, model.offers.back());
    const std::vector<double> uplifts = fit.OutOfFold(&OfferModel::Bounded);
    learnt.Consider(offer, uplifts);
    used.Consider(offer, differs ? uplifts : std::vector(uplifts.size(), all.effect));
  }
  MeasureUplift(experiment, learnt, own_risks, summary);

  Uplifts by_row = model.Predict(dataset.table, risks, context);
  std::vector<double> merits;
  for (size_t i = 0; i < experiment.size(); ++i) {
    by_row.values[experiment.rows[i]] = used.values[i];
    by_row.offers[experiment.rows[i]] = used.offers[i];
  }
  for (size_t row = 0; row < risks.size(); ++row)
    merits.push_back(Merit(by_row.values[row], risks[row]));
  model.contact_cutoff = TopTenthCutoff(std::move(merits));
  return {std::make_shared<const UpliftModel>(std::move(model)), std::move(summary),
          std::move(by_row)};
}

}  // namespace churnlab
