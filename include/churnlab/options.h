#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "churnlab/context.h"
#include "churnlab/table.h"

namespace churnlab {

// Which offer each customer was given, whether or not it reached them.
struct TreatmentOptions {
  // A column, and its value for no offer, which is guessed if it is empty.
  std::string column{};
  std::string untreated{};
  // In place of a column: the calls or the scores that churnlab wrote, with a control group.
  Table list{};
  // What became of listed customers whom the table lacks: "unknown", "left" or "stayed".
  std::string absent = "unknown";
  // Vouches that the offer was given by lot. A column that differs by offer then came after it.
  bool randomised = false;

  [[nodiscard]] bool given() const { return !column.empty() || !list.columns.empty(); }
};

// Overrules the guesses about what each column is for. Empty means guess.
struct RoleOptions {
  std::string target{};
  // The target's value for a customer who left.
  std::string positive{};
  std::string id{};
  // Rows with the same value in this column stay on one side of every split.
  std::string group{};
  // Validate on the latest periods of this column, having trained on the earlier ones.
  std::string time{};
  std::vector<std::string> drop{};
  // Columns to use as features whatever screening makes of them.
  std::vector<std::string> keep{};
  // Columns never to learn from, whose values are never published.
  std::vector<std::string> personal{};
  // How many customers each row stands for.
  std::string weight{};
  // "Today", such as 2023-01-31: nothing dated later is used. Empty means the table's latest date.
  std::string as_of{};
  // For Train, Analyze and MeasureCampaign.
  TreatmentOptions treatment{};
};

// Overrules the guesses about how long each customer has stayed. Empty means guess.
struct StayOptions {
  // A column of tenures, and their unit: days, weeks, months, quarters or years.
  std::string tenure{};
  std::string unit{};
  // Columns of dates: of joining, and of leaving if that is not the target.
  std::string start{};
  std::string end{};
  // From when those who left are in the table: a date, or a column of dates or of tenures.
  std::string entry{};
  // Endings that are not churn, such as a death: values of the target, or COLUMN=VALUE.
  std::vector<std::string> other_endings{};

  bool operator==(const StayOptions&) const = default;
};

// From one column to another.
struct Arc {
  std::string from{};
  std::string to{};

  bool operator==(const Arc&) const = default;
};

struct NetworkOptions {
  // Empty, or "modeler": the structure "pc", and bins of equal width.
  std::string preset{};
  // Empty means the preset's, else "blanket" with a target and "hill-climb" without.
  std::string structure{};
  // Tests of independence: "g2" or "pearson", their level, and the most that "pc" conditions on.
  std::string test = "g2";
  double alpha = 0.01;
  int max_conditions = 5;
  // What hill climbing raises: "bdeu" or "bic".
  std::string network_score = "bdeu";
  // The weight, in rows, of each table's prior.
  double prior = 2;
  // Unset means 5.
  std::optional<int> bins{};
  std::vector<Arc> require{};
  std::vector<Arc> forbid{};
  // Samples for measuring how sure the structure is. Unset means up to 100 for "blanket".
  // Train and Study report no structure, and take none.
  std::optional<int> bootstrap{};

  bool operator==(const NetworkOptions&) const = default;
};

// Zero or empty means the generator's own default.
struct GeneratorOptions {
  std::string generator = "diffusion";
  int steps = 0;
  int batch = 0;
  std::vector<int> layers{};
  // auto, cpu or cuda. Only diffusion and tabddpm use a GPU, and only if asked to.
  std::string device = "auto";
  // Rules for diffusion to keep in every row, such as "start <= end" or "total = price * units".
  std::vector<std::string> rules{};
  // Each is a column, or several joined by commas. No rule that ties them all is looked for.
  std::vector<std::string> no_rules{};

  bool operator==(const GeneratorOptions&) const = default;
};

// What everyone may know of a column. A private fit pays for whatever else it needs.
struct PublicColumn {
  // Levels imply a category, and the other three a number unless this says a date.
  std::optional<ColumnType> type{};
  std::vector<std::string> levels{};
  // The least and the greatest value; or the rising edges of bins, each from one edge to just under
  // the next, and the last with both ends. Dates are seconds since 1970.
  std::vector<double> range{};
  std::vector<double> edges{};
  std::optional<int> decimals{};
};

// For a generator that is (epsilon, delta)-differentially private for each customer.
struct PrivacyOptions {
  double epsilon = 0;
  double delta = 1e-9;
  // The rest are public, and save budget. Only so many of a customer's rows count.
  std::optional<size_t> rows_per_customer{};
  std::map<std::string, PublicColumn> columns{};
  // As in ReadOptions.
  std::optional<char> decimal{};
  std::optional<DateOrder> date_order{};
  // For tests: 64 random bits a call, in place of the operating system's. Whoever can predict
  // them can take the noise off.
  std::function<uint64_t()> noise{};
};

struct TrainOptions {
  std::string classifier = "stack";
  std::string strategy = "real";
  // For the classifiers that are networks, and for Analyze's account of what drives churn.
  NetworkOptions network{};
  // For the strategies that use synthetic rows, and for Analyze's synthetic copy.
  GeneratorOptions generator{};
  // Synthetic rows for each real one, where the strategy has a choice.
  int scale = 10;
  // If the table is a sample with only one in so many of those who stayed, Train corrects the model
  // for it. Analyze needs all the customers.
  double stayer_weight = 1;
};

// One column's value, as a cell would hold it. An empty one is a blank.
struct Given {
  std::string column{};
  std::string value{};
};

struct SampleOptions {
  size_t rows = 0;
  // Zero means the generator's own default.
  int sampling_steps = 0;
  // What every row must hold. For a number or a date, a value may be a range: "30..39" or "65..".
  std::vector<Given> where{};
  // As in GeneratorOptions. auto is the CPU, or the device that has just trained the generator.
  std::string device = "auto";
  // Rows to pass over, so that several processes can share one table. It excludes `where`.
  size_t first_row = 0;
  // In place of `rows`, so many whole histories. The generator must be of a panel or a log.
  size_t customers = 0;
};

// A contact's expected gain is risk × save rate × value, less the cost.
struct MoneyOptions {
  // What keeping a customer is worth: a number, or the name of a column. The others need it.
  std::string value{};
  // Of one contact, with any offer.
  std::optional<double> cost{};
  // The share of those about to leave whom a contact keeps. Unset means 0.3.
  std::optional<double> save_rate{};
  // How many months of the value a kept customer brings. Unset means 12 for a column that is named
  // as a monthly amount; any other value counts once.
  std::optional<int> months{};
  // Whether the save rate was measured in a campaign, and is not assumed.
  bool measured = false;
};

struct CampaignOptions {
  MoneyOptions money{};
  // The most customers on the list, those held back among them.
  std::optional<size_t> top{};
  // The share of the list to hold back, so that the campaign's effect can be measured. Unset means
  // a tenth for a model of uplift, and otherwise none.
  std::optional<double> control{};
  // Who must not be contacted, as ReadList gives them.
  Table exclude{};
  // Columns to copy into the output.
  std::vector<std::string> carry{};
  // The most reasons for each customer, and columns that they must not name.
  int reasons = 3;
  std::vector<std::string> hide_reason{};
  // As in RoleOptions, for the rows that are scored.
  std::string as_of{};
};

struct EvaluateOptions {
  MoneyOptions money{};
  // Columns that divide the customers into segments. Empty means the model's three main ones.
  std::vector<std::string> by{};
  // As in RoleOptions.
  std::string as_of{};
  // As in TreatmentOptions. Those whom it contacted are left out.
  Table list{};
};

struct AnalyzeOptions {
  RoleOptions roles{};
  TrainOptions train{};
  CampaignOptions campaign{};
  StayOptions stays{};
  // Whether to make the synthetic copy, its audit and the study, which take most of the time.
  bool synthetic = true;
  // Whether the report shows the first customers of the call list.
  bool report_customers = true;
};

// Gives each row of `features` its chance of churn.
using Predictor = std::function<std::vector<double>(const Table& features)>;
// Trains a classifier of the caller's own. `left` is 1 for a churner, whose row should count
// `churner_weight` times, and else 0. Factories and predictors run on several threads at once.
using ClassifierFactory =
    std::function<Predictor(const Table& features, const std::vector<int8_t>& left,
                            double churner_weight, const Context& context)>;
using ClassifierFactories = std::map<std::string, ClassifierFactory>;

// An empty list, or zero, means the usual study's choice or, with `paper`, the paper's.
struct StudyOptions {
  bool paper = false;
  std::vector<std::string> generators{};
  // "real" is always among them.
  std::vector<std::string> strategies{};
  // "weak" stands for the four weak ones.
  std::vector<std::string> classifiers{};
  std::vector<int> scales{};
  // Splits into four fifths and a fifth.
  int repeats = 0;
  // Trains on about so many rows of each split, to show what a smaller table would gain.
  int train_rows = 0;
  // For every generator; its `generator` is not read.
  GeneratorOptions generator{};
  NetworkOptions network{};
  // A folder in which finished work waits until the study ends, so that it can resume. May be
  // empty.
  std::string progress_folder{};
  // More names that `classifiers` may hold. "catboost" is the paper's strong classifier.
  ClassifierFactories factories{};
};

}  // namespace churnlab
