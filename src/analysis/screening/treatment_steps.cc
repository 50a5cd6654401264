#include "analysis/screening/balance.h"
#include "analysis/screening/spellings.h"
#include "analysis/screening/steps.h"
#include "base/fail.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "data/table/column_name.h"
#include "data/table/levels.h"

namespace churnlab {
namespace {

// kMissingCode if it is the blanks.
int32_t FindUntreated(Screening& work, const Column& arms) {
  const std::vector<std::string>& levels = arms.spec.levels;
  const std::string& given = work.options.treatment.untreated;
  const bool has_blanks = std::ranges::count(arms.codes, kMissingCode) > 0;
  if (!given.empty()) {
    if (const std::optional<int32_t> code = LevelIndex(arms.spec).Find(given)) return *code;
    if (has_blanks && IsPlaceholder(given)) return kMissingCode;
    Fail("{}, column {}: no row has {}. Pass [[untreated]] one of {}.", work.dataset.table.name,
         Quote(arms.spec.name), Quote(given), QuoteList(levels));
  }
  // Under a name such as "control", a yes means no offer.
  const bool marks_untreated = ColumnName(arms.spec.name).Mentions(Term::kUntreated);
  RowList found = AllRows(levels.size());
  std::erase_if(found, [&](size_t code) {
    const std::optional<bool> truth = TruthValue(levels[code]);
    return truth ? *truth != marks_untreated || levels[code] == "t" || levels[code] == "T"
                 : !ColumnName(levels[code]).Mentions(Term::kUntreated);
  });
  if (found.size() > 1 || (found.empty() && (!has_blanks || marks_untreated))) {
    Fail("{}, column {}: pass [[untreated]] the value for no offer, one of {}.",
         work.dataset.table.name, Quote(arms.spec.name), QuoteList(levels));
  }
  work.context.Note(Message("{} means no offer. [[untreated]] overrules this.",
                            found.empty() ? "A blank" : Quote(levels[found[0]])));
  return found.empty() ? kMissingCode : static_cast<int32_t>(found[0]);
}

void RequireArms(const Screening& work, const Treatment& treatment) {
  constexpr size_t kFewestRows = 10;
  const Dataset& dataset = work.dataset;
  std::vector<size_t> sizes(treatment.names.size());
  for (const size_t row : CountedRows(dataset, LabelledRows(treatment.labels))) {
    if (treatment.arms[row] >= Treatment::kUntreated) ++sizes[treatment.arms[row]];
  }
  if (sizes.size() < 2)
    Fail("{}, column {}: nobody had an offer.", dataset.table.name,
         Quote(dataset.NameOf(treatment.column)));
  for (size_t arm = 0; arm < sizes.size(); ++arm) {
    if (sizes[arm] >= kFewestRows) continue;
    Fail("{} has {} with an outcome in {}. Each group needs at least {}.", dataset.table.name,
         Counted(sizes[arm], "customer"),
         sizes[arm] < kFewestCustomers && arm > 0 ? "one of the offers"
                                                  : Quote(treatment.names[arm]),
         kFewestRows);
  }
}

// The data cannot tell a harmful offer from one that went to the riskiest, and offers mostly do. So
// more leaving among those with an offer suggests a choice, unless the groups are equal as by lot.
bool LooksAimedAtTheRisky(const Treatment& treatment, const RowList& rows) {
  std::vector<Proportion> arms(treatment.names.size());
  for (const size_t row : rows) {
    Proportion& arm = arms[treatment.arms[row]];
    arm = {arm.hits + treatment.labels[row], arm.rows + 1};
  }
  return !treatment.vouched &&
         std::any_of(arms.begin() + 1, arms.end(), [&](const Proportion& arm) {
           return RateDifference(arms[0], arm).high < 0 &&
                  std::abs(arm.rows - arms[0].rows) > 2.5 * std::sqrt(arm.rows + arms[0].rows);
         });
}

// Of the rows that do not have the column's usual value, or blank.
struct Unusual {
  // Whether the untreated have none, and so many of the others do that it is no chance.
  bool only_treated = false;
  // Whether they all have the rarer outcome, beyond chance.
  bool settle_outcome = false;
  // Whether they leave clearly more often than both the untreated and the rest of those with an
  // offer, in a campaign that looks aimed.
  bool are_riskier = false;
};

Unusual FindUnusual(const DistinctValues& values, const Treatment& treatment, const RowList& rows) {
  constexpr double kBeyondChance = -12;
  std::vector<double> untreated(values.size() + 1);
  std::array<double, 2> outcomes{};
  for (const size_t row : rows) {
    untreated[values.codes[row] + 1] += treatment.arms[row] == Treatment::kUntreated ? 1 : 0;
    ++outcomes.at(treatment.labels[row]);
  }
  const auto usual =
      static_cast<int32_t>(std::ranges::max_element(untreated) - untreated.begin() - 1);
  const int8_t rarer = outcomes[1] < outcomes[0] ? 1 : 0;
  double count = 0;
  double without_offer = 0;
  double with_rarer = 0;
  // The unusual, the untreated and the rest.
  std::array<Proportion, 3> kinds;
  for (const size_t row : rows) {
    Proportion& kind = kinds.at(values.codes[row] != usual                     ? 0
                                : treatment.arms[row] == Treatment::kUntreated ? 1
                                                                               : 2);
    kind = {kind.hits + treatment.labels[row], kind.rows + 1};
    if (values.codes[row] == usual) continue;
    ++count;
    without_offer += treatment.arms[row] == Treatment::kUntreated ? 1 : 0;
    with_rarer += treatment.labels[row] == rarer ? 1 : 0;
  }
  const auto all = static_cast<double>(rows.size());
  return {without_offer == 0 && count * std::log1p(-untreated[usual + 1] / all) < kBeyondChance,
          with_rarer >= 0.99 * count && count * std::log(outcomes.at(rarer) / all) < kBeyondChance,
          kinds[2].rows > 0 && RateDifference(kinds[0], kinds[1]).low > 0 &&
              RateDifference(kinds[0], kinds[2]).low > 0 && LooksAimedAtTheRisky(treatment, rows)};
}

struct OfferTiming {
  // Completes "..., because". Empty if the column may have been known before the offer.
  std::string came_after{};
  // Otherwise, whether it differs between the groups.
  bool chose_offer = false;
};

OfferTiming FindTiming(const Column& column, const DistinctValues& values,
                       const Treatment& treatment, const BalanceTest& test, size_t columns) {
  const ColumnName name(column.spec.name);
  const bool is_earlier = name.Mentions(Term::kAboutOutcome) || name.Mentions(Term::kStart) ||
                          name.HasWord({"before", "pre", "history"});
  if (!is_earlier && (name.Mentions(Term::kAfterwards) ||
                      (name.HasWord({"post"}) && !name.HasWord({"code", "paid", "count"}))))
    return {"its name says so"};
  const Unusual unusual = FindUnusual(values, treatment, test.rows());
  const auto [plain, given_outcome] = test.Of(column);
  if (unusual.settle_outcome && given_outcome.PValue() > 0.001)
    return {"it is filled in only with one outcome"};
  const bool differs = plain.PValue() * static_cast<double>(columns) < 0.01;
  const bool is_response =
      name.SaysOnly(Term::kResponse, {Term::kFiller}) ||
      name.SaysOnly(Term::kSuccess, {Term::kFiller}) ||
      (name.Mentions(Term::kResponse) && name.HasWord({"offer", "campaign", "call", "email"}));
  if (differs && is_response && !is_earlier && (values.size() <= 2 || unusual.only_treated))
    return {"it is named like a response, and differs between the groups"};
  if (differs && treatment.vouched) return {"it differs between groups that were drawn by lot"};
  // A flag of high risk that the untreated lack is how the offer was chosen.
  if (unusual.only_treated && !name.Mentions(Term::kAboutOutcome) && !unusual.are_riskier)
    return {"it varies only among those who had an offer"};
  // What led to the offer still differs by arm among those with one outcome. What followed from the
  // outcome no longer does.
  const bool follows_outcome =
      plain.PValue() < 1e-6 && given_outcome.PValue() > 0.001 &&
      3 * (given_outcome.statistic - given_outcome.freedom) < plain.statistic - plain.freedom;
  if (follows_outcome && !LooksAimedAtTheRisky(treatment, test.rows()))
    return {"it differs between the groups only as far as the outcome does"};
  return {"", differs};
}

}  // namespace

void ReadTreatment(Screening& work, size_t i) {
  constexpr size_t kMostArms = 20;
  Dataset& dataset = work.dataset;
  const TreatmentOptions& options = work.options.treatment;
  Column arms = ToCategory(work.column(i));
  MergeSpellings(arms, [](const std::string& level) {
    std::string key = LevelKey(level);
    std::ranges::replace(key, '_', ' ');
    return key;
  });
  if (arms.spec.levels.size() > kMostArms) {
    Fail("{}, column {}: [[treatment]] takes up to {} offers, and this has {} values.",
         dataset.table.name, work.name(i), kMostArms, Grouped(arms.spec.levels.size()));
  }
  const int32_t untreated = FindUntreated(work, arms);
  Treatment treatment{.column = i,
                      .names = {untreated == kMissingCode ? "" : arms.spec.levels[untreated]},
                      .labels = dataset.outcome.labels,
                      .vouched = options.randomised};
  // By code, after the blank.
  std::vector<int8_t> by_code = {untreated == kMissingCode ? Treatment::kUntreated
                                                           : Treatment::kUnknown};
  for (const std::string& level : arms.spec.levels) {
    const bool is_outside = arms.spec.name == kListColumn && level == kNotListed;
    if (is_outside || std::ssize(by_code) == untreated + 1) {
      by_code.push_back(is_outside ? Treatment::kOutside : Treatment::kUntreated);
    } else if (IsPlaceholder(level)) {
      by_code.push_back(by_code.front());
    } else {
      by_code.push_back(static_cast<int8_t>(treatment.names.size()));
      treatment.names.push_back(level);
    }
  }
  for (const int32_t code : arms.codes) treatment.arms.push_back(by_code[code + 1]);
  if (const size_t unknown = std::ranges::count(treatment.arms, Treatment::kUnknown); unknown > 0)
    work.context.Warn(
        fmt::format("Left out {} with a blank {}.", Counted(unknown, "row"), work.name(i)));
  RequireArms(work, treatment);
  const std::string target = dataset.NameOf(dataset.outcome.column);
  const std::optional<bool> positive = TruthValue(dataset.summary.positive);
  if (positive == false) treatment.checks.good_outcome = target;
  if (positive == true && IsGoodOutcome(target)) {
    work.context.Warn(
        Message("{} looks like a good outcome, yet [[positive]] says that its {} means leaving. "
                "Every effect has the sign that follows from that.",
                Quote(target), Quote(dataset.summary.positive)));
  }
  dataset.treatment = std::move(treatment);
}

void FindLaterColumns(Screening& work, Treatment& treatment) {
  treatment.labels = work.dataset.outcome.labels;
  const BalanceTest test(work.dataset, treatment, work.owners.Build());
  RowList open = AllRows(work.width());
  std::erase_if(open, [&](size_t i) {
    return !work.IsOpen(i) || work.column(i).spec.type == ColumnType::kText;
  });
  std::vector<OfferTiming> timings(open.size());
  ParallelFor(work.context, open.size(), [&](size_t k) {
    timings[k] =
        FindTiming(work.column(open[k]), work.values[open[k]], treatment, test, open.size());
  });
  for (size_t k = 0; k < open.size(); ++k) {
    work.chose_offer[open[k]] = timings[k].chose_offer;
    if (timings[k].came_after.empty()) continue;
    work.SetAside(open[k], Role::kLeak, "is set aside as coming after the offer",
                  timings[k].came_after);
    treatment.checks.later_columns.push_back(work.column(open[k]).spec.name);
  }
}

}  // namespace churnlab
