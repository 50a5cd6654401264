#include "analysis/audit/customer_summaries.h"

#include <cmath>
#include <numeric>

#include "analysis/audit/audit.h"
#include "data/dataset/histories.h"
#include "models/synth/column_values.h"

namespace churnlab {
namespace {

using HistoryValues = std::vector<double>;

double MeanOfPresent(HistoryValues values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values.empty()
             ? kBlank
             : std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double RangeOfPresent(const HistoryValues& values) {
  double low = kBlank;
  double high = kBlank;
  for (const double value : values) {
    low = std::fmin(low, value);
    high = std::fmax(high, value);
  }
  return high - low;
}

double ChangesIn(const HistoryValues& values) {
  double changes = 0;
  for (size_t i = 1; i < values.size(); ++i) changes += SameValue(values[i], values[i - 1]) ? 0 : 1;
  return changes;
}

// `constant` is by column.
OwnedRows Summarise(const Table& table, const Histories& histories,
                    const std::vector<bool>& constant) {
  OwnedRows summaries{{.name = table.name}, AllRows(histories.customers.size())};
  const auto add = [&](const Column& source, const std::string& prefix, bool same_type,
                       const auto& of) {
    Column& column = summaries.table.columns.emplace_back(
        Column{same_type ? source.spec : ColumnSpec{.decimals = 6}});
    column.spec.name = std::to_string(summaries.table.columns.size()) + ' ' + prefix;
    column.spec.role = Role::kFeature;
    for (const RowList& history : histories.customers)
      AppendValue(of(ValuesOf(source, history)), column);
  };
  const auto last = [](const HistoryValues& values) { return values.back(); };
  const Column& times = table.columns[histories.time];
  add(times, "rows", false,
      [](const HistoryValues& values) { return static_cast<double>(values.size()); });
  add(times, "first", true, [](const HistoryValues& values) { return values.front(); });
  for (size_t c = 0; c < table.columns.size(); ++c) {
    const Column& column = table.columns[c];
    if (c == histories.time || constant[c] || !column.IsNumeric()) add(column, "last", true, last);
    if (c == histories.time || constant[c]) continue;
    if (column.IsNumeric()) {
      add(column, "mean", false, MeanOfPresent);
      add(column, "range", false, RangeOfPresent);
    } else {
      add(column, "changes", false, ChangesIn);
    }
  }
  return summaries;
}

double ChangeRate(const Column& column, const Histories& histories) {
  double changes = 0;
  double steps = 0;
  for (const RowList& history : histories.customers) {
    changes += ChangesIn(ValuesOf(column, history));
    steps += static_cast<double>(history.size() - 1);
  }
  return changes / steps;
}

// Of ranks, so that one large value does not decide it.
double Autocorrelation(const DistinctValues& values, const Histories& histories) {
  std::vector<double> ranks(values.size());
  std::exclusive_scan(values.counts.begin(), values.counts.end(), ranks.begin(), 0.0);
  std::vector<double> before, after;
  for (const RowList& history : histories.customers) {
    for (size_t i = 1; i < history.size(); ++i) {
      const int32_t a = values.codes[history[i - 1]];
      const int32_t b = values.codes[history[i]];
      if (a == kMissingCode || b == kMissingCode) continue;
      before.push_back(ranks[a]);
      after.push_back(ranks[b]);
    }
  }
  for (std::vector<double>* side : {&before, &after}) {
    const double mean = MeanOfPresent(*side);
    for (double& rank : *side) rank -= mean;
  }
  const auto dot = [](const auto& a, const auto& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  return dot(before, after) / std::sqrt(dot(before, before) * dot(after, after));
}

}  // namespace

std::optional<ComparedHistories> CompareHistories(const Compared& compared, Context& context) {
  using Kind = HistoryAudit::Figure::Kind;
  if (compared.synthetic.customers == compared.synthetic.count) return std::nullopt;
  const Table& table = compared.table;
  // Rows at one time keep the order in which they were written.
  const auto rows_of = [&](Part part) {
    RowList rows = part.Rows();
    std::ranges::sort(rows, {}, [&](size_t row) { return compared.places[row]; });
    return rows;
  };
  const std::optional<Histories> real =
      Histories::Find(table, rows_of(compared.train), compared.owners);
  if (!real) return std::nullopt;
  const Histories others =
      Histories::Of(table, real->time, rows_of(compared.holdout), compared.owners);
  const Histories drawn =
      Histories::Of(table, real->time, rows_of(compared.synthetic), compared.owners);
  if (std::min(others.customers.size(), drawn.customers.size()) < kFewestAuditRows)
    return std::nullopt;

  std::vector<HistoryAudit::Figure> figures;
  const auto add = [&](Kind kind, const std::string& column, const auto& of) {
    figures.push_back({kind, column, of(*real), of(drawn)});
  };
  const auto mean_of = [](const auto& by_length) {
    return [=](const Histories& histories) {
      HistoryValues values;
      for (const RowList& history : histories.customers)
        values.push_back(by_length(history.size()));
      return MeanOfPresent(values);
    };
  };
  add(Kind::kMeanLength, "", mean_of([](size_t rows) { return static_cast<double>(rows); }));
  add(Kind::kSingleRows, "", mean_of([](size_t rows) { return rows == 1 ? 1.0 : 0.0; }));
  std::vector<bool> constant;
  for (size_t c = 0; c < table.columns.size(); ++c) {
    const Column& column = table.columns[c];
    constant.push_back(real->IsConstant(column) && drawn.IsConstant(column));
    if (c == real->time) continue;
    add(Kind::kChanges, column.spec.name,
        [&](const Histories& histories) { return ChangeRate(column, histories); });
    if (column.IsNumeric() && !constant[c])
      add(Kind::kAutocorrelation, column.spec.name, [&](const Histories& histories) {
        return Autocorrelation(compared.values[c], histories);
      });
  }
  return ComparedHistories{
      figures,
      Compared::Stack(Summarise(table, *real, constant), Summarise(table, others, constant),
                      Summarise(table, drawn, constant), "", context)};
}

}  // namespace churnlab
