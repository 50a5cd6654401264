#pragma once

#include <algorithm>
#include <compare>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "churnlab/curves.h"
#include "churnlab/experiment.h"
#include "churnlab/options.h"
#include "churnlab/table.h"

namespace churnlab {

// A tenth of the rows, by risk. Rows that tie across its edge count in proportion.
struct Decile {
  double mean_risk = 0;
  double churn_rate = 0;
  // That over the churn rate of all the rows.
  double lift = 0;
};

// How good some probabilities are. Accuracy and F1 cut them at 0.5.
struct Metrics {
  size_t rows = 0;
  size_t positives = 0;
  Metric auc, pr_auc, log_loss, accuracy, f1, brier, top_decile_lift;
  // gains[k] is the share of churners found among the riskiest k% of rows, for k from 0 to 100.
  std::vector<double> gains;
  double mean_risk = 0;
  // The riskiest first.
  std::vector<Decile> deciles;

  [[nodiscard]] double ChurnRate() const {
    return static_cast<double>(positives) / static_cast<double>(rows);
  }
};

// What contacting customers would have earned, on rows whose outcome is known. They are taken in
// the order of their expected gain.
struct Profit {
  size_t rows = 0;
  // curve[k] is for contacting the first k% of them, for k from 0 to 100.
  std::vector<Estimate> curve{};
  // For those whose expected gain was positive.
  size_t contacts = 0;
  Estimate earned{};
  // The cut-off that did best, as a share of the rows. It is picked in hindsight, so it flatters.
  Estimate best_share{};
  Estimate best_earned{};
};

// The expected maximum profit (Verbraken, Verbeke and Baesens, 2013), for a save rate that follows
// Beta(6, 14).
struct Empc {
  // What it assumes. The incentive goes to each contacted customer who stays.
  double value = 0;
  double incentive = 0;
  double cost = 0;
  // Spread over all customers, contacted or not.
  double per_customer = 0;
  double contacted_share = 0;
};

struct Earnings {
  // As given, with the save rate filled in if there is a value.
  MoneyOptions terms{};
  Empc empc{};
  // Needs a value and a cost.
  std::optional<Profit> profit{};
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

// How well a ranking tells who leaves, among all the tested rows and among those of customers who
// were active within the last horizon. Each is unset if all of them left, or none.
struct RankingAuc {
  std::optional<Estimate> auc{}, active_auc{};
};

// A model of logs beside two simple rankings: by the days since the last event, and by BG/NBD's
// chance of no event.
struct Baselines {
  size_t rows = 0;
  size_t active_rows = 0;
  RankingAuc model{}, recency{}, bg_nbd{};
  // "recency" or "bg-nbd" if that one beat the model; and whether it was then saved in its place.
  std::string winner{};
  bool replaces_model = false;
};

// What was made of some logs: one row for each customer and date.
struct LogSummary {
  struct Input {
    std::string name;
    // "log", "panel" or "table".
    std::string shape;
    // Those that were used.
    size_t rows;
    // Columns; empty if there is none.
    std::string id, time, amount;
  };

  std::vector<Input> inputs{};
  // Such as "3 months", and that in days.
  std::string horizon{};
  int horizon_days = 0;
  // The earliest first.
  std::vector<std::string> as_of{};
  size_t rows = 0;
  size_t customers = 0;
  size_t positives = 0;
  // The column that says when customers left. If it is empty, they left by having no `event`, such
  // as "order", within the horizon.
  std::string exit_column{};
  std::string event{};
  // Customers who left before the last horizon, and those of them who were active again later.
  size_t leavers = 0;
  size_t returned = 0;
  // The features; and the customer tables' columns that are not used, since they may have changed.
  std::vector<std::string> columns{};
  std::vector<std::string> left_out{};
  std::optional<Baselines> baselines{};
};

// A table as it was read and screened.
struct TableSummary {
  std::string name{};
  size_t rows = 0;
  // Rows with a known target, and those of them who left; with weights, the sums of those.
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
  // Set if the rows were made from logs.
  std::optional<LogSummary> log{};
};

// The few columns that do most to make a model nearly perfect, and their AUC alone.
struct NearPerfection {
  std::vector<std::string> columns{};
  double auc = 0;
  // Whether they are nearly perfect too, as a leak is.
  bool explained = false;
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
  // Set if the AUC is 0.98 or more.
  std::optional<NearPerfection> near_perfection{};
  // Set if it was trained on a campaign. The risks and their metrics are then those of the
  // untreated.
  std::optional<UpliftSummary> uplift{};
};

// How one of the model's columns has moved since training.
struct ColumnDrift {
  enum class Level { kStable, kWatch, kDrifted };

  std::string column{};
  // The population stability index.
  double psi = 0;
  // The share of rows with a new level, or with text in place of a number or a date.
  double unseen = 0;
  // Common levels that have gone while new ones have come.
  std::vector<std::string> renamed{};
  Level level = Level::kStable;
};

struct Drift {
  // The largest PSI first.
  std::vector<ColumnDrift> columns{};

  [[nodiscard]] std::vector<std::string> At(ColumnDrift::Level level) const {
    std::vector<std::string> names;
    for (const ColumnDrift& drift : columns) {
      if (drift.level == level) names.push_back(drift.column);
    }
    return names;
  }
  [[nodiscard]] bool Passes() const { return At(ColumnDrift::Level::kDrifted).empty(); }
};

struct CampaignSummary {
  // Who is on the list, before any cap: those whom it pays to contact, the first `top`, the first
  // tenth, or those whose risk is `cutoff` or more.
  enum class Rule { kGain, kTop, kTenth, kCutoff };

  // As in Earnings.
  MoneyOptions terms{};
  bool save_rate_assumed = false;
  Rule rule = Rule::kTenth;
  double cutoff = 0;
  // Whether `top` kept off the list some whom it pays to contact.
  bool capped = false;

  // Each row is counted in one of these.
  size_t contacts = 0;
  size_t controls = 0;
  size_t passed_over = 0;
  size_t without_value = 0;
  size_t excluded = 0;
  size_t left = 0;
  size_t earlier_rows = 0;

  // The sum of the risks of those who have not left.
  double expected_leavers = 0;
  // Among the contacts. The interval is for luck alone, taking the risks and terms as right.
  double expected_leavers_contacted = 0;
  Estimate expected_gain{};
  // How many on the list have each first reason, the commonest first. None has under five.
  std::vector<std::pair<std::string, size_t>> main_reasons{};
  // Also one of the counts: customers of a panel who have no row in its latest period.
  size_t absent = 0;
  // Of `earlier_rows`, those that a later row repeats exactly.
  size_t repeated_rows = 0;

  // Whether the list goes by a model's uplift, in place of the risk and a save rate; the sum of the
  // contacts' uplifts; and how many of those passed over have none.
  bool by_uplift = false;
  double expected_saved = 0;
  size_t without_uplift = 0;
  // With a control group: the chance that it shows the effect that is expected.
  std::optional<double> control_power{};

  [[nodiscard]] size_t Remaining() const {
    return contacts + controls + passed_over + without_value + excluded;
  }
};

struct ScoringSummary {
  std::string name{};
  size_t rows = 0;
  CampaignSummary campaign{};
  Drift drift{};
  // The day before which dates were counted; empty if the model needs none.
  std::string as_of{};
  // As in TableSummary.
  std::optional<LogSummary> log{};

  // Whether more than a few rows came twice, as when an export is appended to itself.
  [[nodiscard]] bool IsDoubled() const {
    return campaign.repeated_rows > 1 && 20 * campaign.repeated_rows > rows;
  }
  [[nodiscard]] bool Passes() const { return drift.Passes() && !IsDoubled(); }
};

struct SegmentMetrics {
  std::string column{};
  std::string level{};
  size_t rows = 0;
  size_t positives = 0;
  double mean_risk = 0;
  // Needs five who left and five who stayed.
  std::optional<Estimate> auc{};
};

struct Evaluation {
  // The rows that count when some customers were contacted.
  struct Untreated {
    size_t rows = 0;
    size_t positives = 0;
    size_t contacted = 0;
    // How often each control counts in the metrics, to stand for those contacted; 0 if there is
    // none.
    double control_weight = 1;
  };

  Metrics metrics{};
  // Cross-validated when the model was trained, without gains or deciles.
  Metrics training{};
  // Whether the AUC is clearly below that one (-1), clearly above it (1), or neither.
  int auc_change = 0;
  std::vector<SegmentMetrics> segments{};
  Earnings earnings{};
  Drift drift{};
  // As in TableSummary.
  std::optional<LogSummary> log{};
  std::optional<Untreated> untreated{};
  // The table's.
  std::string name{};
  // Whether clearly more left than the risks said (1), clearly fewer (-1), or neither.
  int rate_change = 0;

  [[nodiscard]] bool HasDecayed() const { return auc_change < 0 || rate_change != 0; }
};

// What a differentially private fit promises. All of it may be published.
struct PrivacyGuarantee {
  struct Use {
    std::string purpose;
    double share = 0;
  };
  double epsilon = 0;
  double delta = 0;
  // The same budget in zero-concentrated differential privacy.
  double rho = 0;
  // Rows with one value in this column are hidden together. If it is empty, each row is alone.
  std::string customer_column{};
  size_t rows_per_customer = 1;
  // An estimate of the rows that counted.
  size_t noisy_rows = 0;
  std::vector<Use> budget{};
};

struct GeneratorSummary {
  std::string generator{};
  size_t steps = 0;
  size_t parameters = 0;
  // What it found to hold among the columns, in words.
  std::vector<std::string> relations{};
  // Whether the model is the real rows themselves.
  bool holds_rows = false;
  // Whether it was fitted on a panel or a log, and can draw whole customers.
  bool draws_histories = false;
  std::optional<PrivacyGuarantee> privacy{};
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
  double association_gap = 0;
};

struct Spread {
  double median = 0;
  double p5 = 0;
};

// What some rows give away about the training rows, over and above other real rows.
struct Privacy {
  // The distance to the closest training row, and that over the second closest.
  Spread dcr{}, nndr{};
  double mean_distance = 0;
  std::optional<double> mean_distance_churners{}, mean_distance_stayers{};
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
  // The share of training customers who are nearer these rows than 99% of other customers are.
  // Fresh rows score 0.01.
  double membership_tpr = 0;
  // How well "is this exact value among the rows?" tells training customers from others: by
  // column, and the highest. Fresh rows score about 0.5.
  std::vector<double> exact_value_aucs{};
  double exact_value_auc = 0;
  // Training customers with a row that is copied whole, and that chance would not give.
  size_t verbatim_customers = 0;
};

enum class AuditFailure {
  kPersonalValues,
  kExactCopies,
  kNearCopies,
  kCloserToTrain,
  kMembership,
  kInference,
  kSinglingOut,
  kShape,
  kAssociations,
  kChurnModel,
  kExactValues,
  kCopiedTogether,
  kMostExposed,
  kCopiedHistories
};

enum class AuditOutcome { kPass, kFail, kInconclusive };

// A rule of the training rows, and the share of rows that obey it, of those that it bears on.
struct RuleShares {
  std::string rule{};
  // NaN if it bears on none.
  double real = 0;
  double synthetic = 0;
};

// How like the training customers' histories the synthetic ones are.
struct HistoryAudit {
  struct Figure {
    enum class Kind { kMeanLength, kSingleRows, kChanges, kAutocorrelation };

    Kind kind = Kind::kMeanLength;
    // For the last two: how often its level changes from one row to the next, or how its value goes
    // with the one before. Either figure may be NaN.
    std::string column{};
    double real = 0;
    double synthetic = 0;
  };

  std::vector<Figure> figures{};
  // These two are as for rows, but on one summary of each customer.
  double detector_auc = 0;
  double closer_to_train = 0;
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
  // A few synthetic rows, without real customers' rare values. None if the table leaks.
  Table examples{};
  // Identifiers, personal columns and free text that repeat training customers' own values.
  std::vector<std::string> copied_columns{};
  std::vector<AuditFailure> failures{};
  std::vector<std::string> warnings{};
  size_t train_customers = 0;
  size_t holdout_customers = 0;
  // Columns whose rare values are copied; and a few columns whose combinations are.
  std::vector<std::string> exact_value_columns{};
  std::vector<std::string> copied_together{};
  // If there are too few rows to see copying, the customers that each table needs. Otherwise 0.
  size_t rows_needed = 0;
  std::vector<RuleShares> rules{};
  // Sentences on what tells synthetic rows from real ones. None if the table leaks.
  std::vector<std::string> giveaways{};
  // If real and synthetic customers both have several rows, at different times.
  std::optional<HistoryAudit> histories{};

  [[nodiscard]] AuditOutcome Outcome() const {
    return !failures.empty() ? AuditOutcome::kFail
           : rows_needed > 0 ? AuditOutcome::kInconclusive
                             : AuditOutcome::kPass;
  }
  // Whether it fails for giving customers away, and not only for being a poor likeness.
  [[nodiscard]] bool Leaks() const {
    return std::any_of(failures.begin(), failures.end(), [](AuditFailure failure) {
      return failure != AuditFailure::kShape && failure != AuditFailure::kAssociations &&
             failure != AuditFailure::kChurnModel;
    });
  }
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
  // For a risky segment, the state of each of its columns. An empty value is a blank.
  std::vector<Given> conditions{};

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
  Stability bootstrap{};
};

struct Posterior {
  // The column asked about.
  std::string of{};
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
  // A real churner by the real-trained model, and the nearest synthetic one by the other. Values
  // are given only as far as five real customers share them.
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
  std::vector<ModelComparison> shap{};
  // Of each generator's rows in the first split.
  std::vector<AuditSummary> audits{};
};

// What a report needs to answer its reader's questions. Defined inside the library only.
struct Exploration;

struct AnalysisSummary {
  TrainingSummary training{};
  // On the rows that the metrics were measured on.
  Earnings earnings{};
  // Among the table's own customers, and among the current ones.
  CampaignSummary campaign{};
  std::optional<ScoringSummary> score{};
  NetworkSummary network{};
  // Of the classifier that reads only the blanket, validated as the model was.
  Metrics blanket_metrics{};
  GeneratorSummary synthetic{};
  // Of the synthetic copy, against customers whom its generator never saw.
  AuditSummary audit{};
  // A short one. It has no results if the table allows none.
  StudySummary study{};
  // Set if the table says how long customers have stayed.
  std::optional<SurvivalCurves> survival{};
  std::shared_ptr<const Exploration> exploration{};

  // If not, `synthetic`, `audit` and `study` are empty.
  [[nodiscard]] bool HasSynthetic() const { return !synthetic.generator.empty(); }
};

}  // namespace churnlab
