#include "models/synth/histories/step_layout.h"

#include <cmath>

#include "models/synth/column_values.h"

namespace churnlab {
namespace {

ColumnSpec AsFeature(ColumnSpec spec, const std::string& prefix = "") {
  spec.role = Role::kFeature;
  spec.name = prefix + spec.name;
  return spec;
}

bool HasMean(const ColumnSpec& spec) { return spec.type == ColumnType::kNumber; }

}  // namespace

StepLayout::StepLayout(std::vector<ColumnSpec> specs, size_t time,
                       const std::vector<bool>& constant)
    : specs_(std::move(specs)), time_(time) {
  for (size_t c = 0; c < specs_.size(); ++c) {
    if (c != time) (constant[c] ? constants_ : changing_).push_back(c);
  }
}

StepLayout StepLayout::Load(const ModelReader& in, std::vector<ColumnSpec> specs) {
  std::vector<bool> constant(specs.size());
  for (const int column : in.Get<std::vector<int>>("constants")) {
    in.Require(static_cast<size_t>(column) < specs.size(), "constants");
    constant[column] = true;
  }
  const size_t time = in.GetIndex("time", specs.size());
  return {std::move(specs), time, constant};
}

void StepLayout::Save(ModelWriter out) const {
  out.Put("time", static_cast<int>(time_));
  out.Put("constants", std::vector<int>(constants_.begin(), constants_.end()));
}

Schema StepLayout::CustomerSchema() const {
  Schema schema{Take(specs_, constants_)};
  schema.columns.push_back(AsFeature(specs_[time_]));
  return schema;
}

Schema StepLayout::StepSchema() const {
  Schema schema;
  std::vector<ColumnSpec>& columns = schema.columns;
  for (const size_t c : constants_) columns.push_back(AsFeature(specs_[c]));
  columns.push_back(AsFeature(specs_[time_]));
  columns.insert(
      columns.end(),
      {{"rows so far"}, {"time so far"}, {"gap before"}, {.name = "mean gap", .decimals = 2}});
  for (const size_t c : changing_) {
    columns.push_back(AsFeature(specs_[c], "previous "));
    if (HasMean(specs_[c]))
      columns.push_back({.name = "mean " + specs_[c].name, .decimals = specs_[c].decimals + 1});
  }
  for (const size_t c : changing_) columns.push_back(AsFeature(specs_[c]));
  columns.push_back({"gap after"});
  return schema;
}

CustomerPast StepLayout::Start(std::vector<double> constants, double time) const {
  const std::vector<double> zeros(changing_.size());
  return {std::move(constants),
          time,
          0,
          kBlank,
          0,
          std::vector(changing_.size(), kBlank),
          zeros,
          zeros};
}

std::vector<double> StepLayout::Given(const CustomerPast& past) const {
  const auto mean = [](double sum, double count) { return count > 0 ? sum / count : kBlank; };
  const auto rows = static_cast<double>(past.rows);
  std::vector<double> cells = past.constants;
  cells.insert(cells.end(), {past.time, rows, past.elapsed, past.gap, mean(past.elapsed, rows)});
  for (size_t i = 0; i < changing_.size(); ++i) {
    cells.push_back(past.last[i]);
    if (HasMean(specs_[changing_[i]])) cells.push_back(mean(past.sums[i], past.counts[i]));
  }
  return cells;
}

void StepLayout::Advance(std::span<const double> cells, double gap, double time,
                         CustomerPast& past) {
  for (size_t i = 0; i < cells.size(); ++i) {
    past.last[i] = cells[i];
    if (std::isnan(cells[i])) continue;
    past.sums[i] += cells[i];
    ++past.counts[i];
  }
  past.time = time;
  past.elapsed += gap;
  past.gap = gap;
  ++past.rows;
}

}  // namespace churnlab
