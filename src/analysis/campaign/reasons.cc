#include "analysis/campaign/reasons.h"

#include <cmath>
#include <set>
#include <utility>

#include "base/fail.h"
#include "base/parallel.h"
#include "base/text.h"
#include "data/table/cell_format.h"

namespace churnlab {
namespace {

std::string Lead(const std::string& column) {
  const std::string name = Printable(column);
  // A spreadsheet would run the cell as a formula.
  const bool risky = name.find_first_of("=+-@") == 0;
  return (risky ? "“" + name + "”" : name) + " is ";
}

// The same words whatever the file's format.
std::string Plainly(const ColumnSpec& spec, double value, const std::optional<Dating>& dating) {
  if (spec.type != ColumnType::kDate) return FormatNumber(value);
  if (!dating) return FormatIsoDate(value);
  const double days = std::ceil((dating->as_of - value) / kSecondsPerDay);
  return Counted(std::llround(std::abs(days)), "day") + (days < 0 ? " ahead" : " ago");
}

}  // namespace

void CheckReasonOptions(const CampaignOptions& options, std::span<const std::string> columns) {
  constexpr int kMostReasons = 100;
  if (options.reasons < 0 || options.reasons > kMostReasons)
    Fail("[[reasons]] takes a number from 0 to {}, not {}.", kMostReasons, options.reasons);
  for (const std::string& name : options.hide_reason)
    RequireName(columns, name, "The training table", "hide-reason");
}

ReasonWriter::ReasonWriter(const ChurnModel::Parts& model, const CampaignOptions& options)
    : count_(options.reasons), dating_(model.dating) {
  CheckReasonOptions(options, model.columns);
  std::set<std::string> hidden;
  for (const std::string& name : options.hide_reason)
    hidden.insert(model.columns[FindName(model.columns, name).value_or(0)]);
  // That they are unlikely to buy is no reason why.
  const auto counts = [](const FeatureProfile& feature) { return feature.importance > 0; };
  if (model.logs && std::ranges::count_if(model.profile, counts) > 1)
    hidden.insert(model.logs->chance_of_none());
  auto profile = model.profile.begin();
  for (const ColumnSpec& spec : model.schema.columns) {
    if (spec.role != Role::kFeature) continue;
    const FeatureProfile& seen = *profile++;
    const std::string typical = Plainly(spec, seen.median, dating_);
    const Feature feature{&seen, Lead(spec.name), typical, " (typical: " + typical + ')',
                          static_cast<int32_t>(kinds_.size())};
    if (hidden.contains(spec.name)) continue;
    features_.push_back(feature);
    kinds_.push_back(feature.lead + "missing");
    std::vector<std::string> states = spec.levels;
    if (spec.type == ColumnType::kNumber) states = {"low", typical, "high"};
    if (spec.type == ColumnType::kDate) states = {"early", "typical", "late"};
    for (const std::string& state : states) kinds_.push_back(feature.lead + Printable(state));
  }
}

const std::string& ReasonWriter::ColumnOf(int32_t kind) const {
  static const std::string kNone;
  const auto next = std::ranges::upper_bound(features_, kind, {}, &Feature::first_kind);
  return next == features_.begin() ? kNone : std::prev(next)->profile->name;
}

Reasons ReasonWriter::Blank(size_t rows) const {
  Reasons reasons{{}, std::vector<int32_t>(rows, -1)};
  for (size_t place = 1; place <= count_; ++place) {
    reasons.columns.push_back(
        {.spec = {.name = fmt::format("reason_{}", place), .type = ColumnType::kText},
         .texts = std::vector<std::string>(rows)});
  }
  return reasons;
}

void ReasonWriter::Word(const Feature& feature, const Column& column, size_t row, size_t place,
                        Reasons& reasons) const {
  std::string& text = reasons.columns[place].texts[row];
  int32_t kind = feature.first_kind;
  if (column.IsMissing(row)) {
    text = kinds_[kind];
  } else if (column.IsNumeric()) {
    const double value = column.numbers[row];
    kind += value < feature.profile->median ? 1 : value == feature.profile->median ? 2 : 3;
    const std::string own = Plainly(column.spec, value, dating_);
    text.reserve(feature.lead.size() + own.size() + feature.aside.size());
    text.append(feature.lead)
        .append(own)
        .append(own == feature.typical ? "" : feature.aside.c_str());
  } else {
    text = kinds_[kind += 1 + column.codes[row]];
  }
  if (place == 0) reasons.main[row] = kind;
}

void ReasonWriter::Fill(const Classifier& classifier, const Table& table,
                        std::span<const size_t> rows, const Context& context,
                        Reasons& reasons) const {
  constexpr size_t kRowsPerTask = 1024;
  // Below this a value is rounding error.
  constexpr double kLeastValue = 1e-6;
  if (count_ == 0 || features_.empty()) return;
  std::vector<const Column*> columns;
  for (const Feature& feature : features_) columns.push_back(&table.Get(feature.profile->name));
  ParallelFor(context, (rows.size() + kRowsPerTask - 1) / kRowsPerTask, [&](size_t block) {
    const auto some = rows.subspan(block * kRowsPerTask,
                                   std::min(kRowsPerTask, rows.size() - block * kRowsPerTask));
    Explanations explanations = classifier.ExplainRoughly(table, some);
    std::vector<const std::vector<double>*> values;
    for (const Feature& feature : features_) values.push_back(&explanations[feature.profile->name]);
    std::vector<double> raises(features_.size());
    for (size_t i = 0; i < some.size(); ++i) {
      for (size_t f = 0; f < features_.size(); ++f)
        raises[f] = values[f]->empty() ? 0 : (*values[f])[i] - features_[f].profile->usual_shap;
      for (size_t place = 0; place < count_; ++place) {
        size_t best = 0;
        for (size_t f = 1; f < raises.size(); ++f) best = raises[f] > raises[best] ? f : best;
        if (!(std::exchange(raises[best], 0) > kLeastValue)) break;
        Word(features_[best], *columns[best], some[i], place, reasons);
      }
    }
  });
}

}  // namespace churnlab
