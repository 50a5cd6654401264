#include "models/privacy/column_survey.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/remedy.h"
#include "base/text.h"
#include "models/privacy/ranges.h"

namespace churnlab {
namespace {

// Of a column's share: for its type, and for its decimals or its way of writing dates.
constexpr double kTypePart = 0.15;
constexpr double kDecimalsPart = 0.1;
constexpr double kPatternPart = 0.25;
// A count within so many deviations of zero may be noise alone.
constexpr double kClearOfNoise = 3;
// For a count that would change how the whole column is read.
constexpr double kBeyondDoubt = 4.5;

class ColumnSurvey {
 public:
  ColumnSurvey(Ledger& ledger, const ColumnPlan& plan, SurveyShares shares, Context& context)
      : ledger_(ledger), plan_(plan), shares_(shares), left_(shares.schema), context_(context) {}

  std::optional<SurveyedColumn> Run(const PrivacyOptions& options) {
    spec_ = {.name = plan_.name, .role = plan_.is_target ? Role::kTarget : Role::kFeature};
    FindType(options);
    if (spec_.type == ColumnType::kNumber) FindDecimals();
    if (spec_.type == ColumnType::kDate) FindPattern();
    spec_.type == ColumnType::kCategory ? FindLevels() : FindRanges();
    if (pieces_.empty()) return std::nullopt;
    return Count();
  }

 private:
  Charge Take(Expense expense, double part) {
    left_ -= part * shares_.schema;
    return {expense, part * shares_.schema};
  }

  void FindType(const PrivacyOptions& options) {
    using enum CellKind;
    const std::optional<ColumnType> type = plan_.known.type;
    NoisyCounts kinds{std::vector<double>(kCellKinds)};
    if (type != ColumnType::kCategory && !(type == ColumnType::kNumber && options.decimal) &&
        !(type == ColumnType::kDate && options.date_order))
      kinds = ledger_.CountKinds(plan_.index, Take(Expense::kTypes, kTypePart));
    const auto rows = [&](auto... kind) {
      const auto clear = [&](double count) {
        return count > kClearOfNoise * kinds.sigma ? count : 0;
      };
      return (clear(kinds.counts[static_cast<size_t>(kind)]) + ...);
    };
    const double numbers = rows(kPlainNumber, kPointNumber, kCommaNumber, kDoubtfulNumber);
    const double dates = rows(kPlainDate, kDayFirstDate, kMonthFirstDate, kDoubtfulDate);
    // One postcode in ten may start with a zero, but no amount with decimals does.
    const bool has_codes = rows(kCode) > kBeyondDoubt * kinds.sigma &&
                           numbers == rows(kPlainNumber) && numbers >= dates;
    const bool is_text = has_codes || std::max(numbers, dates) <= 4 * rows(kText);
    spec_.type = type.value_or(is_text           ? ColumnType::kCategory
                               : numbers > dates ? ColumnType::kNumber
                                                 : ColumnType::kDate);
    const bool comma = rows(kCommaNumber) > rows(kPointNumber);
    spec_.decimal_comma = options.decimal.value_or(comma ? ',' : '.') == ',';
    spec_.date_order = options.date_order.value_or(rows(kMonthFirstDate) > rows(kDayFirstDate)
                                                       ? DateOrder::kMonthFirst
                                                       : DateOrder::kDayFirst);
    if (spec_.type == ColumnType::kNumber && !options.decimal && rows(kDoubtfulNumber) > 0 &&
        rows(kPointNumber, kCommaNumber) == 0) {
      context_.Warn(Message("Column {} is read with a decimal point. [[decimal]] overrules this.",
                            Quote(plan_.name)));
    }
    if (spec_.type == ColumnType::kDate && !options.date_order && rows(kDoubtfulDate) > 0 &&
        rows(kDayFirstDate, kMonthFirstDate) == 0) {
      context_.Warn(Message("Column {} is read with the day first. [[date-order]] overrules this.",
                            Quote(plan_.name)));
    }
  }

  // The most that clearly occur, or else the commonest.
  void FindDecimals() {
    if (plan_.known.decimals) {
      spec_.decimals = *plan_.known.decimals;
      return;
    }
    const auto [counts, sigma] =
        ledger_.CountDecimals(plan_.index, spec_, Take(Expense::kTypes, kDecimalsPart));
    spec_.decimals = static_cast<int>(std::ranges::max_element(counts) - counts.begin());
    for (int decimals = spec_.decimals; decimals <= kMostBinnedDecimals; ++decimals) {
      if (counts[decimals] > kBeyondDoubt * sigma) spec_.decimals = decimals;
    }
  }

  void FindPattern() {
    double most = 0;
    for (const auto& [pattern, rows] :
         ledger_.FindDatePatterns(plan_.index, spec_, Take(Expense::kTypes, kPatternPart))) {
      if (rows <= most) continue;
      most = rows;
      spec_.date_pattern = pattern;
    }
  }

  void FindLevels() {
    constexpr size_t kMostFoundLevels = 200;
    std::vector<std::string>& levels = spec_.levels = plan_.known.levels;
    if (levels.empty()) {
      const auto found = ledger_.FindLevels(plan_.index, {Expense::kLevels, left_});
      for (const auto& entry : found) levels.push_back(entry.first);
      std::ranges::stable_sort(levels, std::greater(),
                               [&](const std::string& level) { return found.at(level); });
      levels.resize(std::min(levels.size(), kMostFoundLevels));
    }
    std::ranges::sort(levels);
    for (size_t code = 0; code < levels.size(); ++code) AddValue(static_cast<double>(code));
  }

  void FindRanges() {
    // A smaller bin would be lost in the noise once it is split by another column.
    constexpr double kDeviationsInBin = 6;
    const std::vector<double>& edges = plan_.known.edges;
    if (edges.empty()) {
      pieces_ = FindPieces(ledger_, plan_, spec_, left_);
      AddOtherFlag();
      return GroupPieces(pieces_, kDeviationsInBin * ledger_.SigmaAt(shares_.counting));
    }
    for (size_t i = 1; i < edges.size(); ++i) {
      const double low = ToTicks(spec_, edges[i - 1]);
      const double high = ToTicks(spec_, edges[i]) - (i + 1 < edges.size() ? 1 : 0);
      if (low <= high) pieces_.push_back({low, high, 1, static_cast<uint16_t>(pieces_.size())});
    }
  }

  // A target that is nearly all 0 or all 1 has the other value too.
  void AddOtherFlag() {
    const auto is_all = [&](double flag) {
      return pieces_[0].low == flag && pieces_[0].high == flag;
    };
    if (plan_.is_target && spec_.type == ColumnType::kNumber && spec_.decimals == 0 &&
        pieces_.size() == 1 && (is_all(0) || is_all(1)))
      pieces_ = {{0, 0}, {1, 1}};
  }

  // Gives it a bin of its own, and returns that.
  uint16_t AddValue(double value) {
    const auto bin = static_cast<uint16_t>(pieces_.empty() ? 0 : pieces_.back().bin + 1);
    pieces_.push_back({value, value, 1, bin});
    return bin;
  }

  // Other levels and blanks each get a bin only if they show. Else they join the fullest bin.
  SurveyedColumn Count() {
    const bool category = spec_.type == ColumnType::kCategory;
    BinRule rule = RuleForPieces(spec_, pieces_);
    const uint16_t bins = rule.blank;
    if (category) rule.bins.push_back(bins + 1);
    ledger_.SetBins(plan_.index, rule);
    const NoisyCounts all = ledger_.Count({plan_.index}, {Expense::kCounting, shares_.counting});
    NoisyCounts kept{{all.counts.begin(), all.counts.begin() + bins}, all.sigma};
    const auto fullest =
        static_cast<uint16_t>(std::ranges::max_element(kept.counts) - kept.counts.begin());
    const auto settle = [&](uint16_t& bin, double value) {
      // A target is known to have a second value.
      const bool expected = plan_.is_target && kept.counts.size() == 1 && !std::isnan(value);
      const bool shows = all.counts[bin] > (expected ? 0 : kClearOfNoise + 0.5) * all.sigma;
      if (shows) kept.counts.push_back(all.counts[bin]);
      bin = shows ? AddValue(value) : fullest;
      return shows;
    };
    if (category && settle(rule.bins.back(), bins))
      NameOtherLevels(kept.counts.back() / std::reduce(all.counts.begin(), all.counts.end()));
    settle(rule.blank, NAN);
    ledger_.SetBins(plan_.index, rule);
    if (plan_.is_target && kept.counts.size() == 1) {
      context_.Warn(
          Message("Only one value of the target {} shows through the noise. Raise "
                  "[[epsilon]], or declare its levels with [[schema]].",
                  Quote(plan_.name)));
    }
    return {{spec_, pieces_}, kept};
  }

  void NameOtherLevels(double share) {
    std::string name = "SYN-1";
    for (int n = 2; std::ranges::binary_search(spec_.levels, name); ++n)
      name = fmt::format("SYN-{}", n);
    spec_.levels.push_back(name);
    context_.Warn(Message(
        "About {:.0f}% of column {} has levels that {}. The copy calls them all {}. Declare them "
        "with [[schema]] if they are public.",
        100 * std::clamp(share, 0.0, 1.0), Quote(plan_.name),
        plan_.known.levels.empty() ? "are too rare to publish" : "the schema lacks", Quote(name)));
  }

  Ledger& ledger_;
  const ColumnPlan& plan_;
  SurveyShares shares_;
  // Of the share for the schema.
  double left_;
  Context& context_;
  ColumnSpec spec_;
  std::vector<BinPiece> pieces_;
};

}  // namespace

size_t ThresholdsFor(const ColumnPlan& plan) {
  if (!plan.known.levels.empty()) return 0;
  const bool may_be_date = plan.known.type.value_or(ColumnType::kDate) == ColumnType::kDate;
  return (plan.known.edges.empty() ? 1 : 0) + (may_be_date ? 1 : 0);
}

std::optional<SurveyedColumn> SurveyColumn(Ledger& ledger, const ColumnPlan& plan,
                                           const PrivacyOptions& options, SurveyShares shares,
                                           Context& context) {
  return ColumnSurvey(ledger, plan, shares, context).Run(options);
}

}  // namespace churnlab
