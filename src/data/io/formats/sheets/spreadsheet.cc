#include "data/io/formats/sheets/spreadsheet.h"

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "base/limits.h"
#include "base/subtask.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "data/io/formats/table_cutter.h"
#include "data/table/columns.h"

namespace churnlab {
namespace {

// Reads just enough of a sheet to tell its columns, and whether it is more than a summary.
class SheetProbe final : public RowHandler {
 public:
  static constexpr size_t kEnoughRows = 2 * kMinChurners;

  SheetProbe(const Spreadsheet& book, size_t sheet, const ReadJob& job) {
    Subtask silent(job.context, 1, [](double /*fraction*/) {});
    const ReadJob probe{job.location, job.options, silent.context(), *this};
    try {
      TableCutter cutter({}, probe);
      book.ForEachRow(sheet, {}, probe, [&](const Record& row, bool /*hidden*/) {
        cutter.Add(row.Cells(), row.position);
        if (rows == kEnoughRows) throw Enough();
      });
      cutter.Finish();
    } catch (const Enough&) {
    } catch (const InputError&) {
      // A fault matters only in the sheet that is chosen, and reading it will find the fault again.
    }
  }

  void OnHeader(Header header) override {
    for (const std::string& heading : header.names) names.push_back(HeadingName(heading));
  }
  void OnRow(std::span<const Cell> /*cells*/, size_t /*position*/) override {
    rows = std::min(rows + 1, kEnoughRows);
  }
  void OnProgress(double /*fraction*/) override {}

  std::vector<std::string> names;
  size_t rows = 0;

 private:
  struct Enough {};
};

// Those of the sheets that have all the columns that a model needs, or else a wanted one.
std::vector<size_t> FittingSheets(const Spreadsheet& book, const std::vector<size_t>& sheets,
                                  const ReadJob& job) {
  if (job.needed.empty() && !job.options.wanted_column) return {};
  std::vector<size_t> fitting;
  std::map<size_t, size_t> rows;
  size_t most_rows = 1;
  for (const size_t sheet : sheets) {
    const SheetProbe probe(book, sheet, job);
    most_rows = std::max(most_rows, rows[sheet] = probe.rows);
    const auto has = [&](const std::string& name) {
      return FindName(probe.names, name).has_value();
    };
    if (job.needed.empty() ? std::ranges::any_of(probe.names, job.options.wanted_column)
                           : std::ranges::all_of(job.needed, has)) {
      fitting.push_back(sheet);
    }
  }
  // A summary of churn by plan has the target's name too.
  const size_t fewest_rows = job.needed.empty() ? most_rows : 1;
  std::erase_if(fitting, [&](size_t sheet) { return rows[sheet] < fewest_rows; });
  return fitting;
}

size_t ChooseSheet(const Spreadsheet& book, const std::vector<SheetTab>& tabs, const ReadJob& job) {
  std::vector<std::string> names;
  for (const SheetTab& tab : tabs) names.emplace_back(Trim(tab.name));
  if (!job.options.sheet.empty()) {
    if (const auto index = FindName(names, job.options.sheet)) return *index;
    Fail(
        "{} has no sheet {}.{} Pass [[sheet]] one of {}; for the table of [[score]], "
        "[[score-sheet]].",
        job.location, Quote(job.options.sheet), DidYouMean(job.options.sheet, names),
        QuoteList(names));
  }
  if (tabs.size() == 1) return 0;
  std::vector<size_t> values;
  std::vector<size_t> filled;
  for (size_t i = 0; i < tabs.size(); ++i) {
    const bool passed_over = tabs[i].hidden || FindName(job.options.other_parts, names[i]);
    if (values.emplace_back(passed_over ? 0 : book.CountValues(i)) > 0) filled.push_back(i);
  }
  if (filled.empty()) return 0;
  if (filled.size() == 1 && !job.options.other_parts.empty()) return filled.front();
  if (job.is_list && filled.size() > 1)
    Fail("{} has the sheets {}. Put the whole list on one sheet, in a file of its own.",
         job.location, QuoteList(names));

  const std::vector<size_t> fitting = FittingSheets(book, filled, job);
  if (!job.needed.empty() && fitting.size() > 1) {
    Fail(
        "{}: the sheets {} all have the model's columns. Name the one to read with [[sheet]] or, "
        "for the table of [[score]], [[score-sheet]].",
        job.location, QuoteList(Take(names, fitting)));
  }
  const std::vector<size_t>& rivals = fitting.empty() ? filled : fitting;
  const size_t best =
      *std::ranges::max_element(rivals, {}, [&](size_t sheet) { return values[sheet]; });
  const std::string choice =
      Message("{}: reading sheet {}, the {} of {}{}. [[sheet]] picks another.", job.location,
              Quote(names[best]), fitting.size() == 1 ? "only one" : "fullest", QuoteList(names),
              fitting.empty()      ? ""
              : job.needed.empty() ? " that has a column named like the target"
                                   : " that has the model's columns");
  const auto is_close = [&](size_t sheet) { return 2 * values[sheet] > values[best]; };
  if (fitting.size() > 1 || std::ranges::count_if(rivals, is_close) > 1) {
    job.context.Warn(choice);
  } else {
    job.context.Note(choice);
  }
  return best;
}

// Gives every cell of a merged range the value of its first. It comes after the cutter, so that a
// title or a total that is merged across the table still looks like one.
class MergeFiller final : public RowHandler {
 public:
  MergeFiller(std::vector<MergedRange> ranges, RowHandler& next)
      : ranges_(std::move(ranges)), next_(next) {
    std::ranges::sort(ranges_, std::greater(), &MergedRange::top);
  }

  void OnHeader(Header header) override {
    names_ = header.names;
    next_.OnHeader(std::move(header));
  }

  void OnRow(std::span<const Cell> cells, size_t position) override {
    for (; !ranges_.empty() && ranges_.back().top <= position; ranges_.pop_back()) {
      MergedRange range = ranges_.back();
      if (range.top < position || range.left >= cells.size()) continue;
      // A lone value across a row is a heading.
      if (CountFilled(cells) == 1) range.right = range.left;
      const Cell& first = cells[range.left];
      open_[range.left] = {range, std::string(first.text), first.stored_number};
    }
    std::erase_if(open_, [&](const auto& open) { return open.second.range.bottom < position; });
    if (open_.empty()) return next_.OnRow(cells, position);
    std::vector<Cell> filled(cells.begin(), cells.end());
    for (const auto& [left, open] : open_) {
      for (size_t i = left; i <= open.range.right && i < filled.size(); ++i) {
        if (filled[i].text.empty() && (i == left || !names_[i].empty()))
          filled[i] = {open.text, open.stored_number};
      }
    }
    next_.OnRow(filled, position);
  }

  void OnProgress(double fraction) override { next_.OnProgress(fraction); }

 private:
  struct Open {
    MergedRange range;
    std::string text;
    bool stored_number;
  };

  // Those not yet reached, the nearest last.
  std::vector<MergedRange> ranges_;
  RowHandler& next_;
  std::vector<std::string> names_;
  // By first column.
  std::map<size_t, Open> open_;
};

}  // namespace

void ReadSpreadsheet(const Spreadsheet& book, const ReadJob& job) {
  const std::vector<SheetTab> tabs = book.Tabs();
  const size_t sheet = ChooseSheet(book, tabs, job);
  const Origin origin{.name = tabs.size() == 1 ? job.location
                                               : fmt::format("{} (sheet {})", job.location,
                                                             Quote(tabs[sheet].name))};
  MergeFiller filler(book.Merges(sheet), job.handler);
  const ReadJob filling{job.location, job.options, job.context, filler, job.is_list};
  TableCutter cutter(origin, filling);
  size_t last_row = 0;
  size_t hidden_rows = 0;
  book.ForEachRow(sheet, origin, job, [&](const Record& row, bool hidden) {
    if (row.position > last_row + 1) cutter.Add({}, last_row + 1);
    last_row = row.position;
    if (hidden && !row.texts.empty()) ++hidden_rows;
    cutter.Add(row.Cells(), row.position);
  });
  cutter.Finish();
  if (hidden_rows == 0) return;
  job.context.Warn(fmt::format(
      "{}: read {} hidden by a filter or by hand. To leave them out, copy the visible rows to a "
      "new sheet.",
      origin.name, Counted(hidden_rows, "row")));
}

}  // namespace churnlab
