#include "analysis/study/verdict.h"

#include <limits>
#include <map>

#include "base/parallel.h"
#include "base/text.h"
#include "math/metrics/metrics.h"

namespace churnlab {
namespace {

constexpr const char* kWeakMean = "weak-mean";

struct Measured {
  Trial trial;
  ScoreDraws calibrated;
  ScoreDraws raw;
};

Measured MeasureTrial(const Trial& trial, const std::vector<Candidate>& by_split,
                      const PairedBootstrap& bootstrap) {
  std::vector<std::vector<double>> logits;
  for (const Candidate& candidate : by_split) logits.push_back(candidate.tested_logits);
  const ScoreDraws raw = bootstrap.Score(logits);
  for (size_t split = 0; split < logits.size(); ++split) {
    const Calibration& line = by_split[split].calibration;
    for (double& logit : logits[split]) logit = line.slope * logit + line.intercept;
  }
  return {trial, bootstrap.Score(logits), raw};
}

void AddShare(const ScoreDraws& some, double share, ScoreDraws& total) {
  for (const auto measure :
       {&ScoreDraws::auc, &ScoreDraws::accuracy, &ScoreDraws::log_loss, &ScoreDraws::f1}) {
    (total.*measure).resize(some.auc.size());
    for (size_t d = 0; d < some.auc.size(); ++d) (total.*measure)[d] += share * (some.*measure)[d];
  }
}

void AddWeakMeans(std::vector<Measured>& all) {
  std::map<Trial, std::vector<size_t>> members;
  for (size_t i = 0, trials = all.size(); i < trials; ++i) {
    Trial trial = all[i].trial;
    if (std::ranges::count(kWeakClassifiers, trial.classifier) == 0) continue;
    trial.classifier = kWeakMean;
    members[trial].push_back(i);
    if (members[trial].size() < kWeakClassifiers.size()) continue;
    Measured mean{trial, {}, {}};
    for (const size_t member : members[trial]) {
      AddShare(all[member].calibrated, 1.0 / kWeakClassifiers.size(), mean.calibrated);
      AddShare(all[member].raw, 1.0 / kWeakClassifiers.size(), mean.raw);
    }
    all.push_back(std::move(mean));
  }
}

std::vector<StudyResult> Compare(const std::vector<Measured>& all, size_t rarer_class) {
  std::map<std::string, const Draws*> real;
  for (const Measured& one : all) {
    if (one.trial.strategy == "real") real[one.trial.classifier] = &one.raw.auc;
  }
  std::vector<Draws> aucs;
  std::vector<Draws> differences;
  for (const Measured& one : all) {
    aucs.push_back(one.raw.auc);
    differences.push_back(Difference(one.raw.auc, *real.at(one.trial.classifier)));
  }
  const std::vector<Estimate> auc = Together(aucs);
  const std::vector<Estimate> gains = Together(differences);
  std::vector<StudyResult> results;
  for (size_t i = 0; i < all.size(); ++i) {
    const auto& [trial, calibrated, raw] = all[i];
    const Estimate& gain = gains[i];
    results.push_back({trial,
                       {auc[i].value, std::max(auc[i].low, 0.0), std::min(auc[i].high, 1.0)},
                       Alone(calibrated.accuracy),
                       Alone(calibrated.log_loss),
                       Alone(calibrated.f1),
                       gain,
                       Alone(differences[i]),
                       Alone(raw.accuracy),
                       Alone(raw.log_loss),
                       Alone(raw.f1),
                       IsClearGain(gain, rarer_class),
                       IsClearGain({-gain.value, -gain.high, -gain.low}, rarer_class)});
  }
  return results;
}

// The paper's Fake_Best, with `fake` at the smallest scale tried.
void MarkFakeBest(std::vector<StudyResult>& results) {
  int least_scale = std::numeric_limits<int>::max();
  for (const StudyResult& result : results) {
    if (result.trial.scale > 0) least_scale = std::min(least_scale, result.trial.scale);
  }
  std::map<std::pair<std::string, std::string>, StudyResult*> bests;
  for (StudyResult& result : results) {
    const Trial& trial = result.trial;
    if (trial.scale > least_scale ||
        !IsOneOf(trial.strategy,
                 {"fake", "fake-positive", "fake-positive-balanced", "merged-balanced"}))
      continue;
    StudyResult*& best = bests[{trial.generator, trial.classifier}];
    if (best == nullptr || result.auc.value > best->auc.value) best = &result;
  }
  for (const auto& [key, best] : bests) best->fake_best = true;
}

// No gain counts unless the model has skill: on noise, `real` may be clearly worse than chance.
size_t Recommend(const std::vector<StudyResult>& results) {
  std::optional<size_t> best;
  for (size_t i = 0; i < results.size(); ++i) {
    const StudyResult& result = results[i];
    const bool gains =
        result.clear_gain && ShowsSkill(result.auc) && result.trial.strategy != "auto";
    if (result.trial.classifier == kWeakMean || (result.trial.strategy != "real" && !gains))
      continue;
    if (!best || result.auc.value > results[*best].auc.value) best = i;
  }
  return best.value_or(0);
}

}  // namespace

void JudgeTrials(const std::vector<Trial>& trials,
                 const std::vector<std::vector<Candidate>>& candidates,
                 const std::vector<TestedRows>& splits, const Context& context,
                 StudySummary& summary) {
  const PairedBootstrap bootstrap(splits, context);
  std::vector<Measured> all(trials.size());
  ParallelFor(context, trials.size(),
              [&](size_t i) { all[i] = MeasureTrial(trials[i], candidates[i], bootstrap); });
  AddWeakMeans(all);
  summary.splits = splits.size();
  for (const TestedRows& split : splits) {
    summary.tested_rows += split.labels.size();
    summary.tested_positives += std::ranges::count(split.labels, 1);
  }
  summary.results = Compare(
      all, std::min(summary.tested_positives, summary.tested_rows - summary.tested_positives));
  for (size_t i = 0; i < trials.size(); ++i) {
    if (trials[i].strategy != "auto") continue;
    for (const Candidate& candidate : candidates[i])
      summary.results[i].chose.push_back(candidate.strategy);
  }
  MarkFakeBest(summary.results);
  summary.recommended = Recommend(summary.results);
}

}  // namespace churnlab
