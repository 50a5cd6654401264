#include "data/io/typing/raw_table.h"

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"

namespace churnlab {

std::string HeadingName(std::string_view heading) {
  // A header cell wrapped over two lines names the same column as one that is not.
  const std::string name(Trim(Printable(heading)));
  return name.empty() ? "unnamed" : name;
}

void RequireTrainableSize(const Origin& origin, size_t cells) {
  if (cells <= kMaxTrainingCells) return;
  Fail(
      "{} has more than {} cells, which is the limit for training. Train on a sample; scoring has "
      "no limit.",
      origin.name, Grouped(kMaxTrainingCells));
}

void RawTable::OnHeader(Header header) {
  header_ = std::move(header);
  std::vector<std::string>& names = header_.names;
  if (names.empty() || names.size() > kMaxColumns) {
    Fail("{} has {}. It needs at least one, and the limit is {}.", origin().name,
         Counted(names.size(), "column"), Grouped(kMaxColumns));
  }
  for (std::string& name : names) name = Trim(Printable(name));
  const std::set<std::string> written(names.begin(), names.end());
  std::set<std::string> taken;
  for (std::string& name : names) {
    unnamed_.push_back(name.empty());
    const std::string base = HeadingName(name);
    std::string unique = base;
    for (int n = 2; taken.contains(unique) || (unique != name && written.contains(unique)); ++n) {
      unique = fmt::format("{}_{}", base, n);
    }
    if (!name.empty() && unique != name) {
      context_.Warn(fmt::format("{} has more than one column named {}; a later one is called {}.",
                                origin().name, Quote(name), Quote(unique)));
    }
    name = *taken.insert(unique).first;
  }
  header_.labels.resize(names.size());
  columns_.resize(names.size());
}

void RawTable::OnRow(std::span<const Cell> cells, size_t position) {
  constexpr size_t kRowsBetweenChecks = 1024;
  if (rows() % kRowsBetweenChecks == 0) context_.ThrowIfCancelled();
  RequireTrainableSize(origin(), (rows() + 1) * cells.size());
  for (size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].text.size() > kMaxCellBytes) RefuseLongCell(origin().At(position), i);
    columns_[i].Add(cells[i]);
  }
  positions_.push_back(position);
  had_rows_ = true;
}

void RawTable::OnColumns(const ColumnBatch& batch) {
  RequireTrainableSize(origin(), (rows() + batch.rows) * batch.columns);
  ParallelFor(context_, batch.columns, [&](size_t i) { batch.append(i, columns_[i]); });
  for (size_t row = 0; row < batch.rows; ++row) positions_.push_back(batch.first_position + row);
  had_rows_ = true;
}

void RawTable::RefuseLongCell(const std::string& place, size_t column) const {
  Fail("{}, column {}: a cell is over {} MB, which is the limit.", place, Quote(names()[column]),
       kMaxCellBytes >> 20);
}

RawTable RawTable::TakeRows() {
  RawTable taken(context_, progress_);
  taken.header_ = header_;
  taken.unnamed_ = unnamed_;
  taken.columns_ = std::exchange(columns_, std::vector<RawColumn>(columns_.size()));
  taken.positions_ = std::exchange(positions_, {});
  return taken;
}

void RawTable::RequireRows() const {
  if (!had_rows_) Fail("{} has column names but no rows. Check the export.", origin().name);
}

std::string RawTable::EntryPlace(size_t column, size_t entry) const {
  const std::vector<int32_t>& codes = columns_[column].codes();
  return RowPlace(std::ranges::find(codes, static_cast<int32_t>(entry)) - codes.begin());
}

std::vector<Entry> RawTable::Entries(size_t column, std::span<const std::string> missing) const {
  std::vector<Entry> entries = columns_[column].Entries(missing);
  for (size_t i = 0; i < entries.size(); ++i) {
    if (entries[i].text.size() > kMaxCellBytes) RefuseLongCell(EntryPlace(column, i), column);
    if (ValidUtf8Length(entries[i].text) == entries[i].text.size()) continue;
    Fail(
        "{}, column {}: this is not UTF-8 text. Save the table as UTF-8 or, for SPSS, Stata and "
        "SAS, pass [[encoding]].",
        EntryPlace(column, i), Quote(names()[column]));
  }
  return entries;
}

}  // namespace churnlab
