#include "jobs/public_schema.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/fail.h"
#include "base/text_input.h"
#include "data/table/cell_format.h"
#include "jobs/option.h"
#include "models/ledger/cell_reading.h"

namespace churnlab {
namespace {

constexpr size_t kMostPublicBins = 1000;
constexpr size_t kMostRowsPerCustomer = 1000;

// Numbers, or ISO dates, which make the column one of dates.
std::vector<double> PublicValues(const nlohmann::json& list, const std::string& name,
                                 PublicColumn& column) {
  std::vector<double> values;
  for (const nlohmann::json& item : list.get<std::vector<nlohmann::json>>()) {
    const ColumnType type = item.is_string() ? ColumnType::kDate : ColumnType::kNumber;
    const std::optional<double> value =
        item.is_string() ? ParseValue(item.get<std::string>(), /*date=*/true) : item.get<double>();
    if (!value || column.type.value_or(type) != type) {
      Fail("The schema gives {} to column {}. Write all numbers, or all dates such as 2023-01-31.",
           Quote(item.dump()), Quote(name));
    }
    column.type = type;
    values.push_back(*value);
  }
  return values;
}

int PublicWhole(const nlohmann::json& value, const std::string& key) {
  if (!value.is_number_unsigned() || value > INT32_MAX)
    Fail("The schema's {} must be a whole number, not {}.", Quote(key), Quote(value.dump()));
  return value.get<int>();
}

PublicColumn PublicColumnOf(const nlohmann::json& object, const std::string& name) {
  PublicColumn column;
  for (const auto& [key, value] : object.get<nlohmann::json::object_t>()) {
    if (key == "levels") {
      for (const nlohmann::json& level : value.get<std::vector<nlohmann::json>>()) {
        if (!level.is_string() && !level.is_number_integer())
          Fail("In the schema, put the levels of {} in quotes, as the table spells them.",
               Quote(name));
        column.levels.push_back(level.is_string() ? level.get<std::string>() : level.dump());
      }
    } else if (key == "range" || key == "edges") {
      (key == "range" ? column.range : column.edges) = PublicValues(value, name, column);
    } else if (key == "decimals") {
      column.decimals = PublicWhole(value, key);
    } else {
      Fail("The schema gives {} to column {}. It takes levels, range, edges and decimals.",
           Quote(key), Quote(name));
    }
  }
  return column;
}

void CheckPublicColumn(const std::string& name, PublicColumn& column) {
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds) Fail("In the schema, column {} {}.", Quote(name), what);
  };
  std::vector<std::string>& levels = column.levels;
  for (std::string& level : levels) level = std::string(Trim(level));
  std::erase(levels, "");
  std::ranges::sort(levels);
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  const bool has_values = !column.range.empty() || !column.edges.empty();
  if (!column.type && !levels.empty()) column.type = ColumnType::kCategory;
  if (!column.type && (has_values || column.decimals)) column.type = ColumnType::kNumber;
  const bool category = column.type == ColumnType::kCategory;
  require(column.type != ColumnType::kText && (category ? !has_values : levels.empty()) &&
              (!column.decimals || column.type == ColumnType::kNumber),
          "is declared as two different types");
  require(column.range.empty() || column.edges.empty(), "has both a range and edges");
  require(column.range.empty() || column.range.size() == 2, "needs two values for its range");
  require(column.edges.size() != 1, "needs at least two edges");
  require(levels.size() <= kMostPublicBins && column.edges.size() <= kMostPublicBins + 1,
          fmt::format("has more than {} levels or bins", Grouped(kMostPublicBins)));
  const std::vector<double>& values = column.range.empty() ? column.edges : column.range;
  require(std::ranges::all_of(values, [](double value) { return std::abs(value) <= 1e15; }) &&
              std::ranges::adjacent_find(values, std::greater_equal()) == values.end(),
          "needs values that rise, each of at most 15 digits");
  const int decimals = column.decimals.value_or(0);
  require(decimals >= 0 && decimals <= kMostBinnedDecimals,
          fmt::format("may have 0 to {} decimals", kMostBinnedDecimals));
}

}  // namespace

void ReadPublicSchema(const std::string& path, PrivacyOptions& options) {
  constexpr size_t kLargestSchema = size_t{16} << 20;
  std::string text;
  for (TextInput input(OpenBytes(path, [](double /*fraction*/) {}), path, "");
       input.Append(text);) {
    if (text.size() > kLargestSchema) Fail("{} is too large to be a schema.", path);
  }
  // The library copies and prints a value by recursion.
  const auto shallow = [&](int depth, auto /*event*/, const nlohmann::json& /*parsed*/) {
    if (depth > 4) Fail("{} is not a schema: it is nested too deeply.", path);
    return true;
  };
  try {
    for (const auto& [key, value] :
         nlohmann::json::parse(text, shallow).get<nlohmann::json::object_t>()) {
      if (key == "rows_per_customer") {
        options.rows_per_customer = PublicWhole(value, key);
      } else if (key == "columns") {
        for (const auto& [name, column] : value.get<nlohmann::json::object_t>())
          options.columns[name] = PublicColumnOf(column, name);
      } else {
        Fail("{} has the key {}. A schema takes columns and rows_per_customer.", path, Quote(key));
      }
    }
  } catch (const nlohmann::json::exception& error) {
    // Its message starts with a code in brackets.
    const std::string_view cause = error.what();
    Fail("{} is not a schema: {}.", path, Printable(cause.substr(cause.find(' ') + 1)));
  }
}

void CheckPrivacyOptions(PrivacyOptions& options) {
  if (std::isnan(options.epsilon) || options.epsilon < 0.01 || options.epsilon > 100)
    Fail("[[epsilon]] must be from 0.01 to 100. 1 is strong, and 10 is weak.");
  if (std::isnan(options.delta) || options.delta < 1e-30 || options.delta > 1e-3)
    Fail("[[delta]] must be from 1e-30 to 0.001, and should be far under 1 / customers.");
  if (const size_t rows = options.rows_per_customer.value_or(1);
      rows < 1 || rows > kMostRowsPerCustomer)
    Fail("The schema's rows_per_customer must be from 1 to {}.", Grouped(kMostRowsPerCustomer));
  for (auto& [name, column] : options.columns) CheckPublicColumn(name, column);
}

}  // namespace churnlab
