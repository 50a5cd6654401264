#include "data/dataset/log_recipe.h"

#include "data/table/schema_store.h"

namespace churnlab {
namespace {

template <typename T>
using Fields = std::initializer_list<std::pair<const char*, T SourceLayout::*>>;

const Fields<std::string> kNameFields = {
    {"noun", &SourceLayout::noun},         {"id", &SourceLayout::id},
    {"time", &SourceLayout::time},         {"amount", &SourceLayout::amount},
    {"quantity", &SourceLayout::quantity}, {"order", &SourceLayout::order},
    {"kind", &SourceLayout::kind},         {"start", &SourceLayout::start},
    {"exit", &SourceLayout::exit},         {"status", &SourceLayout::status}};
const Fields<std::vector<std::string>> kListFields = {{"measures", &SourceLayout::measures},
                                                      {"kinds", &SourceLayout::kinds},
                                                      {"left_levels", &SourceLayout::left_levels}};
const Fields<bool> kFlagFields = {{"refunds", &SourceLayout::refunds},
                                  {"only_leavers", &SourceLayout::only_leavers},
                                  {"shows_activity", &SourceLayout::shows_activity}};

template <typename Enum>
Enum GetNumbered(const ModelReader& in, const std::string& key, Enum last) {
  return static_cast<Enum>(in.GetIndex(key, static_cast<size_t>(last) + 1));
}

void SaveSource(const SourceLayout& source, ModelWriter out) {
  out.Put("shape", static_cast<int>(source.shape));
  for (const auto& [key, field] : kNameFields) out.Put(key, source.*field);
  for (const auto& [key, field] : kListFields) out.Put(key, source.*field);
  for (const auto& [key, field] : kFlagFields) out.Put(key, source.*field);
  SaveSchema(source.columns, out.Child("schema"));
}

SourceLayout LoadSource(const ModelReader& in) {
  SourceLayout source{GetNumbered(in, "shape", SourceLayout::Shape::kTable)};
  for (const auto& [key, field] : kNameFields) source.*field = in.Get<std::string>(key);
  for (const auto& [key, field] : kListFields)
    source.*field = in.Get<std::vector<std::string>>(key);
  for (const auto& [key, field] : kFlagFields) source.*field = in.Get<bool>(key);
  source.columns = LoadSchema(in.Child("schema"));
  const bool is_table = source.shape == SourceLayout::Shape::kTable;
  in.Require(!source.id.empty() && source.time.empty() == is_table &&
                 !(is_table && source.shows_activity) &&
                 !(source.refunds && source.amount.empty()) &&
                 !(source.shape == SourceLayout::Shape::kLog && source.DatesExits()),
             "sources");
  return source;
}

EventFeature LoadEventFeature(const ModelReader& in, const std::vector<SourceLayout>& sources) {
  using enum EventFeature::Series;
  EventFeature feature{in.Get<std::string>("name"), in.Get<int>("source"),
                       GetNumbered(in, "series", kValues),
                       GetNumbered(in, "statistic", EventFeature::Statistic::kChanceOfNone),
                       static_cast<int>(in.GetIndex("window", Horizon::kMostDays + 1))};
  if (feature.source == EventFeature::kActivity) {
    in.Require(feature.series == kDays, "series");
    return feature;
  }
  const SourceLayout& source = sources[in.GetIndex("source", sources.size())];
  feature.index = static_cast<int>(in.GetIndex(
      "index", feature.series == kKind && !source.kind.empty() ? source.kinds.size()
                                                               : 1 + source.measures.size()));
  in.Require(!source.time.empty() && !(feature.series == kKind && source.kind.empty()) &&
                 !(feature.series == kValues && feature.index == 0 && source.amount.empty()),
             "series");
  return feature;
}

}  // namespace

size_t LogRecipe::Roster() const {
  const auto lists_all = [](const SourceLayout& one) {
    return one.DatesExits() && !one.only_leavers;
  };
  return (std::ranges::find_if(sources, lists_all) - sources.begin()) % sources.size();
}

std::vector<std::string> FeatureNames(const LogRecipe& recipe) {
  std::vector<std::string> names;
  for (const EventFeature& feature : recipe.events) names.push_back(feature.name);
  for (const JoinedFeature& feature : recipe.joined) names.push_back(feature.name);
  return names;
}

void SaveLogRecipe(const LogRecipe& recipe, ModelWriter out) {
  out.Put("horizon", recipe.horizon.count);
  out.Put("in_months", recipe.horizon.months);
  for (const SourceLayout& source : recipe.sources) SaveSource(source, out.Append("sources"));
  for (const EventFeature& feature : recipe.events) {
    ModelWriter item = out.Append("events");
    item.Put("name", feature.name);
    item.Put("source", feature.source);
    item.Put("series", static_cast<int>(feature.series));
    item.Put("statistic", static_cast<int>(feature.statistic));
    item.Put("window", feature.window);
    item.Put("index", feature.index);
  }
  for (const JoinedFeature& feature : recipe.joined) {
    ModelWriter item = out.Append("joined");
    item.Put("name", feature.name);
    item.Put("source", feature.source);
    item.Put("column", feature.column);
    item.Put("known_from", feature.known_from);
    item.Put("is_date", feature.is_date);
  }
  const auto [r, alpha, a, b] = recipe.purchases;
  out.PutArray<double>("bg_nbd", {r, alpha, a, b});
  out.Put("first_day", recipe.first_day);
  out.Put("last_day", recipe.last_day);
}

LogRecipe LoadLogRecipe(const ModelReader& in) {
  constexpr double kMostDays = 3e6;
  LogRecipe recipe{{static_cast<int>(in.GetWithin("horizon", 1, Horizon::kMostDays)),
                    in.Get<bool>("in_months")}};
  for (const ModelReader& item : in.List("sources")) recipe.sources.push_back(LoadSource(item));
  in.Require(std::ranges::any_of(recipe.sources, &SourceLayout::shows_activity), "sources");
  for (const ModelReader& item : in.List("events"))
    recipe.events.push_back(LoadEventFeature(item, recipe.sources));
  in.Require(recipe.events.size() >= 2, "events");
  for (const ModelReader& item : in.List("joined")) {
    recipe.joined.push_back({item.Get<std::string>("name"),
                             static_cast<int>(item.GetIndex("source", recipe.sources.size())),
                             item.Get<std::string>("column"), item.Get<std::string>("known_from"),
                             item.Get<bool>("is_date")});
  }
  const std::vector<double> fit = in.GetWeights<double>("bg_nbd");
  in.Require(fit.size() == 4 && std::ranges::min(fit) > 1 / kLargestWeight, "bg_nbd");
  recipe.purchases = {fit[0], fit[1], fit[2], fit[3]};
  recipe.first_day = static_cast<Day>(in.GetWithin("first_day", -kMostDays, kMostDays));
  recipe.last_day = static_cast<Day>(in.GetWithin("last_day", recipe.first_day, kMostDays));
  return recipe;
}

}  // namespace churnlab
