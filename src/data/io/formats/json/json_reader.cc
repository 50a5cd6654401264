// Finds the rows in the shapes that programs give a table in JSON.

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "data/io/formats/json/json_rows.h"
#include "data/io/formats/text/text_formats.h"

namespace churnlab {
namespace {

template <typename Predicate>
bool AllItems(const JsonValue& value, Predicate holds) {
  return !value.items.empty() && std::ranges::all_of(value.items, holds);
}

bool IsListOfScalars(const JsonValue& value) {
  return value.is_list() && AllItems(value, &JsonValue::is_scalar);
}

bool IsListOfRows(const JsonValue& value) {
  return value.is_list() &&
         (AllItems(value, &JsonValue::is_object) || AllItems(value, &JsonValue::is_list));
}

// As pandas labels rows by default.
bool AreRowNumbers(const std::vector<std::string>& labels) {
  for (size_t i = 0; i < labels.size(); ++i) {
    if (labels[i] != std::to_string(i)) return false;
  }
  return true;
}

// Gives each row its label as a first cell, unless the labels only count the rows.
void AddLabelled(std::vector<JsonValue>& rows, const std::vector<std::string>& labels,
                 JsonRows& table) {
  const bool kept = labels.size() == rows.size() && !AreRowNumbers(labels);
  for (size_t i = 0; i < rows.size(); ++i) {
    if (kept) rows[i].items.insert(rows[i].items.begin(), {.key = "", .text = labels[i]});
    table.Add(rows[i]);
  }
}

JsonValue* ListOfScalars(JsonValue& object, std::initializer_list<std::string_view> keys) {
  const auto found = std::ranges::find_if(object.items, [&](const auto& item) {
    return IsOneOf(item.key, keys) && IsListOfScalars(item);
  });
  return found == object.items.end() ? nullptr : &*found;
}

// {"data": [{…}, …]}, or {"columns": […], "index": […], "data": [[…], …]}.
void AddListed(JsonValue& object, JsonValue& list, JsonRows& table) {
  std::vector<std::string> labels;
  if (JsonValue* names = ListOfScalars(object, {"columns", "header", "headers", "fields"});
      names != nullptr && list.items.front().is_list()) {
    if (const JsonValue* index = ListOfScalars(object, {"index"})) {
      for (const JsonValue& label : index->items) labels.push_back(label.text);
    }
    if (labels.size() == list.items.size() && !AreRowNumbers(labels))
      names->items.insert(names->items.begin(), JsonValue());
    table.Add(*names);
  }
  AddLabelled(list.items, labels, table);
}

// {"fee": [1, 2], …} or {"fee": {"0": 1, "1": 2}, …}.
void AddByColumn(JsonValue& object, JsonRows& table) {
  std::vector<JsonValue> rows;
  std::vector<std::string> labels;
  std::map<std::string, size_t> places;
  for (JsonValue& column : object.items) {
    for (size_t i = 0; i < column.items.size(); ++i) {
      JsonValue& cell = column.items[i];
      const auto [place, fresh] =
          places.try_emplace(column.is_list() ? std::to_string(i) : cell.key, rows.size());
      if (fresh) {
        rows.push_back({JsonValue::Kind::kObject});
        labels.push_back(place->first);
      }
      cell.key = column.key;
      rows[place->second].items.push_back(std::move(cell));
    }
    column.items = {};
  }
  AddLabelled(rows, labels, table);
}

// Of an object of objects. Labels of rows all have digits, unlike names; and rows are the many.
bool IsKeyedByRow(const JsonValue& object) {
  const auto numbered = [](const JsonValue& item) { return HasDigit(item.key); };
  const JsonValue& first = object.items.front();
  if (AllItems(object, numbered) != AllItems(first, numbered)) return AllItems(object, numbered);
  return object.items.size() > first.items.size();
}

// As rows have, or columns, but not the parts of one row.
bool HaveLikeKeys(const std::vector<JsonValue>& objects) {
  std::set<std::string_view> keys;
  for (const JsonValue& item : objects.front().items) keys.insert(item.key);
  const auto like_first = [&](const JsonValue& object) {
    return !object.items.empty() && keys.contains(object.items.front().key);
  };
  return objects.size() > 1 && 2 * std::ranges::count_if(objects, like_first) > std::ssize(objects);
}

// The longest of the lists of rows that lie least deep, and the object that holds it.
std::pair<JsonValue*, JsonValue*> FindListOfRows(JsonValue& root, const ReadJob& job) {
  for (std::vector<JsonValue*> objects = {&root}; !objects.empty();) {
    std::vector<JsonValue*> deeper;
    std::vector<std::string> keys;
    std::pair<JsonValue*, JsonValue*> best;
    for (JsonValue* object : objects) {
      for (JsonValue& item : object->items) {
        if (item.is_object()) deeper.push_back(&item);
        if (!IsListOfRows(item)) continue;
        keys.push_back(item.key);
        if (best.second == nullptr || item.items.size() > best.second->items.size())
          best = {object, &item};
      }
    }
    if (keys.size() > 1) {
      job.context.Warn(fmt::format("{}: reading {}, the longest of the lists {}.",
                                   LocationName(job.location), Quote(best.second->key),
                                   QuoteList(keys, 5)));
    }
    if (!keys.empty()) return best;
    objects = std::move(deeper);
  }
  return {};
}

// A file of one object, which may be the whole table or a single row.
void AddDocument(JsonValue& object, JsonRows& table, const ReadJob& job) {
  const bool of_objects = AllItems(object, &JsonValue::is_object);
  if (of_objects && HaveLikeKeys(object.items)) {
    if (!IsKeyedByRow(object)) return AddByColumn(object, table);
    std::vector<std::string> labels;
    for (const JsonValue& row : object.items) labels.push_back(row.key);
    return AddLabelled(object.items, labels, table);
  }
  if (const auto [holder, list] = FindListOfRows(object, job); list != nullptr)
    return AddListed(*holder, *list, table);
  if (AllItems(object, IsListOfScalars)) {
    const size_t rows = object.items.front().items.size();
    if (!AllItems(object, [&](const JsonValue& column) { return column.items.size() == rows; }))
      Fail("The lists in {} differ in length, so they are not the columns of a table.",
           LocationName(job.location));
    return AddByColumn(object, table);
  }
  if (of_objects && object.items.size() == 1 &&
      !AllItems(object.items.front(), &JsonValue::is_scalar)) {
    return AddDocument(object.items.front(), table, job);
  }
  table.Add(object);
}

}  // namespace

bool LooksLikeJson(const TextStream& text) {
  std::string_view start = text.start();
  // With a fault at its start, which the parser should name.
  if (HasPart(Fold(std::filesystem::path(text.name()).filename().string()), ".json") &&
      HasPart(start, "\":"))
    return true;
  start = Trim(start);
  const std::string_view next = Trim(start.substr(std::min<size_t>(1, start.size()))).substr(0, 1);
  if (start.starts_with('{')) return IsOneOf(next, {"\"", "}"});
  // A heading may be in brackets too.
  return start.starts_with('[') && (IsOneOf(next, {"{", "[", "]", "\""}) ||
                                    start.find_first_not_of("[]0123456789, \r\n") == start.npos);
}

void ReadJson(TextStream& text, const ReadJob& job) {
  const std::string location = Fold(job.location);
  const bool named_lines = HasPart(location, ".jsonl") || HasPart(location, ".ndjson");
  JsonRows table(job);
  const auto add_row = [&](const JsonValue& row) { table.Add(row); };
  ParseJson(text, add_row, [&](JsonValue& value, bool alone) {
    const bool document = alone && !named_lines;
    if (document && value.is_object()) {
      AddDocument(value, table, job);
    } else if (document) {
      for (const JsonValue& item : value.items) table.Add(item);
    } else if (!value.is_list() || !value.items.empty()) {
      table.Add(value);
    }
  });
  table.Finish();
}

}  // namespace churnlab
