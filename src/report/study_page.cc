#include "report/study_page.h"

#include <fmt/core.h>

#include <map>

#include "base/text.h"
#include "report/audit_page.h"
#include "report/charts.h"
#include "report/findings.h"
#include "report/page.h"
#include "report/study_charts.h"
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

std::string Folded(const std::string& heading, const std::string& body, bool open) {
  return fmt::format("<details{}><summary>{}</summary>{}</details>\n", open ? " open" : "",
                     Html(heading), body);
}

// With many classifiers, the recommended one and the mean of the weak ones stand for the rest.
bool Leads(const StudySummary& study, const std::string& classifier) {
  return Distinct(study, &Trial::classifier).size() <= 2 || classifier == "weak-mean" ||
         classifier == study.results[study.recommended].trial.classifier;
}

std::string GainsSection(const StudySummary& study) {
  std::string plots;
  for (const std::string& classifier : Distinct(study, &Trial::classifier)) {
    const std::vector<StudyResult> results = ResultsOf(study, classifier);
    if (results.size() < 2) continue;
    plots += Folded(
        fmt::format("{}: AUC {:.3f} on the real rows", classifier, results[0].auc.value),
        "<figure class=\"plot\">" + ForestPlot(results) + "</figure>", Leads(study, classifier));
  }
  return plots.empty() ? ""
                       : Section("Which training sets beat the real rows?", kHowToReadGains, plots);
}

std::string ScalesSection(const StudySummary& study) {
  std::string figures;
  for (const std::string& classifier : Distinct(study, &Trial::classifier)) {
    const std::string chart = ScaleChart(ResultsOf(study, classifier));
    if (!chart.empty()) figures += Figure("", classifier, chart);
  }
  if (figures.empty()) return "";
  return Section(
      "Do more synthetic rows help?",
      "The AUC of a model trained on synthetic rows alone, by how many there are for each "
      "real row. The dashes mark training on the real rows.",
      "<div class=\"pair\">" + figures + "</div>");
}

std::string ResultRow(const StudyResult& result) {
  const Trial& trial = result.trial;
  std::string row =
      fmt::format("<tr><td>{}</td><td>{}{}</td>", Html(trial.generator), Html(NameStrategy(trial)),
                  result.fake_best ? " <b>Fake_Best</b>" : "");
  row += fmt::format("<td class=\"number\"><b>{:.4f}</b></td>", result.auc.value);
  for (const Estimate& estimate : {result.raw_accuracy, result.raw_log_loss, result.raw_f1,
                                   result.accuracy, result.log_loss, result.f1})
    row += fmt::format("<td class=\"number\">{:.3f}</td>", estimate.value);
  return row + "</tr>\n";
}

std::string TablesSection(const StudySummary& study) {
  std::string head = "<tr><th>Generator</th><th>Strategy</th>";
  for (const char* title :
       {"AUC", "Raw accuracy", "Raw log loss", "Raw F1", "Accuracy", "Log loss", "F1"})
    head += fmt::format("<th class=\"number\">{}</th>", title);
  std::string tables;
  for (const std::string& classifier : Distinct(study, &Trial::classifier)) {
    std::string rows = head + "</tr>\n";
    for (const StudyResult& result : ResultsOf(study, classifier)) rows += ResultRow(result);
    tables += Folded(classifier, "<div class=\"wide\"><table>" + rows + "</table></div>",
                     Leads(study, classifier));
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
      pairs, [](double value) { return fmt::format("{:.2f}", value); },
      "Mean absolute SHAP values");
  return Section(
      comparison.generator, DescribeComparison(comparison),
      "<div class=\"pair\">" + Figure("importance", "Mean |SHAP| by column", importance) + "<div>" +
          Figure("", "A real churner, by the real-trained model", WaterfallChart(comparison.real)) +
          Figure("", "The nearest synthetic churner, by the other",
                 WaterfallChart(comparison.synthetic)) +
          "</div></div>",
      3);
}

std::string ComparisonsSection(const StudySummary& study) {
  std::string parts;
  for (const ModelComparison& comparison : study.comparisons) parts += ComparisonPart(comparison);
  if (parts.empty()) return "";
  return Section("Does a model learn the same from synthetic rows?",
                 "SHAP values share out a customer's log-odds of leaving among the columns. Solid "
                 "bars are for xgboost trained on real rows, and outlined ones for the same "
                 "trained on as many synthetic "
                 "rows. In a waterfall, a step to the right raises the risk.",
                 parts);
}

std::string StrategiesTable(const StudySummary& study) {
  std::string rows = "<tr><th>Strategy</th><th>In the paper</th><th>Trains on</th></tr>\n";
  for (const std::string& strategy : Distinct(study, &Trial::strategy)) {
    const StrategyWords& words = kStrategyWords.at(strategy);
    rows += fmt::format("<tr><td>{}</td><td class=\"word\">{}</td><td>{}</td></tr>\n", strategy,
                        words.in_paper, words.rows);
  }
  return "<table>" + rows + "</table>";
}

}  // namespace

std::string ToHtml(const StudySummary& study) {
  const std::string title = TitleFor("Synthetic data study", study.table.name);
  const std::string method = fmt::format(
      "churnlab {}, after Yang et al. (2024). Each split tests on a fifth of the customers. Of the "
      "rest, four fifths train the generators and the models, and a fifth stops, weights and "
      "calibrates them. {} Intervals come from resampling the tested customers, and leave out the "
      "luck of training again. This page holds real values, and is as confidential as the table.",
      CHURNLAB_VERSION,
      study.paper
          ? "Every strategy starts from the same four fifths, and xgboost stands in for CatBoost."
          : "A model that uses real rows is then fitted again on both parts.");
  return Page(title,
              Opening(title, DescribeTable(study.table), Findings(study), study.table.warnings) +
                  GainsSection(study) + ScalesSection(study) + TablesSection(study) +
                  ComparisonsSection(study) + AuditsSection(study.audits) +
                  Section("How was this made?", method, StrategiesTable(study)));
}

std::string BriefStudySection(const StudySummary& study) {
  if (study.results.empty()) return "";
  return Section(
      "Do synthetic rows make a better model?",
      fmt::format("{} {} The study command tries more, on more rows.", kHowToReadGains,
                  DescribeStudy(study)),
      "<figure class=\"plot\">" + ForestPlot(study.results) + "</figure>" + StrategiesTable(study));
}

}  // namespace churnlab
