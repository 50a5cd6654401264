#include "report/study_findings.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/remedy.h"
#include "base/text.h"
#include "math/metrics/metrics.h"
#include "models/learn/learner.h"

namespace churnlab {
namespace {

// The synthetic trial with the largest gain among those that `counts`. `auto` only repeats others.
template <typename Counts>
const StudyResult* BestSynthetic(const StudySummary& study, const Counts& counts) {
  const StudyResult* best = nullptr;
  for (const StudyResult& result : study.results) {
    if (!result.trial.generator.empty() && result.trial.strategy != "auto" && counts(result) &&
        (best == nullptr || result.auc_gain.value > best->auc_gain.value))
      best = &result;
  }
  return best;
}

std::string TrainCommand(const Trial& trial) {
  // `train` cannot save a classifier from outside.
  if (std::ranges::count(ClassifierNames(), trial.classifier) == 0) {
    return fmt::format("your own {}, on {}{}", trial.classifier, NameStrategy(trial),
                       trial.generator.empty() ? " rows" : " from " + trial.generator);
  }
  std::string command = fmt::format("train {} {}", Spell("classifier", trial.classifier),
                                    Spell("strategy", trial.strategy));
  if (!trial.generator.empty()) command += ' ' + Spell("generator", trial.generator);
  if (trial.scale > 0) command += ' ' + Spell("scale", std::to_string(trial.scale));
  return command;
}

}  // namespace

std::string NameStrategy(const Trial& trial) {
  return trial.scale == 0 ? trial.strategy : fmt::format("{} at {}×", trial.strategy, trial.scale);
}

std::string NameRows(const Trial& trial) {
  return NameStrategy(trial) + (trial.generator.empty() ? "" : " from " + trial.generator);
}

std::string DescribeGain(const Estimate& gain) {
  return fmt::format("{:+.4f} ({:+.4f} to {:+.4f})", gain.value, gain.low, gain.high);
}

std::vector<std::string> Distinct(const StudySummary& study, std::string Trial::*field) {
  std::vector<std::string> names;
  for (const StudyResult& result : study.results) {
    const std::string& name = result.trial.*field;
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

std::vector<StudyResult> ResultsOf(const StudySummary& study, const std::string& classifier) {
  std::vector<StudyResult> results = study.results;
  std::erase_if(results,
                [&](const StudyResult& result) { return result.trial.classifier != classifier; });
  return results;
}

std::string Verdict(const StudySummary& study) {
  const StudyResult& best = study.results.at(study.recommended);
  const Trial& trial = best.trial;
  if (trial.strategy != "real") {
    return fmt::format("{}: with {}, the AUC of {} changes by {} to {:.3f}.",
                       trial.generator.empty() ? "Class weights do best" : "Synthetic rows help",
                       NameRows(trial), trial.classifier, DescribeGain(best.auc_gain),
                       best.auc.value);
  }
  if (!ShowsSkill(best.auc)) {
    return "No clear gain from synthetic rows, and no clear skill on the real ones at telling who "
           "will leave.";
  }
  const StudyResult* nearest = BestSynthetic(
      study, [&](const StudyResult& other) { return other.trial.classifier == trial.classifier; });
  const std::string real =
      fmt::format("{} has an AUC of {:.3f} on the real rows", trial.classifier, best.auc.value);
  if (nearest == nullptr) return fmt::format("No synthetic rows were compared; {}.", real);
  return fmt::format(
      "No clear gain from synthetic rows: {}, and at best, with {}, that changes by {}.", real,
      NameRows(nearest->trial), DescribeGain(nearest->auc_gain));
}

Finding BriefVerdict(const StudySummary& study) {
  const StudyResult& best = study.results.at(study.recommended);
  if (best.trial.generator.empty())
    return {"Synthetic rows", "Training on synthetic rows brought no clear gain."};
  return {"Synthetic rows", fmt::format("Synthetic rows raised the AUC by {:.3f}: try {}.",
                                        best.auc_gain.value, TrainCommand(best.trial))};
}

std::string DescribeStudy(const StudySummary& study) {
  const auto others = std::ranges::count_if(
      study.results, [](const auto& one) { return one.trial.strategy != "real"; });
  return fmt::format(
      "Measured on {} held out in {}, of which {} left. The 95% intervals allow for the {} made.",
      Counted(study.tested_rows, "real row"), Counted(study.splits, "split"),
      Grouped(study.tested_positives), Counted(others, "comparison"));
}

std::string DescribeComparison(const ModelComparison& comparison) {
  return fmt::format(
      "Trees trained on {} rows share {} of their top {} with trees trained on real rows.",
      comparison.generator, comparison.shared, Counted(comparison.top, "column"));
}

std::vector<Finding> Findings(const StudySummary& study) {
  const Trial& best = study.results.at(study.recommended).trial;
  std::vector<Finding> findings = {
      {"Verdict", Verdict(study)},
      {"What to run", fmt::format("Recommended: {}", TrainCommand(best))}};
  if (const StudyResult* weaker = BestSynthetic(study, [&](const StudyResult& other) {
        return other.clear_gain && ShowsSkill(other.auc) &&
               other.trial.classifier != best.classifier;
      })) {
    findings.push_back(
        {"Weaker models", fmt::format("Synthetic rows do lift a weaker model: with {}, the AUC of "
                                      "{} changes by {} to {:.3f}.",
                                      NameRows(weaker->trial), weaker->trial.classifier,
                                      DescribeGain(weaker->auc_gain), weaker->auc.value)});
  }
  findings.push_back(
      {"Evidence", fmt::format("{} Clear gains: {}. Clear losses: {}.", DescribeStudy(study),
                               std::ranges::count_if(study.results, &StudyResult::clear_gain),
                               std::ranges::count_if(study.results, &StudyResult::clear_loss))});
  std::string learnt;
  for (const ModelComparison& comparison : study.shap)
    learnt += (learnt.empty() ? "" : " ") + DescribeComparison(comparison);
  if (!learnt.empty()) findings.push_back({"What is learnt", learnt});
  return findings;
}

}  // namespace churnlab
