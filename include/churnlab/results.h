#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "churnlab/options.h"
#include "churnlab/table.h"

namespace churnlab {

// A value and its 95% interval.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

struct Metric : Estimate {
  // What giving every customer the average risk would score.
  double baseline = 0;
};

// How good some probabilities are. Accuracy and F1 cut them at 0.5.
struct Metrics {
  size_t rows = 0;
  size_t positives = 0;
  Metric auc, pr_auc, log_loss, accuracy, f1, brier, top_decile_lift;
  // gains[k] is the share of churners found among the riskiest k% of rows, for k from 0 to 100.
  std::vector<double> gains;
};

struct ColumnSummary {
  std::string name{};
  ColumnType type = ColumnType::kNumber;
  Role role = Role::kFeature;
  // Why it has that role; empty for an ordinary feature.
  std::string reason{};
  size_t missing = 0;
  size_t distinct = 0;
  // For numbers, and for dates as seconds since 1970.
  std::optional<double> min{}, max{}, mean{};
};

// A table as it was read and screened.
struct TableSummary {
  std::string name{};
  size_t rows = 0;
  // Rows with a known target, and those of them that have the positive value.
  size_t labelled = 0;
  size_t positives = 0;
  // Empty if there is none.
  std::string target{};
  std::string positive{};
  // Rows equal to an earlier one in all but identifier and personal columns.
  size_t duplicate_rows = 0;
  // Sets of rows that splits keep together; `rows` if each row is its own customer.
  size_t groups = 0;
  std::vector<ColumnSummary> columns{};
  std::vector<std::string> warnings{};
};

struct TrainingSummary {
  TableSummary table{};
  std::string classifier{};
  // The features that the model reads.
  std::vector<std::string> columns_used{};
  // On rows that the models never saw.
  Metrics metrics{};
  // With a time column: the first period on which the metrics were measured.
  std::string tested_from{};
};

struct ScoringSummary {
  size_t rows = 0;
  size_t contacts = 0;
  // The risk from which a customer is marked for contact.
  double cutoff = 0;
};

struct GeneratorSummary {
  std::string generator{};
  size_t steps = 0;
  size_t parameters = 0;
};

// One column's shares of real and of synthetic rows, by level or by range.
struct Distribution {
  struct Bin {
    std::string label;
    double real = 0;
    double synthetic = 0;
  };
  std::string column{};
  std::vector<Bin> bins{};
};

struct NetworkGraph {
  std::vector<std::string> nodes{};
  // All of them, and those whose direction the data leaves open.
  std::vector<Arc> arcs{};
  std::vector<Arc> undirected{};
  // Empty if there is none.
  std::string target{};
  // The target's parents, its children and their other parents.
  std::vector<std::string> blanket{};
};

// Some customers, described in words, and how many of them left.
struct Segment {
  std::string description{};
  size_t rows = 0;
  size_t positives = 0;

  [[nodiscard]] double Rate() const {
    return static_cast<double>(positives) / static_cast<double>(rows);
  }
};

// A member of the target's blanket.
struct Driver {
  std::string column{};
  // Its share of the variation in the network's predictions.
  double importance = 0;
  // Empty without a positive value.
  std::vector<Segment> levels{};
};

// Shares of the bootstrap samples.
struct Stability {
  size_t samples = 0;
  // For the blanket's members, and for any other column that was ever one.
  std::map<std::string, double> blanket{};
  // By arc of the graph, whichever way it pointed.
  std::vector<double> arcs{};
};

struct NetworkSummary {
  TableSummary table{};
  std::string structure{};
  NetworkGraph graph{};
  // Tests made and families scored in the search.
  size_t tests = 0;
  // The most important first.
  std::vector<Driver> drivers{};
  // The riskiest first.
  std::vector<Segment> segments{};
  Stability stability{};
};

struct Posterior {
  std::string column{};
  // Levels and their probabilities.
  std::vector<std::pair<std::string, double>> levels{};
  // Columns, and the level or bin in which each was given.
  std::vector<std::pair<std::string, std::string>> given{};
};

struct IndependenceTest {
  std::string test{};
  size_t rows = 0;
  double statistic = 0;
  size_t degrees_of_freedom = 0;
  double p_value = 1;
};

struct AnalysisSummary {
  TrainingSummary training{};
  // Customers who have not left, and those of them marked for contact.
  size_t remaining = 0;
  size_t contacts = 0;
  NetworkSummary network{};
  // Of the classifier that reads only the blanket, validated as the model was.
  Metrics blanket_metrics{};
  GeneratorSummary generator{};
  std::vector<Distribution> distributions{};
};

}  // namespace churnlab
