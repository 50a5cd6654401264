#include "models/predict/outcomes.h"

#include "base/text.h"
#include "data/table/levels.h"

namespace churnlab {
namespace {

// A batch has its target as text. The years are those of IsNever.
bool IsExitDate(const std::string& text) {
  return text == kExitDateLevel ||
         (text.size() >= (text.starts_with("19") || text.starts_with("20") ? 4 : 5) &&
          HasDigit(text) &&
          std::ranges::none_of(
              std::array{"0000-", "0001", "1899", "1900", "2099", "2100", "2999", "9999"},
              [&](const char* year) { return text.find(year) != std::string::npos; }));
}

}  // namespace

const ColumnSpec& TargetOf(const Schema& schema) {
  return *std::ranges::find(schema.columns, Role::kTarget, &ColumnSpec::role);
}

Outcomes ReadOutcomes(const Table& batch, const Schema& schema, const Labels& level_labels,
                      bool exit_dates) {
  Outcomes outcomes{Labels(batch.rows(), kUnknownLabel), {}};
  const ColumnSpec& trained = TargetOf(schema);
  const Column* target = FindColumn(batch, trained.name);
  if (target == nullptr) return outcomes;
  if (exit_dates) {
    for (size_t row = 0; row < batch.rows(); ++row)
      outcomes.labels[row] = IsExitDate(target->Text(row)) ? 1 : 0;
    return outcomes;
  }
  const LevelIndex known(trained);
  Labels by_code;
  for (const std::string& level : target->spec.levels) {
    std::optional<int32_t> code = known.Find(level);
    for (const auto& [stored, label] : target->spec.value_labels) {
      if (!code && label == level) code = known.Find(stored);
    }
    by_code.push_back(code ? level_labels[*code] : kUnknownLabel);
    if (!code && !IsPlaceholder(level)) outcomes.strange.push_back(level);
  }
  for (size_t row = 0; row < batch.rows(); ++row) {
    if (!target->IsMissing(row)) outcomes.labels[row] = by_code[target->codes[row]];
  }
  return outcomes;
}

}  // namespace churnlab
