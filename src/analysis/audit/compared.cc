#include "analysis/audit/compared.h"

#include <cmath>
#include <numeric>
#include <unordered_map>

#include "base/fail.h"
#include "base/text.h"
#include "data/table/levels.h"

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
          "Column {} is a {} in the training table, but a {} in {}, with cells such as {}. "
          "[[type]] reads it one way in all three tables.",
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

// Adds a part's rows to `order`, in the order that Part describes, and their owners to `compared`.
Part AddPart(const RowList& owners, uint64_t seed, RowList& order, Compared& compared) {
  const size_t first = order.size();
  RowList rows = AllRows(owners.size());
  Shuffle(rows, {seed, Purpose::kAuditRows, static_cast<uint32_t>(first)});
  std::unordered_map<size_t, size_t> leading_rows;
  for (const size_t row : rows) leading_rows.try_emplace(owners[row], row);
  std::stable_partition(rows.begin(), rows.end(),
                        [&](size_t row) { return leading_rows[owners[row]] == row; });
  for (const size_t row : rows) {
    order.push_back(first + row);
    compared.owners.push_back(first + leading_rows[owners[row]]);
  }
  return {first, rows.size(), leading_rows.size()};
}

}  // namespace

RowList Part::Rows() const {
  RowList rows(count);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

std::vector<HolderCount> Compared::TrainingHolders(size_t column) const {
  std::vector<HolderCount> holders(values[column].size());
  for (size_t row = 0; row < train.count; ++row) {
    if (const int32_t code = values[column].codes[row]; code != kMissingCode)
      holders[code].Add(owners[row]);
  }
  return holders;
}

Compared Compared::Stack(const OwnedRows& train, const OwnedRows& holdout,
                         const OwnedRows& synthetic, const std::string& positive,
                         Context& context) {
  constexpr size_t kMostLevels = 10;
  Compared compared;
  compared.table.name = synthetic.table.name;
  RowList order;
  compared.train = AddPart(train.owners, context.seed(), order, compared);
  compared.holdout = AddPart(holdout.owners, context.seed(), order, compared);
  compared.synthetic = AddPart(synthetic.owners, context.seed(), order, compared);
  compared.places = order;
  std::vector<std::string> absent;
  for (const Column& column : train.table.columns) {
    const ColumnSpec& spec = column.spec;
    if (spec.type == ColumnType::kText || spec.role == Role::kDropped) continue;
    context.ThrowIfCancelled();
    if (!synthetic.table.Find(spec.name)) {
      if (spec.role != Role::kLeak) absent.push_back(spec.name);
      continue;
    }
    Column stacked = column;
    for (const Table* other : {&holdout.table, &synthetic.table}) {
      if (column.IsNumeric()) {
        AppendNumbers(other->Get(spec.name), other->name, stacked);
      } else {
        AppendLevels(other->Get(spec.name), stacked);
      }
    }
    compared.table.columns.push_back(Take(stacked, order));
    compared.values.push_back(FindDistinct(compared.table.columns.back()));
    compared.continuous.push_back(column.IsNumeric() && FindDistinct(column).size() > kMostLevels);
    if (spec.role == Role::kTarget && !positive.empty())
      compared.labels = LabelsOf(compared.table.columns.back(), positive);
  }
  if (compared.table.columns.empty()) {
    Fail("{} has no number, date or category in common with {}. Its columns are {}.",
         synthetic.table.name, train.table.name, QuoteList(ColumnNames(synthetic.table), 10));
  }
  if (!absent.empty())
    context.Warn(
        fmt::format("{} lacks {}: not audited.", synthetic.table.name, QuoteList(absent, 10)));
  return compared;
}

}  // namespace churnlab
