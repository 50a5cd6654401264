#include "data/events/snapshots.h"

#include "base/limits.h"
#include "base/parallel.h"
#include "base/stage.h"
#include "data/dataset/as_of.h"

namespace churnlab {

Column JoinAsOf(const History& history, size_t source, const Column& column,
                const Column* known_from, const RowList& customers,
                const std::vector<double>& dates) {
  const EventLog& log = history.sources[source].log;
  RowList rows;
  RowList blanks;
  for (size_t i = 0; i < customers.size(); ++i) {
    const Day day = DayAt(dates[i]);
    auto [first, end] = history.Events(source, customers[i]);
    while (end > first && log.days[end - 1] > day) --end;
    rows.push_back(end > first ? log.rows[end - 1] : 0);
    if (end == first || (known_from != nullptr && DayAt(known_from->numbers[rows.back()]) > day))
      blanks.push_back(i);
  }
  Column joined = Take(column, rows);
  for (const size_t i : blanks) {
    if (joined.IsNumeric()) joined.numbers[i] = NAN;
    if (!joined.codes.empty()) joined.codes[i] = kMissingCode;
    if (!joined.texts.empty()) joined.texts[i].clear();
  }
  return joined;
}

Snapshots::Snapshots(const History& history, const LogRecipe& recipe,
                     std::vector<SnapshotDate> dates, bool today_is_last)
    : history_(history),
      recipe_(recipe),
      dates_(std::move(dates)),
      today_is_last_(today_is_last),
      has_exits_(recipe.HasExits()) {
  for (const Source& source : history.sources)
    first_days_.push_back(std::ranges::min(source.log.days));
  for (const JoinedFeature& feature : recipe.joined) {
    const Table& table = history.sources[feature.source].table;
    const Column* column = &table.Get(feature.column);
    const Column* known_from = FindDates(table, feature.known_from);
    if (feature.is_date) column = FindDates(table, feature.column);
    joined_.emplace_back(known_from == nullptr && !feature.known_from.empty() ? nullptr : column,
                         known_from);
  }
}

bool Snapshots::IsMember(size_t customer, const SnapshotDate& date) const {
  if (!has_exits_) return history_.joined[customer] <= date.day;
  if (history_.gone[customer]) return false;
  // With no event and no date of joining, all that is known is that they are a customer now.
  if (history_.joined[customer] == kNeverDay)
    return date.horizon_end == kNeverDay && today_is_last_ && history_.exits[customer] > date.day;
  return history_.ExitAfter(customer, date.day).has_value();
}

double Snapshots::Label(size_t customer, const SnapshotDate& date,
                        const std::vector<Day>& active) const {
  if (date.horizon_end == kNeverDay) return NAN;
  if (has_exits_) return history_.ExitAfter(customer, date.day) <= date.horizon_end ? 1 : 0;
  const auto next = std::ranges::upper_bound(active, date.day);
  return next == active.end() || *next > date.horizon_end ? 1 : 0;
}

RowList Snapshots::Members() const {
  RowList members = AllRows(history_.ids.size());
  std::erase_if(members, [&](size_t customer) {
    return std::ranges::none_of(dates_,
                                [&](const SnapshotDate& date) { return IsMember(customer, date); });
  });
  return members;
}

Snapshots::Counts Snapshots::Count() const {
  Counts counts;
  std::vector<Day> active;
  for (size_t customer = 0; customer < history_.ids.size(); ++customer) {
    history_.ActiveDays(customer, active);
    std::optional<Day> left_by;
    for (size_t i = 0; i < dates_.size(); ++i) {
      if (!IsMember(customer, dates_[i])) continue;
      ++counts.rows;
      if (Label(customer, dates_[i], active) != 1) continue;
      ++counts.positives;
      if (!left_by && i + 2 < dates_.size()) left_by = dates_[i].horizon_end;
    }
    counts.leavers += left_by ? 1 : 0;
    counts.returned += left_by && ((!active.empty() && active.back() > *left_by) ||
                                   history_.later_spells.contains(customer))
                           ? 1
                           : 0;
  }
  return counts;
}

Column Snapshots::Join(size_t feature, const RowList& customers,
                       const std::vector<double>& dates) const {
  const JoinedFeature& spec = recipe_.joined[feature];
  const auto [column, known_from] = joined_[feature];
  if (column == nullptr) return {{.name = spec.name}, std::vector<double>(customers.size(), NAN)};
  Column joined = JoinAsOf(history_, spec.source, *column, known_from, customers, dates);
  if (spec.is_date) {
    joined.spec = {};
    for (size_t row = 0; row < dates.size(); ++row) {
      double& date = joined.numbers[row];
      date = std::isnan(date) || IsNever(date)
                 ? NAN
                 : static_cast<double>(DayAt(dates[row]) - DayAt(date));
    }
  }
  joined.spec.name = spec.name;
  return joined;
}

Table Snapshots::Make(std::span<const size_t> customers) const {
  constexpr size_t kFirstFeature = 2;
  Table table{.name = history_.sources.front().log.name,
              .columns = {{{.name = recipe_.id(), .type = ColumnType::kText}},
                          {{.name = LogRecipe::kDateColumn, .type = ColumnType::kDate}}}};
  for (const EventFeature& feature : recipe_.events) {
    table.columns.push_back(
        {{.name = feature.name, .decimals = EventFeatures::DecimalsOf(feature)}});
    table.columns.back().numbers.reserve(customers.size() * dates_.size());
  }
  Column labels{{.name = LogRecipe::kLabelColumn}};
  RowList owners;
  EventFeatures features(history_, recipe_, dates_, first_days_);
  for (const size_t customer : customers) {
    features.Load(customer);
    RowList own_dates;
    for (size_t date = 0; date < dates_.size(); ++date) {
      if (!IsMember(customer, dates_[date])) continue;
      own_dates.push_back(date);
      owners.push_back(customer);
      table.columns[1].numbers.push_back(dates_[date].day * kSecondsPerDay);
      labels.numbers.push_back(Label(customer, dates_[date], features.active_days()));
    }
    for (size_t f = 0; f < recipe_.events.size(); ++f) {
      std::vector<double>& values = table.columns[kFirstFeature + f].numbers;
      for (const size_t date : own_dates) values.push_back(features.Value(f, date));
    }
  }
  table.columns[0].texts = Take(history_.ids, owners);
  for (size_t f = 0; f < joined_.size(); ++f)
    table.columns.push_back(Join(f, owners, table.columns[1].numbers));
  table.columns.push_back(std::move(labels));
  return table;
}

void Snapshots::Write(std::span<const size_t> customers, TableSink& sink, Context& context) const {
  const Stage stage(context, "features", "Making features");
  const size_t block =
      1 + kBatchCells / 4 / dates_.size() / (recipe_.events.size() + joined_.size());
  // Each round makes some blocks while it hands over those of the round before.
  std::vector<Table> made(context.threads() == 1 ? 1 : 2 * context.threads());
  std::vector<Table> ready(made.size());
  const size_t round = block * made.size();
  for (size_t done = 0; done < customers.size() + round; done += round) {
    stage.Advance(static_cast<double>(done) / static_cast<double>(customers.size() + round));
    ParallelFor(context, 1 + made.size(), [&](size_t task) {
      if (task > 0) {
        const std::span rest =
            customers.subspan(std::min(done + (task - 1) * block, customers.size()));
        made[task - 1] = Make(rest.first(std::min(block, rest.size())));
        return;
      }
      for (const Table& rows : ready) {
        if (rows.rows() > 0) sink.Write(rows);
      }
    });
    std::swap(made, ready);
  }
}

}  // namespace churnlab
