#include "data/io/sums_filter.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "base/parallel.h"
#include "base/text.h"
#include "data/io/typing/raw_column.h"
#include "data/table/column_name.h"
#include "data/table/number_parser.h"

namespace churnlab {
namespace {

constexpr std::array kDecimalMarks = {'.', ','};

std::optional<ParsedNumber> FigureIn(const Cell& cell, char mark) {
  if (cell.kind == Cell::Kind::kNumber) return ParseNumber(ValueText(cell), '.');
  return ParseNumber(cell.text, cell.stored_number ? '.' : mark);
}

bool IsWords(const Cell& cell) {
  return !cell.text.empty() && !FigureIn(cell, '.') && !FigureIn(cell, ',');
}

bool SaysTotal(const Cell& cell) {
  return IsWords(cell) && ColumnName(cell.text).Mentions(Term::kTotal);
}

// A row with more is no total.
constexpr size_t kMostWordsInATotal = 2;

}  // namespace

void SumsFilter::Sum::Add(const Cell& cell, size_t rows) {
  const bool stored = cell.kind == Cell::Kind::kNumber;
  if (!stored && !HasDigit(cell.text)) return;
  bool counts = false;
  for (size_t mark = 0; mark < kDecimalMarks.size(); ++mark) {
    const double value =
        stored ? cell.value : FigureIn(cell, kDecimalMarks.at(mark)).value_or(ParsedNumber()).value;
    by_mark.at(mark) += static_cast<double>(rows) * value;
    counts = counts || value != 0;
  }
  terms += counts ? rows : 0;
}

void SumsFilter::Sum::Add(const Sum& other) {
  for (size_t mark = 0; mark < by_mark.size(); ++mark) by_mark.at(mark) += other.by_mark.at(mark);
  terms += other.terms;
}

void SumsFilter::OnHeader(Header header) {
  origin_ = header.origin;
  subtotals_ = totals_ = std::vector<Sum>(header.names.size());
  next_.OnHeader(std::move(header));
}

bool SumsFilter::Matches(std::span<const Cell> cells, std::span<const Sum> sums,
                         size_t fewest_terms) {
  for (size_t i = 0; i < cells.size(); ++i) {
    for (size_t mark = 0; mark < kDecimalMarks.size() && sums[i].terms >= fewest_terms; ++mark) {
      const std::optional<ParsedNumber> figure = FigureIn(cells[i], kDecimalMarks.at(mark));
      const double sum = sums[i].by_mark.at(mark);
      if (figure && sum != 0 &&
          std::abs(figure->value - sum) <= 0.5 * std::pow(10.0, -figure->written_decimals))
        return true;
    }
  }
  return false;
}

void SumsFilter::ReleaseHeld() {
  if (const std::optional<Record> earlier = std::exchange(held_, std::nullopt))
    PassOn(earlier->Cells(), earlier->position);
}

void SumsFilter::OnRow(std::span<const Cell> cells, size_t position) {
  ReleaseHeld();
  if (rows_ > kMostSummedRows) return next_.OnRow(cells, position);
  size_t words = 0;
  for (size_t i = 0; i < cells.size() && words <= kMostWordsInATotal; ++i)
    words += IsWords(cells[i]) ? 1 : 0;
  const bool has_blank = CountFilled(cells) < cells.size();
  const bool labelled = words <= kMostWordsInATotal && std::ranges::any_of(cells, SaysTotal);
  if (by_label_)
    return has_blank && labelled ? WarnSkipped(position) : next_.OnRow(cells, position);
  // In a full row, "Total Care" may be a plan, and a small number equal a short sum by luck.
  const size_t fewest_terms = has_blank ? 2 : 4;
  if (labelled &&
      (Matches(cells, totals_, fewest_terms) || Matches(cells, subtotals_, fewest_terms))) {
    if (only_last_) {
      held_.emplace(cells, position);
      return;
    }
    subtotals_.assign(cells.size(), {});
    return WarnSkipped(position);
  }
  if (has_blank && words == 0 && Matches(cells, totals_, 4)) {
    held_.emplace(cells, position);
    return;
  }
  PassOn(cells, position);
}

void SumsFilter::OnColumns(const ColumnBatch& batch) {
  if (batch.rows == 0) return;
  ReleaseHeld();
  if (rows_ <= kMostSummedRows && !AddUpPlainRows(batch)) return RowHandler::OnColumns(batch);
  next_.OnColumns(batch);
}

bool SumsFilter::AddUpPlainRows(const ColumnBatch& batch) {
  std::vector<RawColumn> columns(batch.columns);
  std::vector<Sum> sums(batch.columns);
  // By column and row, whether the cell is words.
  std::vector<std::vector<uint8_t>> words(batch.columns);
  ParallelFor(context_, batch.columns, [&](size_t i) {
    batch.append(i, columns[i]);
    if (columns[i].kind() != Cell::Kind::kText) {
      for (size_t row = 0; row < batch.rows; ++row) sums[i].Add(columns[i].At(row), 1);
      return words[i].resize(batch.rows);
    }
    std::vector<uint8_t> by_entry;
    for (const Entry& entry : columns[i].Entries({})) {
      sums[i].Add({entry.text, entry.stored_number}, entry.count);
      by_entry.push_back(IsWords({entry.text}) ? 1 : 0);
    }
    words[i] = columns[i].Expand<uint8_t>(by_entry, 0);
  });
  for (size_t row = 0; row < batch.rows; ++row) {
    size_t count = 0;
    bool has_blank = false;
    for (size_t i = 0; i < batch.columns && count <= kMostWordsInATotal; ++i)
      count += words[i][row];
    for (size_t i = 0; i < batch.columns && count <= kMostWordsInATotal; ++i) {
      if (words[i][row] != 0 && SaysTotal(columns[i].At(row))) return false;
      has_blank = has_blank || (row + 1 == batch.rows && columns[i].At(row).blank());
    }
    if (has_blank && count == 0) return false;
  }
  if (by_label_) return true;
  rows_ += batch.rows;
  for (size_t i = 0; i < batch.columns; ++i) {
    totals_[i].Add(sums[i]);
    subtotals_[i].Add(sums[i]);
  }
  return true;
}

void SumsFilter::PassOn(std::span<const Cell> cells, size_t position) {
  ++rows_;
  for (size_t i = 0; i < cells.size(); ++i) {
    Sum own;
    own.Add(cells[i], 1);
    totals_[i].Add(own);
    subtotals_[i].Add(own);
  }
  next_.OnRow(cells, position);
}

void SumsFilter::Finish() {
  if (held_) WarnSkipped(held_->position);
}

void SumsFilter::WarnSkipped(size_t position) {
  context_.Warn(
      fmt::format("{} is a Totals row, holding the sums of the rows above, and was skipped.",
                  origin_.At(position)));
}

}  // namespace churnlab
