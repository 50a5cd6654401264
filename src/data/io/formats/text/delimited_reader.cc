#include <algorithm>
#include <set>

#include "base/text.h"
#include "churnlab/error.h"
#include "data/io/formats/furniture.h"
#include "data/io/formats/table_cutter.h"
#include "data/io/formats/text/bulk_reader.h"
#include "data/io/formats/text/csv_tokenizer.h"
#include "data/io/formats/text/text_formats.h"

namespace churnlab {
namespace {

struct Separation {
  char delimiter;
  // Several delimiters in a row are one.
  bool runs = false;
};

// Valid until `kept` or the tokenizer changes.
std::span<const Cell> CellsOf(const CsvTokenizer& records, Separation separation,
                              std::vector<Cell>& kept) {
  const std::span<const Cell> cells = records.cells();
  if (separation.delimiter == '|' && IsDrawnRule(cells)) return {};
  if (!separation.runs) return cells;
  kept.assign(cells.begin(), cells.end());
  std::erase_if(kept, [](const Cell& cell) { return cell.text.empty(); });
  return kept;
}

std::vector<Record> FirstRecords(std::string_view start, Separation separation) {
  constexpr size_t kRecords = 200;
  std::vector<Record> records;
  std::vector<Cell> kept;
  CsvTokenizer tokenizer({.delimiter = separation.delimiter},
                         std::string(start.substr(0, start.find_last_of("\r\n"))));
  try {
    while (records.size() < kRecords && tokenizer.Next()) {
      const std::span<const Cell> cells = CellsOf(tokenizer, separation, kept);
      if (CountFilled(cells) > 0) records.emplace_back(cells, tokenizer.line());
    }
  } catch (const InputError&) {
    // The sample may end inside quotes. A real fault is reported when the file is read.
  }
  return records;
}

// A few rows may be faulty, and are then refused by their line.
bool MostHaveWidth(std::span<const Record> rows, size_t width) {
  const auto fits = [&](const Record& row) { return row.texts.size() == width; };
  return !rows.empty() && 10 * std::ranges::count_if(rows, fits) >= 9 * std::ssize(rows);
}

// R's write.table starts each row with a name, for which the header has no cell. Decimal commas
// without quotes also give each row a cell too many, so between commas it takes more to show this.
bool HasRowNames(std::span<const Record> records, char delimiter, bool quoted) {
  if (records.size() < 2 || records.front().texts.size() < 2) return false;
  const std::span<const Record> rows = records.subspan(1);
  std::set<std::string_view> names;
  bool numbered = true;
  bool ends_blank = true;
  for (const Record& row : rows) {
    names.insert(row.texts.front());
    numbered = numbered && IsAllDigits(row.texts.front());
    ends_blank = ends_blank && row.texts.back().empty();
  }
  return MostHaveWidth(rows, records.front().texts.size() + 1) && names.size() == rows.size() &&
         !ends_blank && (delimiter == ',' ? numbered && quoted : numbered || quoted) &&
         !HasValue(records.front());
}

// A single column of phrases has spaces too, but seldom as many in every line, around a number.
bool SpacesExplain(std::span<const Record> records, std::optional<char> rival, bool quoted) {
  if (records.size() < 2) return false;
  const std::vector<std::string>& names = records.front().texts;
  const auto has_rival = [&](const std::string& name) { return rival && HasPart(name, *rival); };
  const std::span<const Record> rows = records.subspan(1);
  // Blank names after the first are padding.
  return names.size() >= (quoted ? 2 : 3) && std::count(names.begin() + 1, names.end(), "") == 0 &&
         std::ranges::none_of(names, has_rival) &&
         (quoted || std::ranges::any_of(rows, HasValue)) &&
         (MostHaveWidth(rows, names.size()) || HasRowNames(records, ' ', quoted));
}

Separation ChooseSeparation(std::string_view start, std::optional<char> guess, const ReadJob& job) {
  if (job.options.delimiter) return {*job.options.delimiter};
  for (const bool runs : {false, true}) {
    if (!job.is_list &&
        SpacesExplain(FirstRecords(start, {' ', runs}), guess, start.starts_with('"')))
      return {' ', runs};
  }
  return {guess.value_or(',')};
}

}  // namespace

void ReadDelimited(TextStream& text, std::optional<char> guess, const ReadJob& job,
                   size_t piece_bytes) {
  const std::string_view start = text.start();
  // Excel reads a first line of "sep=;" as naming the delimiter.
  const bool declared = start.starts_with("sep=") && start.find_first_of("\r\n") == 5;
  const Separation separation = declared ? Separation{job.options.delimiter.value_or(start[4])}
                                         : ChooseSeparation(start, guess, job);
  bool unnamed_first =
      !declared && job.options.header_row.value_or(1) == 1 &&
      HasRowNames(FirstRecords(start, separation), separation.delimiter, start.starts_with('"'));

  const Origin origin{.name = text.name(), .unit = "line", .delimiter = separation.delimiter};
  CsvTokenizer records(origin, "", [&](std::string& more) { return text.Append(more); });
  if (declared) records.Next();
  TableCutter cutter(origin, job);
  std::vector<Cell> kept;
  const auto take_record = [&] {
    if (!records.Next()) return false;
    const std::span<const Cell> cells = CellsOf(records, separation, kept);
    if (unnamed_first && CountFilled(cells) > 0) {
      std::vector<Cell> header(1);
      header.insert(header.end(), cells.begin(), cells.end());
      cutter.Add(header, records.line());
      unnamed_first = false;
    } else {
      cutter.Add(cells, records.line());
    }
    return true;
  };
  const bool in_bulk = piece_bytes > 0 && separation.delimiter != ' ';
  while (take_record()) {
    if (in_bulk && cutter.columns() > 0)
      ReadInBulk(text, records, cutter, piece_bytes, take_record, job.context);
  }
  cutter.Finish();
}

}  // namespace churnlab
