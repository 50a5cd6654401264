#include "data/io/formats/furniture.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "data/io/typing/date_parser.h"
#include "data/table/levels.h"
#include "data/table/number_parser.h"

namespace churnlab {
namespace {

size_t Filled(const Record& record) { return CountFilled(record.Cells()); }

// Names do not come again lower in their column, as levels do.
bool RecursBelow(const Record& record, std::span<const Record> below) {
  return std::ranges::any_of(below, [&](const Record& other) {
    if (other.texts == record.texts) return false;
    for (size_t i = 0; i < std::min(record.texts.size(), other.texts.size()); ++i) {
      if (!record.texts[i].empty() && record.texts[i] == other.texts[i]) return true;
    }
    return false;
  });
}

const Cell* FirstFilled(std::span<const Cell> cells) {
  const auto found = std::ranges::find_if(cells, [](const Cell& c) { return !c.text.empty(); });
  return found == cells.end() ? nullptr : &*found;
}

}  // namespace

std::string_view FirstText(std::span<const Cell> cells) {
  const Cell* first = FirstFilled(cells);
  return first == nullptr ? "" : first->text;
}

bool IsTotalsLabel(std::string_view text) {
  constexpr size_t kLongestLabel = 32;
  // Most rows start with an identifier, such as C1042.
  const auto is_plain = [](char c) { return IsDigit(c) || IsAsciiLetter(c); };
  if (text.size() > kLongestLabel || (HasDigit(text) && std::ranges::all_of(text, is_plain)))
    return false;
  // As in "Total:" and "Total (60 accounts)".
  const std::string word =
      Fold(Trim(text.substr(0, std::min(text.find_first_of(":("), text.find("：")))));
  return IsOneOf(word, {"total", "totals", "grand total", "subtotal", "sum", "average", "mean",
                        "count", "overall", "summe", "gesamt", "totale", "totaal", "合计", "总计",
                        "總計", "合計", "小计"});
}

bool IsValue(std::string_view text) {
  return ParseNumber(text, '.') || ParseNumber(text, ',') || ScanDate(text);
}

size_t CountValues(const Record& record) { return std::ranges::count_if(record.texts, IsValue); }

std::optional<size_t> FindHeader(std::span<const Record> records) {
  size_t widest = 0;
  for (const Record& record : records) widest = std::max(widest, Filled(record));
  std::optional<size_t> best;
  for (size_t i = 0; i < records.size(); ++i) {
    const size_t filled = Filled(records[i]);
    if (filled == 0) continue;
    if (!best) best = i;
    const Record& leader = records[*best];
    const size_t leader_filled = Filled(leader);
    // pandas and R leave the name of their row counter blank.
    const bool only_counter_unnamed = leader.texts.size() == widest && leader.texts[0].empty();
    if (leader_filled + (only_counter_unnamed ? 1 : 0) >= widest) break;
    if (i == best) continue;
    const bool leader_is_title = 2 * leader_filled <= widest;
    const size_t values = CountValues(records[i]);
    // Below a mere title, names may be years or months.
    const bool named = leader_is_title ? values < filled : values == 0;
    if (filled > leader_filled && named && !RecursBelow(records[i], records.subspan(i + 1))) {
      best = i;
    } else if (!leader_is_title && 2 * filled > widest && filled >= leader_filled &&
               (values > CountValues(leader) || CountValues(leader) == 0)) {
      break;  // The data has begun.
    }
  }
  return best;
}

bool StartsWithData(std::span<const Record> records) {
  constexpr size_t kEpochDigits = 9;
  const auto has_time = [](const Record& record, size_t i) {
    return i < record.texts.size() &&
           (ScanDate(record.texts[i]) ||
            (record.texts[i].size() >= kEpochDigits && ParseNumber(record.texts[i], '.')));
  };
  for (size_t i = 0; records.size() > 1 && i < records[0].texts.size(); ++i) {
    if (has_time(records[0], i) && has_time(records[1], i) && Filled(records[0]) > 1) return true;
  }
  return false;
}

std::optional<std::vector<std::string>> JoinHeaderRows(const Record& upper, const Record& lower,
                                                       std::span<const Record> below) {
  if (lower.position != upper.position + 1 || Filled(upper) < 2 || HasValue(lower) ||
      std::ranges::any_of(lower.texts, IsPlaceholder) || RecursBelow(lower, below) ||
      2 * std::ranges::count_if(below, HasValue) <= std::ssize(below)) {
    return std::nullopt;
  }
  std::vector<std::string> groups = upper.texts;
  std::vector<std::string> names = lower.texts;
  names.resize(std::max(names.size(), groups.size()));
  groups.resize(names.size());
  bool grouped = false;
  std::map<std::string, size_t> uses;
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) {
      std::swap(names[i], groups[i]);
    } else if (i > 0 && !groups[i - 1].empty() && IsOneOf(groups[i], {"", groups[i - 1]})) {
      groups[i] = groups[i - 1];
      grouped = true;
    }
    ++uses[names[i]];
  }
  if (!grouped) return std::nullopt;
  for (size_t i = 0; i < names.size(); ++i) {
    if (!groups[i].empty() && uses[names[i]] > 1) names[i] = groups[i] + ' ' + names[i];
  }
  return names;
}

bool IsUnitsRow(const Record& record, std::span<const Record> below) {
  constexpr size_t kFewestRows = 3;
  const auto is_rule = [](const std::string& text) {
    return text.size() > 1 && text.find_first_not_of("-=") == std::string::npos;
  };
  if (!record.texts.empty() && std::ranges::all_of(record.texts, is_rule)) return true;
  for (size_t i = 0; i < record.texts.size(); ++i) {
    const std::string& text = record.texts[i];
    if (text.empty()) continue;
    const auto holds_value = [i](const Record& row) {
      return i < row.texts.size() && IsValue(row.texts[i]);
    };
    const bool above_values = 2 * std::ranges::count_if(below, holds_value) > std::ssize(below);
    if (IsValue(text) || !above_values || RecursBelow(record, below)) return false;
  }
  return Filled(record) > 0 && below.size() >= kFewestRows;
}

bool IsTotalsRow(std::span<const Cell> cells) {
  const Cell* label = FirstFilled(cells);
  if (label == nullptr || label->stored_number) return false;
  const std::span<const Cell> rest(label + 1, cells.data() + cells.size());
  const auto is_figure = [](const Cell& c) { return c.text.size() <= 1 || HasDigit(c.text); };
  return !IsDigit(label->text[0]) && std::ranges::all_of(rest, is_figure) &&
         IsTotalsLabel(label->text);
}

bool IsDrawnRule(std::span<const Cell> cells) {
  return std::ranges::all_of(cells, [](const Cell& cell) {
    return cell.text.empty() ||
           (cell.text.size() > 2 && cell.text.find_first_not_of("-+:=") == std::string_view::npos);
  });
}

bool IsNote(std::span<const Cell> cells) {
  if (CountFilled(cells) != 1) return false;
  const std::string_view text = FirstText(cells);
  return text.starts_with('#') || text.starts_with('(') || text.starts_with('*') ||
         text.starts_with("```") || HasPart(text, ": ") || std::ranges::count(text, ' ') >= 3;
}

}  // namespace churnlab
