#include "audit/compared.h"

#include <cmath>
#include <numeric>

#include "base/fail.h"
#include "base/text.h"
#include "table/levels.h"

namespace churnlab {
namespace {

void AppendNumbers(const Column& source, const std::string& table, Column& stacked) {
  if (source.spec.type == stacked.spec.type) {
    stacked.numbers.insert(stacked.numbers.end(), source.numbers.begin(), source.numbers.end());
    return;
  }
  for (size_t row = 0; row < source.size(); ++row) {
    if (!source.IsMissing(row)) {
      Fail(
          "Column {} is a {} in the training table, but a {} in {}, with cells such as {}. --type "
          "reads it one way in all three tables.",
          Quote(stacked.spec.name), Name(stacked.spec.type), Name(source.spec.type), table,
          Quote(source.Text(row)));
    }
    stacked.numbers.push_back(NAN);
  }
}

// Other tools write TRUE as True, and 1 as 1.0. A level that is still unknown gets a new code.
void AppendLevels(const Column& source, Column& stacked) {
  std::vector<std::string>& levels = stacked.spec.levels;
  const LevelIndex index(stacked.spec);
  const DistinctValues values = FindDistinct(source);
  std::vector<int32_t> codes;
  for (const size_t row : values.first_rows) {
    const std::optional<int32_t> known = index.Find(source.Text(row));
    codes.push_back(known.value_or(static_cast<int32_t>(levels.size())));
    if (!known) levels.push_back(source.Text(row));
  }
  for (const int32_t code : values.codes)
    stacked.codes.push_back(code == kMissingCode ? kMissingCode : codes[code]);
}

Labels LabelsOf(const Column& target, const std::string& positive) {
  Labels labels;
  for (size_t row = 0; row < target.size(); ++row)
    labels.push_back(target.IsMissing(row) ? kUnknownLabel : target.Text(row) == positive ? 1 : 0);
  return labels;
}

}  // namespace

RowList Part::Rows() const {
  RowList rows(count);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

Compared Compared::Stack(const Table& train, const Table& holdout, const Table& synthetic,
                         const std::string& positive, Context& context) {
  constexpr size_t kMostLevels = 10;
  Compared compared{.table = {.name = synthetic.name},
                    .labels = {},
                    .train = {0, train.rows()},
                    .holdout = {train.rows(), holdout.rows()},
                    .synthetic = {train.rows() + holdout.rows(), synthetic.rows()},
                    .continuous = {}};
  RowList order;
  for (const Part part : {compared.train, compared.holdout, compared.synthetic}) {
    RowList rows = part.Rows();
    Shuffle(rows, {context.seed(), Purpose::kAuditRows, static_cast<uint32_t>(part.first)});
    order.insert(order.end(), rows.begin(), rows.end());
  }
  std::vector<std::string> absent;
  for (const Column& column : train.columns) {
    const ColumnSpec& spec = column.spec;
    if (spec.type == ColumnType::kText || spec.role == Role::kDropped) continue;
    context.ThrowIfCancelled();
    if (!synthetic.Find(spec.name)) {
      if (spec.role != Role::kLeak) absent.push_back(spec.name);
      continue;
    }
    Column stacked = column;
    for (const Table* other : {&holdout, &synthetic}) {
      if (column.IsNumeric()) {
        AppendNumbers(other->Get(spec.name), other->name, stacked);
      } else {
        AppendLevels(other->Get(spec.name), stacked);
      }
    }
    compared.table.columns.push_back(Take(stacked, order));
    compared.continuous.push_back(column.IsNumeric() && FindDistinct(column).size() > kMostLevels);
    if (spec.role == Role::kTarget && !positive.empty())
      compared.labels = LabelsOf(compared.table.columns.back(), positive);
  }
  if (compared.table.columns.empty()) {
    Fail("{} has no number, date or category in common with {}. Its columns are {}.",
         synthetic.name, train.name, QuoteList(ColumnNames(synthetic), 10));
  }
  if (!absent.empty())
    context.Warn(fmt::format("{} lacks {}: not audited.", synthetic.name, QuoteList(absent, 10)));
  return compared;
}

}  // namespace churnlab
