#include "analysis/serving/traffic.h"

#include <fmt/format.h>

#include "base/text.h"

namespace churnlab {
namespace {

std::string LabelValue(const std::string& text) {
  std::string value = "\"";
  for (const char c : Printable(text)) (c == '"' || c == '\\' ? value += '\\' : value) += c;
  return value + '"';
}

}  // namespace

void Traffic::CountAnswer(int status) {
  const std::lock_guard lock(mutex_);
  ++by_status_[status];
}

void Traffic::CountScoring(size_t rows, double seconds) {
  const std::lock_guard lock(mutex_);
  rows_ += rows;
  seconds_ += seconds;
  for (size_t i = 0; i < within_.size(); ++i)
    within_[i] += i == kBounds.size() || seconds <= kBounds[i] ? 1 : 0;
}

ServingSummary Traffic::Summary() const {
  const std::lock_guard lock(mutex_);
  ServingSummary summary{.rows = rows_};
  for (const auto& [status, count] : by_status_) summary.requests += count;
  return summary;
}

std::string Traffic::Exposition(const ModelSlot::Holding& holding) const {
  std::string text;
  std::string name;
  const auto begin = [&](const char* metric, const char* type, const char* help) {
    name = std::string("churnlab_") + metric;
    text += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
  };
  const auto add = [&](const std::string& labels, auto value) {
    text += fmt::format("{}{} {}\n", name, labels, value);
  };
  const auto [drift, watched] = holding.model->DriftSoFar();
  const std::lock_guard lock(mutex_);
  begin("requests_total", "counter", "Requests answered, by status.");
  for (const auto& [status, count] : by_status_)
    add(fmt::format(R"({{code="{}"}})", status), count);
  begin("rows_total", "counter", "Rows scored.");
  add("", rows_);
  begin("scoring_seconds", "histogram", "The time to read and score one request's rows.");
  for (size_t i = 0; i < within_.size(); ++i)
    add(fmt::format(R"(_bucket{{le="{}"}})",
                    i < kBounds.size() ? fmt::to_string(kBounds[i]) : "+Inf"),
        within_[i]);
  add("_sum", seconds_);
  add("_count", within_.back());
  begin("model_info", "gauge", "The model in use.");
  add(fmt::format(R"({{sha256="{}"}})", holding.model->sha256()), 1);
  begin("model_changes_total", "counter", "New model files, by what came of them.");
  add(R"({result="loaded"})", holding.replaced);
  add(R"({result="refused"})", holding.refused);
  begin("drift_rows", "gauge",
        "The rows that this model has scored, over which drift is measured.");
  add("", watched);
  const auto by_column = [&, &columns = drift](const auto& value_of) {
    for (const ColumnDrift& column : columns)
      add("{column=" + LabelValue(column.column) + '}', value_of(column));
  };
  begin("drift_psi", "gauge", "A column's population stability index against training.");
  by_column([](const ColumnDrift& column) { return column.psi; });
  begin("drift_unseen_ratio", "gauge", "The share of rows with a level that is new to the model.");
  by_column([](const ColumnDrift& column) { return column.unseen; });
  begin("drifted", "gauge", "1 if a column has clearly drifted.");
  by_column([](const ColumnDrift& column) {
    return column.level == ColumnDrift::Level::kDrifted ? 1 : 0;
  });
  return text;
}

}  // namespace churnlab
