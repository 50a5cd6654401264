// SMOTE-NC (Chawla, Bowyer, Hall and Kegelmeyer, 2002), for every class. Its model is the real
// rows, with their rare values blurred.

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/stage.h"
#include "data/table/cell_format.h"
#include "models/encode/similarity/neighbours.h"
#include "models/synth/blurred_numbers.h"
#include "models/synth/column_values.h"
#include "models/synth/generators.h"
#include "models/synth/level_codec.h"

namespace churnlab {
namespace {

// Part of the model format.
constexpr size_t kNeighbours = 5;
// The search compares every pair in a class.
constexpr size_t kMostClassRows = 50'000;

struct SmoteColumn {
  ColumnSpec spec;
  // By kept row. The rows of a class lie together.
  std::vector<double> values;
  // One of these says what may be published.
  std::optional<NumberForm> form{};
  std::optional<LevelCodec> levels{};

  [[nodiscard]] bool is_label() const { return spec.role == Role::kTarget; }
  [[nodiscard]] bool interpolates() const { return spec.type != ColumnType::kCategory; }

  // Being blank is a category, and so goes by the neighbours' majority.
  [[nodiscard]] double Between(size_t row, size_t other, std::span<const int32_t> near,
                               double share) const {
    const auto present = [&](size_t at) { return !std::isnan(values[at]); };
    if (2 * std::ranges::count_if(near, present) < std::ssize(near)) return kBlank;
    if (!present(other)) other = *std::ranges::find_if(near, present);
    if (!present(row)) row = other;
    const double value = std::lerp(values[row], values[other], share);
    if (form) return form->Nearest(spec, value);
    double nearest = values[row];
    for (const double level : levels->values()) {
      if (std::abs(level - value) < std::abs(nearest - value)) nearest = level;
    }
    return nearest;
  }

  // `uniform` breaks a tie.
  [[nodiscard]] double Majority(std::span<const int32_t> voters, double uniform) const {
    std::array<double, kNeighbours> leaders{};
    size_t count = 0;
    ptrdiff_t most = 0;
    for (const int32_t voter : voters) {
      const auto votes = std::ranges::count_if(
          voters, [&](int32_t other) { return SameValue(values[other], values[voter]); });
      if (votes > most) count = 0;
      most = std::max(most, votes);
      if (votes == most) leaders.at(count++) = values[voter];
    }
    return leaders.at(static_cast<size_t>(uniform * static_cast<double>(count)));
  }
};

// Adds a column to the points, with a blank at the mean and marked by a code. Returns its
// deviation.
double AddNumbers(std::span<const double> values, double unit, Points& points) {
  // Beyond this a square would overflow a float.
  constexpr double kFarthest = 1e17;
  const auto bounded = [&](double value) {
    return std::clamp(value / unit, -kFarthest, kFarthest);
  };
  std::vector<int32_t> blanks;
  double sum = 0;
  for (const double value : values) {
    blanks.push_back(std::isnan(value) ? 1 : 0);
    if (!std::isnan(value)) sum += bounded(value);
  }
  const auto present = static_cast<double>(std::ranges::count(blanks, 0));
  double squares = 0;
  std::vector<float>& numbers = points.numbers.emplace_back();
  for (const double value : values) {
    numbers.push_back(std::isnan(value) ? 0 : static_cast<float>(bounded(value) - sum / present));
    squares += std::pow(numbers.back(), 2);
  }
  if (present < static_cast<double>(values.size())) points.codes.push_back(std::move(blanks));
  return std::sqrt(squares / std::max(present, 1.0));
}

// Numbers keep their own units, and a differing category counts as their median deviation.
Points PointsOf(const std::vector<SmoteColumn>& columns, size_t first, size_t count) {
  Points points{count};
  std::vector<double> deviations;
  for (const SmoteColumn& column : columns) {
    if (column.spec.role != Role::kFeature && column.spec.role != Role::kTime) continue;
    const auto values = std::span(column.values).subspan(first, count);
    if (column.interpolates()) {
      const bool date = column.spec.type == ColumnType::kDate;
      deviations.push_back(AddNumbers(values, date ? kSecondsPerDay : 1, points));
      continue;
    }
    Column codes{column.spec};
    for (const double value : values) AppendValue(value, codes);
    points.codes.push_back(std::move(codes.codes));
  }
  std::ranges::sort(deviations);
  if (const size_t size = deviations.size(); size > 0 && deviations[size / 2] > 0) {
    points.mismatch = static_cast<float>(
        std::pow(std::midpoint(deviations[(size - 1) / 2], deviations[size / 2]), 2));
  }
  return points;
}

struct Smote final : Generator {
  [[nodiscard]] const LevelCodec* Label() const {
    const auto label = std::ranges::find_if(columns, &SmoteColumn::is_label);
    return label == columns.end() ? nullptr : &*label->levels;
  }
  [[nodiscard]] int Classes() const { return Label() == nullptr ? 1 : Label()->slots(); }

  [[nodiscard]] Table Draw(RowRange rows, uint64_t seed, const SampleOptions& /*options*/,
                           const Context& /*context*/) const override {
    const RandomStream stream{seed, Purpose::kSmoteRows};
    const std::vector<int32_t> labels = DrawLabelSlots(Label(), rows, seed);
    Table table;
    for (const SmoteColumn& column : columns) table.columns.push_back({column.spec});
    for (size_t i = 0; i < rows.count; ++i) {
      const uint64_t number = rows.first + i;
      const size_t first = class_starts[labels[i]];
      const size_t row = first + stream.Below(class_starts[labels[i] + 1] - first, number);
      const auto near = std::span(neighbours).subspan(row * kNeighbours, kNeighbours);
      const size_t other = near[stream.Below(kNeighbours, number, 1)];
      const double share = stream.Uniform(number, 2);
      for (uint32_t c = 0; c < columns.size(); ++c) {
        const SmoteColumn& column = columns[c];
        AppendValue(column.is_label()       ? column.values[row]
                    : column.interpolates() ? column.Between(row, other, near, share)
                                            : column.Majority(near, stream.Uniform(number, 3 + c)),
                    table.columns[c]);
      }
    }
    return table;
  }

  [[nodiscard]] GeneratorSummary Describe() const override { return {.holds_rows = true}; }

  void SaveFields(ModelWriter out) const override {
    out.PutArray("class_starts", class_starts);
    out.PutArray("neighbours", neighbours);
    for (const SmoteColumn& column : columns) {
      ModelWriter item = out.Append("columns");
      item.PutArray("values", column.values);
      if (column.form) column.form->Save(item.Child("form"));
      if (column.levels) column.levels->Save(item.Child("levels"));
    }
  }

  std::vector<SmoteColumn> columns;
  // By slot of the label, its first row; then the number of rows.
  std::vector<int32_t> class_starts = {0};
  std::vector<int32_t> neighbours;
};

SmoteColumn FitColumn(const Column& column, std::span<const size_t> rows, Owners owners,
                      const RandomStream& stream) {
  SmoteColumn fitted{column.spec, LearnableValues(column, rows, owners)};
  std::vector<double>& values = fitted.values;
  if (IsContinuous(column, values, owners)) {
    const BlurredNumbers blurred(column.spec, values, owners);
    fitted.form = blurred.form();
    for (size_t row = 0; row < values.size(); ++row)
      values[row] = blurred.Blur(values[row], stream.Uniform(row));
  } else {
    values = fitted.levels.emplace(column.spec, values, owners).Substitute(values, stream);
  }
  return fitted;
}

}  // namespace

std::unique_ptr<Generator> FitSmote(const GeneratorTask& task) {
  const Stage stage(task.context, "train", "Finding neighbours");
  auto smote = std::make_unique<Smote>();
  std::vector<int32_t> slots(task.rows.size());
  const RowList owners = Take(task.dataset.customers.owners, task.rows);
  for (const Column* column : GeneratedColumns(task.dataset.table)) {
    const RandomStream stream{task.context.seed(), Purpose::kLoneLevels,
                              static_cast<uint32_t>(smote->columns.size())};
    const SmoteColumn& fitted =
        smote->columns.emplace_back(FitColumn(*column, task.rows, owners, stream));
    if (fitted.is_label()) slots = smote->Label()->Encode(fitted.values, stream);
  }
  std::vector<RowList> classes(smote->Classes());
  for (size_t row = 0; row < slots.size(); ++row) classes[slots[row]].push_back(row);
  RowList kept;
  for (RowList& rows : classes) {
    Shuffle(rows, {task.context.seed(), Purpose::kSmoteRows, 1});
    rows.resize(std::min(rows.size(), kMostClassRows));
    kept.insert(kept.end(), rows.begin(), rows.end());
    smote->class_starts.push_back(static_cast<int32_t>(kept.size()));
  }
  for (SmoteColumn& column : smote->columns) column.values = Take(column.values, kept);
  for (size_t slot = 0; slot < classes.size(); ++slot) {
    const int32_t first = smote->class_starts[slot];
    stage.Advance(first / static_cast<double>(kept.size()));
    const Points points = PointsOf(smote->columns, first, classes[slot].size());
    for (const int32_t neighbour : NearestOthers(points, kNeighbours, task.context))
      smote->neighbours.push_back(first + neighbour);
  }
  return smote;
}

std::unique_ptr<Generator> LoadSmote(const ModelReader& in, const Schema& schema) {
  auto smote = std::make_unique<Smote>();
  const auto& starts = smote->class_starts = in.GetArray<int32_t>("class_starts");
  in.Require(starts.size() >= 2 && starts[0] == 0 &&
                 std::ranges::adjacent_find(starts, std::greater_equal()) == starts.end(),
             "class_starts");
  const auto& near = smote->neighbours = in.GetArray<int32_t>("neighbours");
  in.Require(
      near.size() == starts.back() * kNeighbours &&
          std::ranges::all_of(near, [&](int32_t row) { return row >= 0 && row < starts.back(); }),
      "neighbours");
  for (const auto& [spec, item] : SavedColumns(in, schema)) {
    SmoteColumn column{spec, item.GetArray<double>("values")};
    in.Require(std::ssize(column.values) == starts.back() && FitsColumn(column.values, spec),
               "values");
    if (item.Has("form") && !column.is_label()) {
      column.form = NumberForm::Load(item.Child("form"));
    } else {
      column.levels.emplace(item.Child("levels"), spec);
    }
    smote->columns.push_back(std::move(column));
  }
  in.Require(std::ssize(starts) - 1 == smote->Classes(), "class_starts");
  return smote;
}

}  // namespace churnlab
