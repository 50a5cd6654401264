#pragma once

#include <string>
#include <vector>

#include "base/store/model_file.h"
#include "churnlab/table.h"
#include "data/dataset/horizon.h"

// How logs become one row for each customer and date. A model stores this, so that it makes the
// same features from later logs. Model files hold the enums' numbers: append, and never renumber.
namespace churnlab {

// What one input is, and what its columns are for. A column's name is empty if there is none.
struct SourceLayout {
  // A panel has a row for each customer and period, and a table one for each customer.
  enum class Shape { kLog, kPanel, kTable };

  Shape shape = Shape::kLog;
  // What one event is called: "order".
  std::string noun{};
  std::string id{};
  std::string time{};
  // An event's amount is multiplied by `quantity`. Rows with the same `order` are one event.
  std::string amount{};
  std::string quantity{};
  std::string order{};
  std::vector<std::string> measures{};
  // The column of kinds, and those of its levels that have features.
  std::string kind{};
  std::vector<std::string> kinds{};
  // Whether a negative amount is a refund, and no event.
  bool refunds = false;
  // Whether its events show that a customer is still active.
  bool shows_activity = false;

  // Of a table or a panel: the dates of joining and leaving; and a status, with its levels that
  // mean "has left".
  std::string start{};
  std::string exit{};
  std::string status{};
  std::vector<std::string> left_levels{};
  // It lists only those who left, so anyone absent has stayed.
  bool only_leavers = false;
  // The columns that features need, as they were written.
  Schema columns{};

  [[nodiscard]] bool DatesExits() const {
    return !exit.empty() || (shape == Shape::kPanel && !status.empty());
  }
};

// One figure about a customer's events up to a date.
struct EventFeature {
  // What is counted. kDays counts each day once. `index` picks the kind, or the value: the amount
  // is value 0, and the measures follow.
  enum class Series { kEvents, kDays, kRefunds, kKind, kValues };
  // The last four are for kDays.
  enum class Statistic {
    kCount,
    kSum,
    kMean,
    // The window's figure, less that of the window before.
    kCountTrend,
    kSumTrend,
    // In the window that ends with the last event.
    kSumToLast,
    kSinceLast,
    kSinceFirst,
    // The mean gap; the gaps' standard deviation over it; and the days since the last, over it.
    kUsualGap,
    kIrregularity,
    kOverdue,
    // BG/NBD's chance of no event within the horizon.
    kChanceOfNone
  };
  // The source of kDays that joins all those that show activity.
  static constexpr int kActivity = -1;

  std::string name{};
  int source = kActivity;
  Series series = Series::kDays;
  Statistic statistic = Statistic::kCount;
  // In days, ending with the date. 0 is all time.
  int window = 0;
  int index = 0;
};

// A column of a table or a panel, as it stood on a date.
struct JoinedFeature {
  std::string name{};
  int source = 0;
  std::string column{};
  // The column of dates before which it is blank, if any.
  std::string known_from{};
  // It holds dates, which become the days since.
  bool is_date = false;
};

// The parameters of BG/NBD (Fader, Hardie and Lee, 2005), with time in days.
struct BgNbd {
  double r = 1, alpha = 1, a = 1, b = 1;
};

struct LogRecipe {
  static constexpr const char* kDateColumn = "as_of";
  static constexpr const char* kLabelColumn = "churned";

  // The two baselines.
  [[nodiscard]] const std::string& recency() const { return events[0].name; }
  [[nodiscard]] const std::string& chance_of_none() const { return events[1].name; }
  // The source that lists the customers: one that says who left and who stayed, or else the first.
  [[nodiscard]] size_t Roster() const;
  [[nodiscard]] const std::string& id() const { return sources[Roster()].id; }
  // Otherwise a customer leaves by having no event within the horizon.
  [[nodiscard]] bool HasExits() const {
    return std::ranges::any_of(sources, &SourceLayout::DatesExits);
  }

  Horizon horizon{};
  std::vector<SourceLayout> sources{};
  std::vector<EventFeature> events{};
  std::vector<JoinedFeature> joined{};
  // At training: the latest date's fit, and the first and last days of the logs.
  BgNbd purchases{};
  Day first_day = 0;
  Day last_day = 0;
};

// In the order of their columns.
std::vector<std::string> FeatureNames(const LogRecipe& recipe);

void SaveLogRecipe(const LogRecipe& recipe, ModelWriter out);
LogRecipe LoadLogRecipe(const ModelReader& in);

}  // namespace churnlab
