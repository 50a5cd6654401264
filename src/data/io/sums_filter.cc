#include "data/io/sums_filter.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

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

}  // namespace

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

void SumsFilter::OnRow(std::span<const Cell> cells, size_t position) {
  if (const std::optional<Record> earlier = std::exchange(held_, std::nullopt))
    PassOn(earlier->Cells(), earlier->position);
  if (rows_ > kMostSummedRows) return next_.OnRow(cells, position);
  const auto says_total = [](const Cell& cell) {
    return IsWords(cell) && ColumnName(cell.text).Mentions(Term::kTotal);
  };
  size_t words = 0;
  for (size_t i = 0; i < cells.size() && words <= 2; ++i) words += IsWords(cells[i]) ? 1 : 0;
  const bool has_blank = CountFilled(cells) < cells.size();
  if (by_label_) {
    const bool total = has_blank && words <= 2 && std::ranges::any_of(cells, says_total);
    return total ? WarnSkipped(position) : next_.OnRow(cells, position);
  }
  // In a full row, "Total Care" may be a plan, and a small number equal a short sum by luck.
  const size_t fewest_terms = has_blank ? 2 : 4;
  if (words <= 2 && std::ranges::any_of(cells, says_total) &&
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
  if (held_ || rows_ <= kMostSummedRows) return RowHandler::OnColumns(batch);
  next_.OnColumns(batch);
}

void SumsFilter::PassOn(std::span<const Cell> cells, size_t position) {
  ++rows_;
  for (size_t i = 0; i < cells.size(); ++i) {
    const bool stored = cells[i].kind == Cell::Kind::kNumber;
    if (!stored && !HasDigit(cells[i].text)) continue;
    bool counts = false;
    for (size_t mark = 0; mark < kDecimalMarks.size(); ++mark) {
      const double value =
          stored ? cells[i].value
                 : FigureIn(cells[i], kDecimalMarks.at(mark)).value_or(ParsedNumber()).value;
      totals_[i].by_mark.at(mark) += value;
      subtotals_[i].by_mark.at(mark) += value;
      counts = counts || value != 0;
    }
    totals_[i].terms += counts ? 1 : 0;
    subtotals_[i].terms += counts ? 1 : 0;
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
