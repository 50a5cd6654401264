#include "data/events/event_collector.h"

#include <bit>

#include "base/fail.h"
#include "base/limits.h"
#include "base/random/stream.h"
#include "base/text.h"
#include "data/io/typing/raw_column.h"
#include "data/table/columns.h"
#include "data/table/levels.h"
#include "data/table/number_parser.h"

namespace churnlab {
namespace {

// A column of identifiers with a blank in it comes out of pandas as 17850.0.
std::string_view WithoutPointZero(std::string_view id) {
  return id.ends_with(".0") && IsAllDigits(id.substr(0, id.size() - 2))
             ? id.substr(0, id.size() - 2)
             : id;
}

uint64_t HashOf(const Cell& cell) {
  return cell.kind == Cell::Kind::kText ? std::hash<std::string_view>()(cell.text)
                                        : Scramble(std::bit_cast<uint64_t>(cell.value));
}

}  // namespace

EventCollector::EventCollector(const Header& header, const SourceLayout& layout, const Table& typed,
                               const ReadOptions& options)
    : header_(header),
      options_(options),
      id_(RequireName(header.names, layout.id, header.origin.name, "")) {
  const auto place = [&](const std::string& name) -> std::optional<size_t> {
    if (name.empty()) return std::nullopt;
    return RequireName(header.names, name, header.origin.name, "");
  };
  time_ = place(layout.time);
  order_ = place(layout.order);
  kind_ = place(layout.kind);
  std::vector<std::string> names = {layout.amount};
  names.insert(names.end(), layout.measures.begin(), layout.measures.end());
  events_.log.values.resize(names.size());
  names.push_back(layout.quantity);
  for (const std::string& name : names) {
    std::optional<NumberColumn>& number = numbers_.emplace_back();
    if (const std::optional<size_t> index = place(name))
      number = {*index, typed.Get(name).spec.decimal_comma ? ',' : options.decimal.value_or('.')};
  }
  events_.log.name = header.origin.name;
  events_.has_orders = order_.has_value();
  events_.keeps_rows = layout.shape != SourceLayout::Shape::kLog;
}

bool EventCollector::IsMissing(std::string_view text) const {
  return text.empty() || std::ranges::count(options_.missing, text) > 0;
}

std::string_view EventCollector::TextOf(const Cell& cell) {
  const std::string_view text =
      cell.kind == Cell::Kind::kText ? cell.text : text_ = ValueText(cell);
  return IsMissing(text) ? "" : text;
}

double EventCollector::NumberIn(std::span<const Cell> cells, NumberColumn& column) {
  constexpr double kLargest = 1e15;
  const Cell& cell = cells[column.index];
  if (cell.kind == Cell::Kind::kNumber && options_.missing.empty())
    return std::abs(cell.value) < kLargest ? cell.value : NAN;
  const std::string_view text = TextOf(cell);
  std::optional<ParsedNumber> number = ParseNumber(text, cell.stored_number ? '.' : column.mark);
  if (!number && !options_.decimal) number = ParseNumber(text, column.mark == '.' ? ',' : '.');
  if (number && std::abs(number->value) < kLargest) return number->value;
  column.unread += text.empty() || IsPlaceholder(text) ? 0 : 1;
  return NAN;
}

uint8_t EventCollector::KindIn(const Cell& cell) {
  const std::string_view text = TextOf(cell);
  if (text.empty()) return EventLog::kNoKind;
  if (const int64_t known = spellings_.Find(text); known >= 0) return kind_of_spelling_[known];
  std::vector<std::string>& names = events_.log.kind_names;
  if (names.size() == EventLog::kNoKind) return EventLog::kNoKind;
  spellings_.Add(text);
  const std::string key = LevelKey(Printable(text));
  if (kind_keys_.Add(key) == names.size()) names.push_back(key);
  return kind_of_spelling_.emplace_back(kind_keys_.Find(key));
}

void EventCollector::Add(std::span<const Cell> cells, size_t position) {
  EventLog& log = events_.log;
  if (events_.customers.size() == kMaxEvents)
    Fail("{} has more than {} rows, which is the limit for a log.", log.name, Grouped(kMaxEvents));
  events_.customers.push_back(ids_.Add(WithoutPointZero(TextOf(cells[id_]))));
  uint64_t hash = time_ ? times_.Add(cells[*time_], position) : 0;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (i != id_ && i != time_) hash = Scramble(hash + HashOf(cells[i]));
  }
  // A row with no order number is an order of its own.
  if (order_ && !cells[*order_].blank()) hash = HashOf(cells[*order_]) << 32 | hash >> 32;
  events_.hashes.push_back(hash);
  for (size_t i = 0; i < log.values.size(); ++i) {
    if (std::optional<NumberColumn>& column = numbers_[i])
      log.values[i].push_back(NumberIn(cells, *column));
  }
  if (std::optional<NumberColumn>& quantity = numbers_.back(); quantity && numbers_.front())
    log.values[0].back() *= NumberIn(cells, *quantity);
  if (kind_) log.kinds.push_back(KindIn(cells[*kind_]));
}

UnsortedLog EventCollector::Finish(SourceLayout& layout, Context& context) {
  EventLog& log = events_.log;
  log.ids = std::exchange(ids_, {}).texts;
  for (const std::string& id : log.ids) {
    if (ValidUtf8Length(id) < id.size())
      Fail("{}, column {}: this is not UTF-8 text. Pass [[encoding]].", log.name, Quote(layout.id));
  }
  for (const std::optional<NumberColumn>& column : numbers_) {
    if (!column || column->unread == 0) continue;
    const std::string where =
        fmt::format("{}, column {}", log.name, Quote(header_.names[column->index]));
    if (5 * column->unread > events_.customers.size())
      Fail("{}: {} are not numbers. Check the export.", where, Counted(column->unread, "cell"));
    context.Warn(fmt::format("{}: read as missing {} with no number.", where,
                             Counted(column->unread, "cell")));
  }
  if (!time_) {
    log.days.assign(events_.customers.size(), kAlways);
    return std::move(events_);
  }
  ColumnSpec spec{.name = layout.time, .type = ColumnType::kDate};
  log.days = std::exchange(times_, {}).Finish(header_.origin, options_, spec, context);
  if (layout.columns.columns.empty()) layout.columns.columns.push_back(spec);
  return std::move(events_);
}

}  // namespace churnlab
