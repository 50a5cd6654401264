#pragma once

#include <compare>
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
  // The one asked for, and the one that the saved model uses: they differ for "auto".
  std::string strategy{};
  std::string chosen_strategy{};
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
  // What it found to hold among the columns, in words.
  std::vector<std::string> relations{};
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

// How like the training rows some other rows are.
struct Fidelity {
  // The mean likeness of columns, and of pairs of columns; 1 is identical.
  double shape = 0;
  double trend = 0;
  // Of boosted trees that tell the two apart; 0.5 is ideal.
  double detector_auc = 0;
  // By column.
  std::vector<double> shapes{};
  // Columns by columns: the change in Pearson's r, Theil's U or the correlation ratio.
  std::vector<double> association_gaps{};
  double mean_association_gap = 0;
};

struct Spread {
  double median = 0;
  double p5 = 0;
};

// What some rows give away about the training rows, over and above other real rows.
struct Privacy {
  // The distance to the closest training row, and that over the second closest.
  Spread dcr{}, nndr{};
  double mean_dcr = 0;
  std::optional<double> mean_dcr_churners{}, mean_dcr_stayers{};
  // Rows equal to a training row.
  size_t exact_copies = 0;
  double exact_copy_share = 0;
  // Fresh rows score 0.5, and copies 1.
  double closer_to_train = 0;
  double membership_auc = 0;
  // Fresh rows score 0, and copies nearly 1.
  double near_copy_risk = 0;
  double inference_risk = 0;
  double singling_out_risk = 0;
};

enum class AuditFault {
  kPersonalValues,
  kExactCopies,
  kNearCopies,
  kCloserToTrain,
  kMembership,
  kInference,
  kSinglingOut,
  kShape,
  kAssociations,
  kChurnModel
};

struct AuditSummary {
  // The synthetic table's, or its generator's.
  std::string name{};
  size_t train_rows = 0;
  size_t holdout_rows = 0;
  size_t synthetic_rows = 0;
  // The most rows of a table whose neighbours were sought, and that the detector saw.
  size_t neighbour_sample = 0;
  size_t detector_sample = 0;
  std::vector<std::string> columns{};
  // Of the synthetic rows, and of real held-out rows in their place.
  Fidelity fidelity{}, holdout_fidelity{};
  Privacy privacy{}, holdout_privacy{};
  // By column, its share of the detector's evidence against the synthetic rows.
  std::vector<double> detector_importance{};
  // On the held-out rows, of trees trained on synthetic and on training rows. Needs a target.
  std::optional<double> synthetic_auc{}, real_auc{};
  std::vector<Distribution> distributions{};
  // A few synthetic rows.
  Table examples{};
  // Identifiers, personal columns and free text that repeat training customers' own values.
  std::vector<std::string> copied_columns{};
  // Empty if it passes.
  std::vector<AuditFault> faults{};
  std::vector<std::string> warnings{};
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

// One way to train a model. The generator is empty, and the scale 0, if the strategy has none.
struct Trial {
  std::string generator{};
  std::string strategy{};
  int scale = 0;
  std::string classifier{};

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated comparison with 0.
  auto operator<=>(const Trial&) const = default;
};

// On real rows that nothing was fitted on, after calibration.
struct StudyResult {
  // Its classifier may be "weak-mean", the mean of the four weak ones' measures.
  Trial trial{};
  // The intervals of `auc` and of `auc_gain` hold for all of a study's results together.
  Estimate auc{}, accuracy{}, log_loss{}, f1{};
  // Over the same classifier on the real rows.
  Estimate auc_gain{}, unadjusted_auc_gain{};
  // Before calibration.
  Estimate raw_accuracy{}, raw_log_loss{}, raw_f1{};
  bool clear_gain = false;
  bool clear_loss = false;
  // The best AUC among a generator's four plain strategies: picked on the test rows, and so
  // flattered.
  bool fake_best = false;
  // For "auto", the strategy that it took in each split.
  std::vector<std::string> chose{};
};

// How one row's logit is made up of SHAP values, the largest first.
struct Waterfall {
  struct Step {
    std::string column;
    std::string value;
    double contribution = 0;
  };
  double base = 0;
  std::vector<Step> steps{};
};

// What boosted trees learn from a generator's rows, beside what they learn from the real ones.
struct ModelComparison {
  // Mean absolute SHAP values on held-out rows.
  struct Importance {
    std::string column;
    double real = 0;
    double synthetic = 0;
  };
  std::string generator{};
  // In the real-trained model's order.
  std::vector<Importance> importance{};
  // Of each model's `top` columns, those that are among the other's too.
  size_t top = 0;
  size_t shared = 0;
  // A real churner by the real-trained model, and the nearest synthetic one by the other.
  Waterfall real{}, synthetic{};
};

struct StudySummary {
  TableSummary table{};
  bool paper = false;
  size_t splits = 0;
  // Over all the splits.
  size_t tested_rows = 0;
  size_t tested_positives = 0;
  std::vector<StudyResult> results{};
  // The result with the best AUC, of those on real rows and those that clearly gain on them.
  size_t recommended = 0;
  std::vector<ModelComparison> comparisons{};
  // Of each generator's rows in the first split.
  std::vector<AuditSummary> audits{};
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
  // Of the synthetic copy, against customers whom its generator never saw.
  AuditSummary audit{};
  // A short one. It has no results if the table allows none.
  StudySummary study{};
};

}  // namespace churnlab
