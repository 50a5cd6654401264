#include "data/io/formats/table_cutter.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "data/io/formats/furniture.h"
#include "data/table/column_name.h"

namespace churnlab {
namespace {

constexpr size_t kOpeningRecords = 100;
constexpr size_t kMostHeldRows = 20;

}  // namespace

void TableCutter::Add(std::span<const Cell> cells, size_t position) {
  if (!names_.empty()) return AddBelowHeader(cells, position);
  if (position < job_.options.header_row.value_or(0)) return;
  if (opening_.empty() && CountFilled(cells) == 0) return;
  opening_.emplace_back(cells, position);
  if (opening_.size() == kOpeningRecords) StartTable();
}

size_t TableCutter::JoinHeader(size_t& index) {
  for (const size_t upper : {index, index - 1}) {
    if (upper >= opening_.size() - 1) continue;
    const std::span<const Record> below = std::span(opening_).subspan(upper + 2);
    if (upper == index && IsUnitsRow(opening_[upper + 1], below) &&
        CountFilled(opening_[upper].Cells()) >= opening_[upper + 1].texts.size()) {
      break;
    }
    auto names = JoinHeaderRows(opening_[upper], opening_[upper + 1], below);
    if (!names) continue;
    index = upper + 1;
    job_.context.Warn(fmt::format("{} and the next {} are read together as the column names.",
                                  origin_.At(opening_[upper].position), origin_.unit));
    opening_[index].stored_numbers.resize(names->size());
    opening_[index].texts = std::move(*names);
    return upper;
  }
  return index;
}

void TableCutter::StartTable() {
  const std::optional<size_t> row = job_.options.header_row;
  if (row && (opening_.empty() || opening_.front().position != *row)) {
    Fail("{} is blank or past the end. Check [[header-row]].", origin_.At(*row));
  }
  if (opening_.empty()) Fail("{} is empty. It needs column names and rows.", origin_.name);
  if (!row && job_.options.may_lack_header && StartsWithData(opening_)) {
    Record names;
    for (size_t i = 0; i < opening_.front().texts.size(); ++i)
      names.Set(i, fmt::format("column_{}", i + 1), /*stored_number=*/false);
    opening_.insert(opening_.begin(), std::move(names));
    job_.context.Note(fmt::format("{} has no header, so its columns are called column_1 and so on.",
                                  origin_.name));
  }
  size_t index = row ? 0 : FindHeader(opening_).value_or(0);
  const size_t top = JoinHeader(index);
  const Record& header = opening_[index];
  std::span<const Record> below = std::span(opening_).subspan(index + 1);
  if (top > 0) {
    WarnSkipped(
        opening_[top].position - 1, "",
        fmt::format("above the column names on {} {}{}", origin_.unit, opening_[top].position,
                    job_.is_list ? "" : Message(" ([[header-row]] overrules this)")));
  }
  if (!row && job_.options.as_written && HasValue(header)) {
    Fail(
        "{} holds numbers or dates, and would be published as the column names. Add a header, or "
        "pass [[header-row]] if it is one.",
        origin_.At(header.position));
  }
  if (!row && !job_.is_list && 2 * CountValues(header) > header.texts.size()) {
    job_.context.Warn(
        Message("{} is taken as the column names, but looks like data. Add a header, or pass "
                "[[header-row]].",
                origin_.At(header.position)));
  }

  if (!below.empty() && IsUnitsRow(below.front(), below.subspan(1))) {
    WarnSkipped(1, "",
                fmt::format("of units or dashes below the column names ({} {})", origin_.unit,
                            below.front().position));
    below = below.subspan(1);
  }

  names_ = header.texts;
  if (is_sheet()) {
    for (const Record& record : below) names_.resize(std::max(names_.size(), record.texts.size()));
  } else {
    // One filled cell is a note, unless the table has only one column.
    const size_t most_in_a_note = CountFilled(header.Cells()) > 1 ? 1 : 0;
    const auto all_data_rows = [&](const auto& holds) {
      return std::ranges::all_of(below, [&](const Record& record) {
        return CountFilled(record.Cells()) <= most_in_a_note || holds(record.texts);
      });
    };
    while (names_.back().empty() &&
           all_data_rows([&](const auto& texts) { return texts.size() < names_.size(); })) {
      names_.pop_back();
    }
    trailing_delimiter_ = below.size() > 1 && all_data_rows([&](const auto& texts) {
                            return texts.size() == names_.size() + 1 && texts.back().empty();
                          });
  }
  for (size_t i = 0; i + 1 < below.size(); ++i) {
    if (!IsTotalsRow(below[i + 1].Cells()) && CountFilled(below[i + 1].Cells()) > 1)
      LearnLabel(below[i].Cells());
  }
  job_.handler.OnHeader({.origin = origin_, .names = names_});
  for (const Record& record : below) AddBelowHeader(record.Cells(), record.position);
  opening_.clear();
}

void TableCutter::AddBelowHeader(std::span<const Cell> cells, size_t position) {
  const size_t filled = CountFilled(cells);
  if (filled == 0) {
    ++blank_run_;
    return;
  }
  if (std::ranges::equal(cells, names_, {}, &Cell::text)) {
    ++repeated_headers_;
    return;
  }
  if (job_.options.as_written) {
    if (!IsPlainlyNoRow(cells)) return Emit(cells, position);
    return job_.context.Warn(fmt::format("{} looks like a totals row or a note, and was skipped.",
                                         origin_.At(position)));
  }
  const bool set_apart = blank_run_ > 0 || !held_.empty();
  const bool note = names_.size() > 2 && filled == 1 && (set_apart || IsNote(cells));

  if ((note || IsTotals(cells)) && held_.size() < kMostHeldRows) {
    held_.emplace_back(cells, position);
    return;
  }
  ReleaseHeld();
  blanks_ += std::exchange(blank_run_, 0);
  Emit(cells, position);
}

bool TableCutter::IsSurelyData(std::span<const Cell> start) const {
  return CountFilled(start) >= std::min<size_t>(2, columns()) && !IsTotalsRow(start) &&
         !std::ranges::equal(start, std::span(names_).first(start.size()), {}, &Cell::text) &&
         !(origin_.delimiter == '|' && IsDrawnRule(start));
}

void TableCutter::AddData(const ColumnBatch& batch) {
  ReleaseHeld();
  if (!job_.options.as_written) blanks_ += std::exchange(blank_run_, 0);
  rows_ += batch.rows;
  job_.handler.OnColumns(batch);
}

bool TableCutter::IsTotals(std::span<const Cell> cells) const {
  return names_.size() > 1 && IsTotalsRow(cells) && !level_labels_.contains(FirstText(cells));
}

bool TableCutter::IsPlainlyNoRow(std::span<const Cell> cells) const {
  const size_t filled = CountFilled(cells);
  if (names_.size() > 2 && filled == 1) return true;
  return names_.size() > 1 && IsTotalsRow(cells) &&
         (filled < names_.size() || ColumnName(FirstText(cells)).Mentions(Term::kTotal));
}

// A label is a level if it leads a row inside the table that no subtotal would resemble.
void TableCutter::LearnLabel(std::span<const Cell> cells) {
  const bool like_data = CountFilled(cells) == names_.size() || !IsTotalsRow(cells);
  if (like_data && IsTotalsLabel(FirstText(cells))) level_labels_.emplace(FirstText(cells));
}

void TableCutter::ReleaseHeld() {
  for (const Record& record : held_) {
    const std::vector<Cell> cells = record.Cells();
    LearnLabel(cells);
    if (IsTotals(cells)) {
      job_.context.Warn(fmt::format("{} looks like a totals row, and was skipped: {}.",
                                    origin_.At(record.position), QuoteList(record.texts, 3)));
      continue;
    }
    Emit(cells, record.position);
  }
  held_.clear();
}

void TableCutter::Emit(std::span<const Cell> cells, size_t position) {
  ++rows_;
  if (trailing_delimiter_ && cells.size() == names_.size() + 1 && cells.back().text.empty()) {
    cells = cells.first(names_.size());
  }
  if (cells.size() == names_.size()) return job_.handler.OnRow(cells, position);
  if (!is_sheet()) {
    Fail("{}: found {} where the header has {}. {}", origin_.At(position),
         Counted(cells.size(), "cell"), names_.size(),
         cells.size() > names_.size()
             ? Message("Put quotes around a cell that holds the delimiter, or "
                       "check [[delimiter]] and [[header-row]].")
             : "Complete or remove the line; the file may be cut short.");
  }
  if (cells.size() > names_.size()) {
    job_.context.Warn(
        fmt::format("{}: cells to the right of the table were skipped.", origin_.name));
  }
  padded_.assign(cells.begin(), cells.end());
  padded_.resize(names_.size());
  job_.handler.OnRow(padded_, position);
}

void TableCutter::Finish() {
  if (names_.empty()) StartTable();
  if (rows_ == 0) ReleaseHeld();
  for (const Record& record : held_) {
    std::vector<std::string> texts = record.texts;
    std::erase(texts, "");
    job_.context.Warn(fmt::format("{} looks like a totals row or a note, and was skipped: {}.",
                                  origin_.At(record.position), QuoteList(texts, 3)));
  }
  WarnSkipped(blanks_, "blank ", "inside the table");
  WarnSkipped(repeated_headers_, "", "repeating the column names");
}

void TableCutter::WarnSkipped(size_t count, std::string_view kind, std::string_view detail) const {
  if (count == 0) return;
  job_.context.Warn(fmt::format("{}: skipped {} {}.", origin_.name,
                                Counted(count, std::string(kind) + origin_.unit), detail));
}

}  // namespace churnlab
