#include "screening/screening.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/fail.h"
#include "base/parallel.h"
#include "base/stage.h"
#include "base/text.h"
#include "screening/dating.h"
#include "screening/identifiers.h"
#include "screening/leaks.h"
#include "screening/near_copies.h"
#include "screening/panel.h"
#include "screening/personal.h"
#include "screening/spellings.h"
#include "screening/summary.h"
#include "screening/target.h"
#include "screening/unnamed_customers.h"
#include "table/as_of.h"
#include "table/column_name.h"
#include "table/levels.h"

namespace churnlab {
namespace {

// Runs the rules in order. A column keeps the first role that it is given.
class Screener {
 public:
  Screener(Table table, const RoleOptions& options, Context& context)
      : result_{std::move(table)},
        options_(options),
        context_(context),
        as_of_(ParseAsOf(options.as_of)),
        values_(width()),
        reasons_(width()),
        kept_(width()),
        groups_(result_.table.rows()),
        owners_(result_.table.rows()) {
    ParallelFor(context, width(), [&](size_t i) {
      column(i).spec.role = Role::kFeature;
      values_[i] = FindDistinct(column(i));
    });
  }

  ScreenedTable Run(TargetNeed need) {
    ApplyOptions();
    if (!result_.target && need != TargetNeed::kOnlyIfNamed) GuessTheTarget(need);
    if (result_.target) Label(*result_.target, need);
    if (!result_.target && !options_.positive.empty())
      Fail("--positive needs a target. Name it with --target.");
    FindNames();
    TidyLevels();
    if (need != TargetNeed::kOnlyIfNamed && !result_.summary.positive.empty()) FindPanel();
    if (need == TargetNeed::kRequired) ApplyTime();
    if (!result_.labels.empty()) FindLeaks();
    FindUnusable();
    FindCopies();
    if (need == TargetNeed::kRequired) SetDating(result_, as_of_, context_);
    return Finish();
  }

 private:
  [[nodiscard]] size_t width() const { return result_.table.columns.size(); }
  Column& column(size_t i) { return result_.table.columns[i]; }
  std::string name(size_t i) { return Quote(column(i).spec.name); }
  bool IsOpen(size_t i) { return column(i).spec.role == Role::kFeature && !kept_[i]; }

  void Assign(size_t i, Role role, std::string reason) {
    column(i).spec.role = role;
    reasons_[i] = std::move(reason);
  }

  // A guess that --keep overrules.
  void SetAside(size_t i, Role role, std::string_view verdict, const std::string& evidence) {
    Assign(i, role, evidence);
    const std::string text =
        fmt::format("Column {} {}, because {}. --keep overrules this.", name(i), verdict, evidence);
    if (role == Role::kLeak) return context_.Warn(text);
    context_.Note(text);
  }

  size_t Named(const std::string& column_name, std::string_view option) {
    return RequireName(ColumnNames(result_.table), column_name, result_.table.name, option);
  }

  size_t Claim(const std::string& column_name, std::string_view option, Role role) {
    const size_t i = Named(column_name, option);
    if (!IsOpen(i) && column(i).spec.role != role) {
      Fail("Column {} is given to {} and to another option. Choose one role for it.", name(i),
           option);
    }
    Assign(i, role, fmt::format("{} names it", option));
    return i;
  }

  void ApplyOptions() {
    for (const std::string& kept : options_.keep) kept_[Named(kept, "--keep")] = true;
    if (!options_.target.empty())
      result_.target = Claim(options_.target, "--target", Role::kTarget);
    if (!options_.time.empty()) result_.time = Claim(options_.time, "--time", Role::kTime);
    if (!options_.id.empty()) result_.id = Claim(options_.id, "--id", Role::kId);
    for (const std::string& personal : options_.personal)
      Claim(personal, "--personal", Role::kPersonal);
    for (const std::string& dropped : options_.drop) Claim(dropped, "--drop", Role::kDropped);
    if (const std::string& weight =
            options_.weight.empty() ? result_.table.weight : options_.weight;
        !weight.empty()) {
      result_.weight = Claim(weight, "--weight", Role::kDropped);
      result_.repeats = RepeatsFor(column(*result_.weight), result_.table.name);
      if (options_.weight.empty()) {
        reasons_[*result_.weight] = "the file names it as its case weights";
        context_.Note(fmt::format("Each row counts {} times, because {}.", name(*result_.weight),
                                  reasons_[*result_.weight]));
      }
    }
    if (options_.group.empty()) return;
    result_.group = Named(options_.group, "--group");
    if (result_.group == result_.target)
      Fail("Column {} cannot be both --group and --target.", name(*result_.group));
    groups_.JoinEqual(values_[*result_.group]);
    if (GroupIsCustomer()) TakeAsKey({*result_.group}, values_[*result_.group]);
  }

  // --group may also name a region or a branch, which many customers share.
  bool GroupIsCustomer() {
    constexpr size_t kFewestValues = 100;
    constexpr size_t kMostRowsEach = 40;
    if (!result_.group) return false;
    const DistinctValues& values = values_[*result_.group];
    return result_.group == result_.id || FindPeriodOf(values, result_.table, values_) ||
           (values.size() >= kFewestValues && kMostRowsEach * values.size() >= values.present());
  }

  void TakeAsKey(const RowList& columns, const DistinctValues& key) {
    owners_.JoinEqual(key);
    if (result_.customer_key.empty())
      result_.customer_key = Take(ColumnNames(result_.table), columns);
  }

  void GuessTheTarget(TargetNeed need) {
    const TargetGuess guess = GuessTarget(result_.table, values_, as_of_);
    if (!guess.index) return RefuseOrWarn(need, guess.evidence);
    result_.target = guess.index;
    Assign(*guess.index, Role::kTarget, guess.evidence);
    context_.Note(fmt::format("The target is {}, because {}. --target overrules this.",
                              name(*guess.index), guess.evidence));
  }

  void RefuseOrWarn(TargetNeed need, const std::string& text) {
    if (need == TargetNeed::kRequired) throw InputError(text);
    context_.Warn(text);
  }

  void Label(size_t i, TargetNeed need) {
    const bool any_values = need == TargetNeed::kOnlyIfNamed && options_.positive.empty();
    if (any_values && column(i).spec.type == ColumnType::kNumber && values_[i].size() > kMostLabels)
      return;
    if (as_of_ && column(i).spec.date_order_guessed) {
      Fail(
          "{}, column {}: nothing shows whether the day or the month comes first, and that decides "
          "who had left by --as-of. Pass --date-order.",
          result_.table.name, name(i));
    }
    OutcomeColumn outcome = ReadOutcome(column(i), as_of_, /*trust_yes=*/true);
    if (!options_.positive.empty()) SetPositive(outcome, options_.positive, result_.table.name);
    column(i) = outcome.column;
    values_[i] = FindDistinct(column(i));
    if (outcome.positive.empty()) {
      if (!any_values) RefuseOrWarn(need, DescribeUnsettled(outcome, result_.table.name));
      if (values_[i].size() != 2) return;
      // Leaks and likeness are the same whichever value is which.
      outcome.level_labels =
          values_[i].counts[0] < values_[i].counts[1] ? Labels{1, 0} : Labels{0, 1};
    } else if (options_.positive.empty()) {
      context_.Note(
          fmt::format("{} means that a customer left, because {}. --positive overrules this.",
                      QuoteList(LevelsLabelled(outcome, 1)), outcome.evidence));
    }
    result_.summary.positive = outcome.positive;
    result_.exit_dates = outcome.exit_dates;
    result_.level_labels = outcome.level_labels;
    result_.written_labels = result_.labels = outcome.RowLabels();
    if (values_[i].missing > 0) {
      context_.Warn(
          fmt::format("The target {} is blank in {}, which count as neither left nor stayed, and "
                      "train no churn model.",
                      name(i), Counted(values_[i].missing, "row")));
    }
    if (const std::vector<std::string> fresh = LevelsLabelled(outcome, kUnknownLabel);
        !fresh.empty())
      context_.Note(
          fmt::format("Those with {} have no outcome yet. They are scored, but not learnt from.",
                      QuoteList(fresh)));
  }

  static std::vector<std::string> LevelsLabelled(const OutcomeColumn& outcome, int8_t label) {
    RowList codes = AllRows(outcome.level_labels.size());
    std::erase_if(codes, [&](size_t code) { return outcome.level_labels[code] != label; });
    return Take(outcome.column.spec.levels, codes);
  }

  void FindPanel() {
    const Groups owners = owners_.Build();
    if (!result_.time) {
      result_.time = FindPanelPeriod(result_.table, values_, owners);
      if (!result_.time) return;
      if (kept_[*result_.time]) return result_.time.reset();
      SetAside(*result_.time, Role::kTime, "is the period of a panel, which is validated forward",
               "each customer has one row in each");
    }
    const size_t time = *result_.time;
    result_.is_panel = IsInTimeOrder(column(time)) && AreSharedPeriods(values_[time], owners);
    if (result_.is_panel)
      MendPanelLabels(column(time), values_[time], owners, result_.labels, context_);
  }

  void ApplyTime() {
    if (result_.time && column(*result_.time).spec.date_order_guessed) {
      Fail(
          "{}, column {}: nothing shows whether the day or the month comes first, and that decides "
          "which rows are earlier. Pass --date-order.",
          result_.table.name, name(*result_.time));
    }
    for (size_t row = 0; as_of_ && result_.time && row < result_.labels.size(); ++row) {
      if (StartOfPeriod(column(*result_.time), row) > as_of_) result_.labels[row] = kUnknownLabel;
    }
    if (!AlignDates(result_, as_of_, context_)) return;
    for (size_t i = 0; i < width(); ++i) {
      if (column(i).spec.type == ColumnType::kDate) values_[i] = FindDistinct(column(i));
    }
  }

  // A dropped identifier still says which rows are one customer's.
  bool MayIdentify(size_t i) {
    return IsOpen(i) || column(i).spec.role == Role::kDropped ||
           column(i).spec.role == Role::kPersonal;
  }

  void FindNames() {
    if (result_.id) GroupRepeats(*result_.id);
    bool customers_known = result_.id || GroupIsCustomer();
    for (size_t i = 0; i < width(); ++i) {
      if (!MayIdentify(i) || i == result_.weight) continue;
      std::optional<Identifier> id = FindIdentifier(column(i), values_[i]);
      if (!id && KeysAFewCustomers(i))
        id = {Identifier::Rank::kNamedCustomer,
              "it is named like one, and has one row in each period"};
      const bool names_customer = id && id->rank == Identifier::Rank::kNamedCustomer;
      customers_known = customers_known || names_customer;
      const std::optional<std::string> personal = FindPersonal(column(i), values_[i]);
      if (personal && !names_customer) {
        if (IsOpen(i)) SetAsidePersonal(i, *personal);
        // One e-mail address or phone number in several rows is one customer.
        if (id || ReachesOnePerson(column(i), values_[i])) GroupRepeats(i);
      } else if (id) {
        TakeIdentifier(i, *id);
      }
    }
    if (!customers_known) FindSnapshotKey();
    if (result_.group && IsOpen(*result_.group))
      Assign(*result_.group, Role::kId, "--group names it");
    if (result_.customer_key.empty() && !customers_known) FindUnnamedCustomers();
    FindPersonalLabels();
  }

  // So few values under such a name could otherwise be kinds of account.
  bool KeysAFewCustomers(size_t i) {
    if (values_[i].size() < 2 || !ColumnName(column(i).spec.name).NamesCustomerKey()) return false;
    GroupBuilder owners(result_.table.rows());
    owners.JoinEqual(values_[i]);
    return FindPanelPeriod(result_.table, values_, owners.Build()).has_value();
  }

  void FindUnnamedCustomers() {
    RowList described = AllRows(width());
    std::erase_if(described, [&](size_t i) {
      return column(i).spec.role == Role::kId || i == result_.target || i == result_.time ||
             values_[i].size() < 2;
    });
    const RowList columns = FindFingerprint(result_.table, values_, described);
    if (columns.empty()) return;
    const DistinctValues key = Combine(values_, columns);
    TakeAsKey(columns, key);
    groups_.JoinEqual(key);
    context_.Note(fmt::format(
        "Rows with the same {} are taken to be one customer's, because those values come back "
        "together: {} in {} rows.",
        QuoteList(result_.customer_key, 5), Counted(key.size(), "customer"),
        Grouped(key.present())));
  }

  // Such as a payer's account beside their phone number, or a name in each of a customer's rows.
  void FindPersonalLabels() {
    const Groups built = owners_.Build();
    const std::vector<int32_t> owners(built.begin(), built.end());
    RowList personal = AllRows(width());
    std::erase_if(personal, [&](size_t i) { return column(i).spec.role != Role::kPersonal; });
    for (size_t i = 0; i < width(); ++i) {
      if (!IsOpen(i)) continue;
      const auto twin = std::find_if(personal.begin(), personal.end(), [&](size_t other) {
        return LabelsEach(column(i), values_[i], values_[other].codes);
      });
      if (twin != personal.end()) {
        SetAsidePersonal(i, "it goes one for one with " + name(*twin));
      } else if (!result_.customer_key.empty() && LabelsEach(column(i), values_[i], owners)) {
        SetAsidePersonal(i, "each customer has a value of their own");
      }
    }
  }

  void SetAsidePersonal(size_t i, const std::string& evidence) {
    SetAside(i, Role::kPersonal, "is personal, and never a feature", evidence);
  }

  void TakeIdentifier(size_t i, const Identifier& id) {
    if (IsOpen(i)) {
      SetAside(i, Role::kId, "is an identifier", id.evidence);
      const std::pair standing(id.rank, values_[i].size());
      if (options_.id.empty() && standing > id_standing_)
        std::tie(id_standing_, result_.id) = std::pair(standing, i);
    }
    if (result_.group != i) GroupRepeats(i);
  }

  // Any column that is constant for a customer, such as an income, looks like the key. Only the
  // likeliest is taken: by its name or role, then by being text, then by coming first.
  void FindSnapshotKey() {
    std::vector<size_t> candidates = AllRows(width());
    const auto likelihood = [&](size_t i) {
      const Role role = column(i).spec.role;
      return std::pair(
          role == Role::kId || role == Role::kPersonal || ColumnName(column(i).spec.name).NamesId(),
          !column(i).IsNumeric());
    };
    std::stable_sort(candidates.begin(), candidates.end(),
                     [&](size_t a, size_t b) { return likelihood(a) > likelihood(b); });
    for (const size_t i : candidates) {
      if (kept_[i] || i == result_.target || i == result_.time) continue;
      const std::optional<size_t> period = FindSnapshotPeriod(result_.table, values_, i);
      if (!period) continue;
      if (column(i).spec.role == Role::kId) return;
      return TakeIdentifier(i, {Identifier::Rank::kNamedId,
                                "each of its values comes once in each " + name(*period)});
    }
  }

  void GroupRepeats(size_t i) {
    if (values_[i].size() == values_[i].present()) return;
    GroupBuilder joined = owners_;
    joined.JoinEqual(values_[i]);
    size_t largest = 0;
    for (const size_t row : values_[i].first_rows) largest = std::max(largest, joined.SizeAt(row));
    // Such as an id of 0 for every unknown customer.
    std::vector<size_t> sizes = values_[i].counts;
    std::sort(sizes.begin(), sizes.end());
    if (5 * largest > result_.table.rows() && largest > 12 * sizes[(sizes.size() - 1) / 2]) {
      return context_.Warn(
          fmt::format("Column {} repeats, but does not group its rows, because one group would "
                      "hold {}. --group overrules this.",
                      name(i), Counted(largest, "row")));
    }
    groups_.JoinEqual(values_[i]);
    TakeAsKey({i}, values_[i]);
    context_.Note(fmt::format(
        "Rows with the same {} stay on one side of every split: it has {} values in {} rows.",
        name(i), Grouped(values_[i].size()), Grouped(values_[i].present())));
  }

  void TidyLevels() {
    for (size_t i = 0; i < width(); ++i) {
      if (!IsOpen(i) || column(i).spec.type != ColumnType::kCategory) continue;
      const std::vector<std::string> replaced = MergeSpellings(column(i), LevelKey);
      if (replaced.empty()) continue;
      values_[i] = FindDistinct(column(i));
      // Pages show warnings, so the example is of a common level.
      const std::vector<HolderCount> holders = CountHolders(values_[i], owners_.Build());
      std::string example;
      for (size_t code = 0; code < holders.size() && example.empty(); ++code) {
        const auto merged = std::find(replaced.begin(), replaced.end(),
                                      column(i).Text(values_[i].first_rows[code]));
        if (holders[code].IsCommon() && merged != replaced.end())
          example = fmt::format(", such as {} into {}", Quote(merged[-1]), Quote(*merged));
      }
      context_.Warn(fmt::format("Column {}: merged {} of a level{}. --keep overrules this.",
                                name(i), Counted(replaced.size() / 2, "other spelling"), example));
    }
  }

  void FindLeaks() {
    const std::vector<RowList> folds =
        DealFolds(LabelledRows(result_.labels), groups_.Build(), result_.labels, 5,
                  {context_.seed(), Purpose::kScreening});
    std::vector<std::optional<Suspicion>> suspicions(width());
    ParallelFor(context_, width(), [&](size_t i) {
      if (!IsOpen(i)) return;
      suspicions[i] = FindLeak(column(i), values_[i], result_.labels, folds);
      for (size_t other = 0; other < width() && column(i).spec.type == ColumnType::kDate; ++other) {
        if (suspicions[i] || column(other).spec.type != ColumnType::kNumber ||
            column(other).spec.role != Role::kFeature)
          continue;
        suspicions[i] = FindEndDateLeak(column(i), column(other), result_.labels, folds);
      }
    });
    for (size_t i = 0; i < width(); ++i) {
      const std::optional<Suspicion>& suspicion = suspicions[i];
      if (!suspicion) continue;
      if (suspicion->is_leak) {
        SetAside(i, Role::kLeak, "is set aside as a leak", suspicion->evidence);
      } else {
        context_.Warn(
            fmt::format("Column {} may be a leak, because {}. If it was not known before the "
                        "customer left, pass it to --drop.",
                        name(i), suspicion->evidence));
      }
    }
  }

  void FindUnusable() {
    for (size_t i = 0; i < width(); ++i) {
      if (!IsOpen(i)) continue;
      if (values_[i].size() == 0 || (values_[i].size() == 1 && values_[i].missing == 0)) {
        SetAside(i, Role::kConstant, "is not used",
                 values_[i].size() == 0 ? "it is empty" : "it never varies");
      } else if (const std::optional<std::string> evidence = FindFreeText(column(i), values_[i])) {
        SetAside(i, Role::kFreeText, "is not used", *evidence);
      }
    }
  }

  void FindCopies() {
    std::vector<const Column*> features;
    std::vector<const DistinctValues*> feature_values;
    std::vector<const DistinctValues*> described;
    for (size_t i = 0; i < width(); ++i) {
      const Role role = column(i).spec.role;
      if (role != Role::kId && role != Role::kPersonal) described.push_back(&values_[i]);
      if (role != Role::kFeature) continue;
      features.push_back(&column(i));
      feature_values.push_back(&values_[i]);
    }
    result_.summary.duplicate_rows = CountRepeats(described);
    // Where known customers have several rows each, a row that two of them share is a coincidence,
    // and joining such rows would chain everyone together.
    if (3 * CountCustomers(owners_.Build()) <= 2 * result_.table.rows()) return;
    JoinUnlikelyTwins(feature_values, owners_);
    if (const size_t joined = JoinExactCopies(feature_values, context_.seed(), groups_)) {
      const std::string text = fmt::format(
          "Exact copies: {} the features of another row, more than chance gives. Copies stay on "
          "one side of every split.",
          joined == 1 ? "1 row has" : Grouped(joined) + " rows have");
      if (50 * joined >= result_.table.rows()) {
        context_.Warn(text);
      } else {
        context_.Note(text);
      }
    }
    const NearCopies near =
        JoinNearCopies(features, feature_values, result_.labels, groups_, context_);
    if (near.joined == 0) return;
    context_.Warn(
        fmt::format("{} rows are near copies of other rows: they differ in the target {:.2f} times "
                    "as often as merely similar rows do. "
                    "They stay on one side of every split, but some may have been missed, so the "
                    "scores may remain optimistic. "
                    "If a column names the customer, pass it to --group.",
                    Grouped(near.joined), near.disagreement));
  }

  ScreenedTable Finish() {
    TableSummary& summary = result_.summary;
    for (size_t i = 0; i < width(); ++i) {
      const Role role = column(i).spec.role;
      if (role == Role::kId || role == Role::kPersonal || role == Role::kFreeText) {
        column(i) = ToText(std::move(column(i)));
      } else if (column(i).spec.type == ColumnType::kText && role != Role::kLeak &&
                 role != Role::kDropped) {
        column(i) = ToCategory(column(i));
      }
      summary.columns.push_back(Summarize(column(i), values_[i]));
      summary.columns.back().reason = reasons_[i];
    }
    result_.groups = groups_.Build();
    if (!result_.group || GroupIsCustomer()) {
      for (size_t row = 0; row < result_.groups.size(); ++row)
        owners_.Join(row, result_.groups[row]);
    }
    result_.owners = owners_.Build();
    for (size_t row = 0; row < result_.groups.size(); ++row)
      summary.groups += result_.groups[row] == row ? 1 : 0;
    double labelled = 0;
    double positives = 0;
    for (const size_t row : summary.positive.empty() ? RowList() : LabelledRows(result_.labels)) {
      const double weight = result_.weight ? column(*result_.weight).numbers[row] : 1;
      labelled += weight;
      positives += weight * result_.labels[row];
    }
    summary.labelled = std::llround(labelled);
    summary.positives = std::llround(positives);
    summary.name = result_.table.name;
    summary.rows = result_.table.rows();
    if (result_.target) summary.target = column(*result_.target).spec.name;
    summary.warnings = context_.warnings();
    return std::move(result_);
  }

  ScreenedTable result_;
  const RoleOptions& options_;
  Context& context_;
  std::optional<double> as_of_;
  // By column.
  std::vector<DistinctValues> values_;
  std::vector<std::string> reasons_;
  std::vector<bool> kept_;
  // The rank and the distinct values of the best identifier so far.
  std::pair<Identifier::Rank, size_t> id_standing_{};
  GroupBuilder groups_;
  GroupBuilder owners_;
};

}  // namespace

ScreenedTable Screen(Table table, const RoleOptions& options, TargetNeed need, Context& context) {
  const Stage stage(context, "screen");
  if (table.rows() == 0) Fail("{} has no rows.", table.name);
  return Screener(std::move(table), options, context).Run(need);
}

}  // namespace churnlab
