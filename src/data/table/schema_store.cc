#include "data/table/schema_store.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/limits.h"

namespace churnlab {
namespace {

// In the order of their enums. These words are part of the model format.
constexpr std::array kTypes = {"number", "category", "date", "text"};
constexpr std::array kRoles = {"feature",  "target",  "id",        "personal", "leak",
                               "constant", "dropped", "free-text", "time"};
constexpr std::array kDateOrders = {"dmy", "mdy", "ymd"};

// The smallest double has this many decimals.
constexpr size_t kMostDecimals = 1074;

template <typename Enum, size_t kCount>
std::string Word(Enum value, const std::array<const char*, kCount>& words) {
  return words.at(static_cast<size_t>(value));
}

template <typename Enum, size_t kCount>
Enum GetEnum(const ModelReader& in, const std::string& key,
             const std::array<const char*, kCount>& words) {
  const auto* found = std::find(words.begin(), words.end(), in.Get<std::string>(key));
  in.Require(found != words.end(), key);
  return static_cast<Enum>(found - words.begin());
}

void SaveColumn(const ColumnSpec& spec, ModelWriter out) {
  out.Put("name", spec.name);
  out.Put("type", Word(spec.type, kTypes));
  out.Put("role", Word(spec.role, kRoles));
  if (spec.type == ColumnType::kCategory) {
    out.Put("levels", spec.levels);
    for (const auto& [code, label] : spec.value_labels) {
      ModelWriter item = out.Append("value_labels");
      item.Put("code", code);
      item.Put("label", label);
    }
  } else if (spec.type == ColumnType::kNumber) {
    out.Put("decimals", spec.decimals);
    out.Put("padded_decimals", spec.padded_decimals);
    out.Put("decimal_comma", spec.decimal_comma);
  } else if (spec.type == ColumnType::kDate) {
    out.Put("date_pattern", spec.date_pattern);
    out.Put("date_order", Word(spec.date_order, kDateOrders));
  }
  if (!spec.usual) return;
  ModelWriter usual = out.Child("usual");
  usual.Put("low", spec.usual->low);
  usual.Put("high", spec.usual->high);
  usual.Put("day", spec.usual->day);
}

ColumnSpec LoadColumn(const ModelReader& in) {
  ColumnSpec spec{.name = in.Get<std::string>("name"),
                  .type = GetEnum<ColumnType>(in, "type", kTypes),
                  .role = GetEnum<Role>(in, "role", kRoles)};
  if (spec.type == ColumnType::kCategory) {
    spec.levels = in.Get<std::vector<std::string>>("levels");
    for (const ModelReader& item : in.List("value_labels"))
      spec.value_labels[item.Get<std::string>("code")] = item.Get<std::string>("label");
  } else if (spec.type == ColumnType::kNumber) {
    spec.decimals = static_cast<int>(in.GetIndex("decimals", kMostDecimals + 1));
    spec.padded_decimals = static_cast<int>(in.GetIndex("padded_decimals", kMostDecimals + 1));
    spec.decimal_comma = in.Get<bool>("decimal_comma");
  } else if (spec.type == ColumnType::kDate) {
    spec.date_pattern = in.Get<std::string>("date_pattern");
    spec.date_order = GetEnum<DateOrder>(in, "date_order", kDateOrders);
  }
  if (in.Has("usual")) {
    const ModelReader usual = in.Child("usual");
    spec.usual = {usual.Get<double>("low"), usual.Get<double>("high"), usual.Get<int>("day")};
  }
  return spec;
}

}  // namespace

void SaveSchema(const Schema& schema, ModelWriter out) {
  out.Put("missing", schema.missing);
  for (const ColumnSpec& spec : schema.columns) SaveColumn(spec, out.Append("columns"));
}

Schema LoadSchema(const ModelReader& in) {
  Schema schema{.missing = in.Get<std::vector<std::string>>("missing")};
  for (const ModelReader& column : in.List("columns")) schema.columns.push_back(LoadColumn(column));
  in.Require(!schema.columns.empty() && schema.columns.size() <= kMaxColumns, "columns");
  std::set<std::string> names;
  // A column is repeated only to read it as another type.
  for (const ColumnSpec& spec : schema.columns)
    in.Require(names.insert(spec.name).second || spec.role == Role::kDropped, "name");
  return schema;
}

}  // namespace churnlab
