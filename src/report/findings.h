#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "churnlab/results.h"
#include "report/words.h"

// The words that the terminal and the page share. They are plain text, to be escaped by the caller.
namespace churnlab {

struct MetricInfo {
  std::string_view title;
  std::string_view meaning;
  Metric Metrics::*metric;
};

inline constexpr std::array<MetricInfo, 7> kMetricInfos = {{
    {"AUC", "How often a customer who left ranks above one who stayed", &Metrics::auc},
    {"PR-AUC", "The share who left among those flagged, averaged over all cut-offs",
     &Metrics::pr_auc},
    {"Top-decile lift", "The riskiest tenth's churn rate over the average",
     &Metrics::top_decile_lift},
    {"Accuracy", "The share called rightly, cutting at a risk of 0.5", &Metrics::accuracy},
    {"F1", "Balances churners found against false alarms, at the same cut", &Metrics::f1},
    {"Log loss", "The error of the probabilities; lower is better", &Metrics::log_loss},
    {"Brier score", "Their mean squared error; lower is better", &Metrics::brier},
}};

struct Finding {
  // A word or two, which a page shows beside the text.
  std::string topic;
  std::string text;
  // Whether the reader must act on it.
  bool alert = false;
};

std::vector<std::string> TextsOf(const std::vector<Finding>& findings);

std::string DescribeTable(const TableSummary& table);
std::string DescribeSkill(const Metrics& metrics);
std::string DescribeValidation(const TrainingSummary& training);

std::string DescribeDrivers(const NetworkSummary& network);
// Sets the AUC of a model of the target's Markov blanket alone beside that of the full model.
std::string CompareBlanket(const AnalysisSummary& analysis);
std::string DescribeSegment(const Segment& segment);

// The most important first.
std::vector<Finding> Findings(const TrainingSummary& training);
std::vector<Finding> Findings(const AnalysisSummary& analysis);

}  // namespace churnlab
