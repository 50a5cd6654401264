#include "report/study_page.h"

#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "report/audit_page.h"
#include "report/charts.h"
#include "report/html.h"
#include "report/page.h"
#include "report/study_findings.h"

namespace churnlab {
namespace {

constexpr const char* kHowToReadGains =
    "A dot is the change in AUC from training on the real rows alone, and its line the 95% "
    "interval. A hollow dot is no clear change; a solid one is a clear gain to the right of the "
    "dashes, and a clear loss to the left. An arrow is a loss beyond the edge.";

struct StrategyWords {
  std::string_view in_paper;
  std::string_view rows;
};

const std::map<std::string, StrategyWords> kStrategyWords = {
    {"real", {"REAL", "The real rows"}},
    {"weighted", {"", "The real rows, with churners and stayers weighted equally"}},
    {"fake", {"Fake±", "Synthetic rows only"}},
    {"fake-positive", {"Fake+", "Real stayers, and synthetic churners in place of the real ones"}},
    {"fake-positive-balanced", {"Fake+_1:1", "The same, with only as many stayers as churners"}},
    {"merged-balanced", {"Merged+_1:1", "The real rows, and synthetic churners up to one in two"}},
    {"real-plus-hard",
     {"REAL+", "The real rows, and the synthetic ones that a real-trained model gets wrong"}},
    {"blend", {"", "A mix of the models from real and from fake"}},
    {"auto", {"", "real, unless another clearly wins within the training rows"}},
};

// With many classifiers, the recommended one and the mean of the weak ones stand for the rest.
bool Leads(const StudySummary& study, const std::string& classifier) {
  return Distinct(study, &Trial::classifier).size() <= 2 || classifier == "weak-mean" ||
         classifier == study.results[study.recommended].trial.classifier;
}

std::string GainsSection(const StudySummary& study) {
  std::string plots;
  std::string others;
  for (const std::string& classifier : Distinct(study, &Trial::classifier)) {
    const std::vector<StudyResult> results = ResultsOf(study, classifier);
    if (results.size() < 2) continue;
    (Leads(study, classifier) ? plots : others) +=
        Figure(ForestPlot(results),
               fmt::format("{}: AUC {:.3f} on the real rows", classifier, results[0].auc.value));
  }
  if (plots.empty()) return "";
  return Section(
      "Which training sets beat the real rows?", kHowToReadGains,
      Pair(plots) + (others.empty() ? "" : Folded("The other classifiers", Pair(others))));
}

std::string ScalesSection(const StudySummary& study) {
  std::string figures;
  for (const std::string& classifier : Distinct(study, &Trial::classifier)) {
    const std::string chart = ScaleChart(ResultsOf(study, classifier));
    if (!chart.empty()) figures += Figure(chart, classifier);
  }
  if (figures.empty()) return "";
  return Section(
      "Do more synthetic rows help?",
      "The AUC of a model trained on synthetic rows alone, by how many there are for each "
      "real row. The dashes mark training on the real rows.",
      Pair(figures));
}

std::vector<std::string> ResultRow(const StudyResult& result) {
  std::vector<std::string> row = {
      result.trial.generator, NameStrategy(result.trial) + (result.fake_best ? " (Fake_Best)" : ""),
      fmt::format("{:.4f}", result.auc.value)};
  for (const Estimate& estimate : {result.raw_accuracy, result.raw_log_loss, result.raw_f1,
                                   result.accuracy, result.log_loss, result.f1})
    row.push_back(fmt::format("{:.3f}", estimate.value));
  return row;
}

std::string TablesSection(const StudySummary& study) {
  std::string tables;
  for (const std::string& classifier : Distinct(study, &Trial::classifier)) {
    TextRows rows = {{"Generator", "Strategy", "AUC", "Raw accuracy", "Raw log loss", "Raw F1",
                      "Accuracy", "Log loss", "F1"}};
    for (const StudyResult& result : ResultsOf(study, classifier))
      rows.push_back(ResultRow(result));
    tables += Folded(classifier, Wide(HtmlTable(rows, "llrrrrrrr")), Leads(study, classifier));
  }
  return Section(
      "What did each one score?",
      "Raw figures take the model's probabilities as they come, cut at 0.5, as the paper does. The "
      "others follow calibration on real rows, which undoes what balancing does to the threshold. "
      "Fake_Best is the paper's pick of four strategies by these very test rows, so it flatters, "
      "and nothing is recommended from it.",
      tables);
}

std::string ComparisonPart(const ModelComparison& comparison) {
  constexpr size_t kMostColumns = 15;
  Distribution pairs;
  for (const auto& [column, real, synthetic] : comparison.importance) {
    if (pairs.bins.size() < kMostColumns) pairs.bins.push_back({column, real, synthetic});
  }
  const std::string importance = PairsChart(
      pairs, [](double value) { return fmt::format("{:.2f}", value); }, "Mean absolute SHAP values",
      /*narrow=*/false);
  return Section(
      fmt::format("Do trees learn the same from {} rows?", comparison.generator),
      DescribeComparison(comparison),
      Pair(Figure(importance, "Mean |SHAP| by column") + "<div>" +
           Figure(WaterfallChart(comparison.real), "A real churner, by the real-trained model") +
           Figure(WaterfallChart(comparison.synthetic),
                  "The nearest synthetic churner, by the other") +
           "</div>"));
}

std::string ComparisonsChapter(const StudySummary& study) {
  std::string parts;
  for (const ModelComparison& comparison : study.shap) parts += ComparisonPart(comparison);
  if (parts.empty()) return "";
  return Paragraph(
             "SHAP values share out a customer's log-odds of leaving among the columns. Solid "
             "bars are for xgboost trained on real rows, and outlined ones for the same "
             "trained on as many synthetic rows. In a waterfall, a step to the right raises the "
             "risk.",
             "how") +
         parts;
}

std::string StrategiesTable(const StudySummary& study) {
  TextRows rows = {{"Strategy", "In the paper", "Trains on"}};
  for (const std::string& strategy : Distinct(study, &Trial::strategy)) {
    const StrategyWords words =
        kStrategyWords.contains(strategy) ? kStrategyWords.at(strategy) : StrategyWords{};
    rows.push_back({strategy, std::string(words.in_paper), std::string(words.rows)});
  }
  return HtmlTable(rows, "lll");
}

std::vector<Page::Card> Cards(const StudySummary& study) {
  const StudyResult& best = study.results.at(study.recommended);
  const auto gains = std::ranges::count_if(study.results, &StudyResult::clear_gain);
  const auto losses = std::ranges::count_if(study.results, &StudyResult::clear_loss);
  return {
      {best.trial.strategy, "is the training set to use, with " + best.trial.classifier},
      {fmt::format("{:.3f}", best.auc.value), "is its AUC on real, held-out customers"},
      {Grouped(gains), fmt::format("clear {} over the real rows", gains == 1 ? "gain" : "gains")},
      {Grouped(losses), losses == 1 ? "clear loss" : "clear losses"}};
}

}  // namespace

std::string ToHtml(const StudySummary& study, const RunRecord& run) {
  const std::string method = fmt::format(
      "The study follows Yang et al. (2024). Each split tests on a fifth of the customers. Of the "
      "rest, four fifths train the generators and the models, and a fifth stops, weights and "
      "calibrates them. {} Intervals come from resampling the tested customers, and leave out the "
      "luck of training again.",
      study.paper ? "Every strategy starts from the same four fifths."
                  : "A model that uses real rows is then fitted again on both parts.");
  return Render({.kind = "Synthetic data study",
                 .table = study.table.name,
                 .subject = DescribeTable(study.table),
                 .cards = Cards(study),
                 .findings = Findings(study),
                 .warnings = study.table.warnings,
                 .chapters = {{"Gains", "Do synthetic rows make a better model?",
                               GainsSection(study) + ScalesSection(study) + TablesSection(study)},
                              {"What is learnt", "Does a model learn the same from them?",
                               ComparisonsChapter(study)},
                              {"Audits", "Would each generator's rows pass an audit?",
                               AuditsChapter(study.audits)}},
                 .methods_body = Paragraph(method) + StrategiesTable(study)},
                run);
}

std::string BriefStudyChapter(const StudySummary& study) {
  if (study.results.empty()) return "";
  return Paragraph(fmt::format("{} {} The study command tries more.", Verdict(study),
                               DescribeStudy(study))) +
         Pair(Section("Which training sets beat the real rows?", kHowToReadGains,
                      Figure(ForestPlot(study.results))) +
              Section("What is in each?", "", StrategiesTable(study)));
}

}  // namespace churnlab
