#include "data/io/typing/column_reader.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "base/fail.h"
#include "base/text.h"
#include "data/io/typing/date_parser.h"
#include "data/io/typing/duration_parser.h"
#include "data/io/typing/time_counts.h"
#include "data/table/cell_format.h"
#include "data/table/column_name.h"
#include "data/table/levels.h"
#include "data/table/number_parser.h"

namespace churnlab {
namespace {

constexpr double kBlank = std::numeric_limits<double>::quiet_NaN();
constexpr size_t kMostExamples = 4;

}  // namespace

void Losses::Merge(const Losses& other) {
  if (rows == 0) first_place = other.first_place;
  rows += other.rows;
  for (const std::string& example : other.examples) {
    if (examples.size() < kMostExamples &&
        std::find(examples.begin(), examples.end(), example) == examples.end()) {
      examples.push_back(example);
    }
  }
}

std::string Losses::Describe(const std::string& column, std::string_view kind) const {
  return fmt::format("Column {}: read as missing {} that {} not {}, such as {} (first at {}).",
                     Quote(column), Counted(rows, "cell"), rows == 1 ? "is" : "are", kind,
                     QuoteList(examples), first_place);
}

ColumnReader::ColumnReader(RawTable& table, size_t index, std::span<const std::string> missing)
    : table_(table), index_(index), missing_(missing) {
  // Labels and missing tokens are matched as text.
  if (!missing.empty() || !table.labels(index).empty()) raw().ToText();
  if (raw().kind() == Cell::Kind::kText) {
    entries_ = table.Entries(index, missing);
    return;
  }
  specimens_ = FindSpecimens(raw().values(), raw().kind());
  for (const Specimen& one : specimens_)
    entries_.push_back({one.text, one.rows, raw().kind() == Cell::Kind::kNumber});
}

void ColumnReader::Expect(ColumnType type) {
  const Cell::Kind kind = raw().kind();
  if (kind == Cell::Kind::kText ||
      type == (kind == Cell::Kind::kDate ? ColumnType::kDate : ColumnType::kNumber))
    return;
  raw().ToText();
  entries_ = table_.Entries(index_, missing_);
}

ColumnType ColumnReader::StoredType() const {
  const std::vector<double>& values = raw().values();
  const ColumnName words(name());
  const bool names_key = words.NamesCustomerKey() || words.EndsWithWord({"id"});
  if (raw().kind() == Cell::Kind::kDate && !names_key) return ColumnType::kDate;
  if (raw().kind() != Cell::Kind::kNumber) return ColumnType::kText;
  // An identifier such as -1.5, and dates kept as numbers, such as 20230131, are left to the
  // parsers.
  const auto is_not_plain = [](double v) { return v < 0 || v > std::floor(v); };
  const bool doubtful =
      names_key ? std::ranges::any_of(values, is_not_plain)
                : SurveyDates(entries_).fit.values.any() ||
                      (!table_.origin().keeps_dates && CountedDate(entries_[0].text, nullptr));
  return doubtful ? ColumnType::kText : ColumnType::kNumber;
}

const NumberSurvey& ColumnReader::numbers() {
  if (!numbers_) numbers_ = SurveyNumbers(entries_);
  return *numbers_;
}

const DateSurvey& ColumnReader::dates() {
  if (!dates_) dates_ = SurveyDates(entries_);
  return *dates_;
}

ColumnType ColumnReader::InferType() {
  if (const ColumnType stored = StoredType(); stored != ColumnType::kText) return stored;
  Expect(ColumnType::kText);
  Tally present;
  Tally labelled;
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (entries_[i].text.empty()) continue;
    present.Add(i, entries_[i]);
    if (table_.labels(index_).contains(entries_[i].text)) labelled.Add(i, entries_[i]);
  }
  // A scale with labels on its ends alone stays a number.
  if (2 * labelled.entries > present.entries) return ColumnType::kCategory;

  constexpr size_t kFewLevels = 20;
  const bool mostly_unique =
      present.entries > kFewLevels && 10 * present.entries >= 9 * present.rows;
  const ColumnType as_written =
      raw().overflowed() || mostly_unique ? ColumnType::kText : ColumnType::kCategory;
  // Reading 1E3, 1,000 or 2000-1 as a value would change an identifier.
  const ColumnName words(name());
  const bool names_key = words.NamesCustomerKey() || words.EndsWithWord({"id"});
  const auto is_plain = [](const Entry& e) { return e.text.empty() || IsAllDigits(e.text); };
  if (names_key && !std::all_of(entries_.begin(), entries_.end(), is_plain)) return as_written;

  if (AreDurations(entries_)) return ColumnType::kNumber;
  if (!names_key && !table_.origin().keeps_dates && AreCountedDates(entries_, words)) {
    doubts_.push_back(
        fmt::format("Column {} is read as dates that were saved as numbers. {} keeps the numbers.",
                    Quote(name()), Spell("type", name() + "=number")));
    return ColumnType::kDate;
  }

  // A sample spares a column of identifiers the full surveys.
  constexpr size_t kSample = 200;
  const auto sample = std::span(entries_).first(std::min(kSample, entries_.size()));
  const auto promising = [](const Fit& fit) { return fit.values.any() || !fit.strays.any(); };
  // Dates come first, since 20230131 is a number too.
  if (!names_key && promising(SurveyDates(sample).fit) && dates().fit.values.any()) {
    const Fit& fit = dates().fit;
    const bool digits_alone = IsAllDigits(entries_[fit.values.first].text);
    if (digits_alone ? !fit.strays.any() && fit.values.entries > 1 : fit.Convincing())
      return ColumnType::kDate;
  }
  if (!promising(SurveyNumbers(sample).fit)) return as_written;
  const NumberSurvey& survey = numbers();
  const bool lettered_codes =
      mostly_unique && survey.fit.strays_have_digits && survey.fit.strays.entries > 3;
  const bool codes = (survey.codes.any() || lettered_codes) && !survey.fractions;
  return survey.fit.Convincing() && !codes ? ColumnType::kNumber : as_written;
}

const Evidence* ColumnReader::Notation(ColumnType type) {
  if (type == ColumnType::kNumber) return &numbers().marks;
  return type == ColumnType::kDate ? &dates().orders : nullptr;
}

FileEvidence ColumnReader::Testify(ColumnType type) {
  Expect(type);
  return {type == ColumnType::kNumber ? numbers().marks : Evidence(),
          type == ColumnType::kDate ? dates().orders : Evidence()};
}

Column ColumnReader::Read(ColumnType type, const ReadOptions& options, const FileEvidence& file,
                          const ColumnSpec* saved) {
  Expect(type);
  Column column{.spec = {.name = name(), .type = type}};
  if (type == ColumnType::kNumber) {
    ReadNumbers(ChooseDecimalMark(options, file.marks, saved), options.decimal.has_value(), saved,
                column);
  } else if (type == ColumnType::kDate) {
    ChooseDateOrder(options, file.orders, saved, column.spec);
    ReadDates(saved, column);
  } else if (type == ColumnType::kCategory) {
    ReadCategory(options, column);
  } else {
    column.texts.reserve(raw().codes().size());
    for (const int32_t code : raw().codes())
      column.texts.emplace_back(code == kMissingCode ? "" : entries_[code].text);
  }
  return column;
}

Column ColumnReader::ReadLevels(const ColumnSpec& saved) {
  Expect(ColumnType::kCategory);
  const LevelIndex levels(saved);
  std::vector<int32_t> codes(entries_.size(), kMissingCode);
  for (size_t i = 0; i < entries_.size(); ++i) {
    const Entry& entry = entries_[i];
    if (entry.text.empty()) continue;
    std::optional<int32_t> code = levels.Find(std::string(Labelled(entry)));
    if (!code) code = levels.Find(std::string(entry.text));
    codes[i] = code.value_or(kMissingCode);
    if (!code && !IsPlaceholder(entry.text)) Lose(i);
  }
  return {.spec = saved, .codes = raw().Expand(codes, kMissingCode)};
}

std::string_view ColumnReader::Labelled(const Entry& entry) const {
  const ValueLabels& labels = table_.labels(index_);
  const auto label = labels.find(entry.text);
  return label == labels.end() || entry.text.empty() ? entry.text : label->second;
}

std::string ColumnReader::Example(const Tally& tally) const {
  return fmt::format("{} ({})", Quote(entries_[tally.first].text),
                     table_.EntryPlace(index_, tally.first));
}

void ColumnReader::Lose(size_t entry) {
  losses_.Merge({.rows = entries_[entry].count,
                 .first_place = losses_.rows == 0 ? table_.EntryPlace(index_, entry) : "",
                 .examples = {Shorten(entries_[entry].text, 40)}});
}

void ColumnReader::ReadNumbers(char mark, bool strict, const ColumnSpec* saved, Column& column) {
  ColumnSpec& spec = column.spec;
  spec.decimal_comma = mark == ',';
  if (raw().kind() == Cell::Kind::kNumber) {
    column.numbers = std::move(raw().values());
    return CountDecimals(column.numbers, spec);
  }
  const double unit = numbers().fit.values.any() ? 0 : DurationUnit(entries_, saved);
  std::optional<int> written;
  std::vector<double> values(entries_.size(), kBlank);
  for (size_t i = 0; i < entries_.size(); ++i) {
    const Entry& entry = entries_[i];
    if (entry.text.empty()) continue;
    std::optional<ParsedNumber> number = ParseNumber(entry.text, entry.stored_number ? '.' : mark);
    if (!number && !strict) number = ParseNumber(entry.text, mark == '.' ? ',' : '.');
    // A flag that one format keeps as 0 and 1, another keeps as FALSE and TRUE.
    if (!number && !numbers().fit.values.any()) {
      if (const std::optional<bool> truth = TruthValue(entry.text)) number = {*truth ? 1.0 : 0.0};
      if (const std::optional<double> seconds = ParseDuration(entry.text))
        number = ParseNumber(FormatNumber(*seconds / unit), '.');
    }
    if (!number) {
      if (!IsPlaceholder(entry.text)) Lose(i);
      continue;
    }
    values[i] = number->value;
    spec.decimals = std::max(spec.decimals, number->needed_decimals);
    written = written.value_or(number->written_decimals) == number->written_decimals
                  ? number->written_decimals
                  : 0;
  }
  spec.padded_decimals = written.value_or(0);
  column.numbers = raw().Expand(values, kBlank);
}

void ColumnReader::ReadDates(const ColumnSpec* saved, Column& column) {
  const DateOrder order = column.spec.date_order;
  bool timed = false;
  DateHabits habits;
  // The rows of each form, and an entry that has it.
  std::map<std::string, Tally> forms;
  std::vector<double> values(entries_.size(), kBlank);
  for (size_t i = 0; i < entries_.size(); ++i) {
    const std::optional<WrittenDate> date = ScanDate(entries_[i].text);
    if (const std::optional<double> seconds = date ? ResolveDate(*date, order) : std::nullopt) {
      values[i] = *seconds;
      habits.Observe(*date, order);
      forms[DatePattern(*date, order, {})].Add(i, entries_[i]);
    } else if (const std::optional<double> counted = CountedDate(entries_[i].text, saved)) {
      values[i] = *counted;
      timed = timed || std::fmod(*counted, kSecondsPerDay) != 0;
    } else if (!entries_[i].text.empty() && !IsPlaceholder(entries_[i].text)) {
      Lose(i);
    }
  }
  column.numbers =
      raw().kind() == Cell::Kind::kDate ? std::move(raw().values()) : raw().Expand(values, kBlank);
  if (timed) column.spec.date_pattern += " %H:%M:%S";
  if (forms.empty()) return;
  const auto commonest =
      std::max_element(forms.begin(), forms.end(),
                       [](const auto& a, const auto& b) { return a.second.rows < b.second.rows; });
  column.spec.date_pattern =
      DatePattern(ScanDate(entries_[commonest->second.first].text).value(), order, habits);
}

// Levels are sorted, so that their codes depend on neither the rows' order nor the file's format.
void ColumnReader::ReadCategory(const ReadOptions& options, Column& column) const {
  // Such cells are typed later, when it is no longer known which were stored as numbers.
  const auto level_of = [&](const Entry& entry) {
    std::string level(Labelled(entry));
    return options.as_written && entry.stored_number ? WithOneReading(std::move(level)) : level;
  };
  column.spec.value_labels = table_.labels(index_);
  std::vector<std::string>& levels = column.spec.levels;
  for (const Entry& entry : entries_) {
    if (!entry.text.empty()) levels.push_back(level_of(entry));
  }
  std::sort(levels.begin(), levels.end());
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  std::vector<int32_t> codes;
  for (const Entry& entry : entries_) {
    const auto level = std::lower_bound(levels.begin(), levels.end(), level_of(entry));
    codes.push_back(entry.text.empty() ? kMissingCode
                                       : static_cast<int32_t>(level - levels.begin()));
  }
  column.codes = raw().Expand(codes, kMissingCode);
}

}  // namespace churnlab
