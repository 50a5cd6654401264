#pragma once

#include <cstdio>
#include <unordered_map>

#include "base/owned.h"
#include "data/io/formats/json/json_stream.h"
#include "data/io/formats/table_cutter.h"

namespace churnlab {

// Makes a table of JSON rows, which are all objects or all lists. Nested objects give dotted names,
// and lists in a row are left out, with a warning. Rows that are lists start with the names.
class JsonRows {
 public:
  explicit JsonRows(const ReadJob& job) : job_(job), origin_{.name = LocationName(job.location)} {}

  void Add(const JsonValue& row);
  void Finish();

 private:
  struct Field {
    std::string name;
    // The last row that had it.
    size_t row = 0;
    bool had_value = false;
    bool had_list = false;
    bool had_object = false;
  };

  // Precedes a cell's text in the spool.
  struct Mark {
    size_t row;
    size_t length;
    uint32_t field;
    uint32_t stored_number;
  };

  void AddList(const JsonValue& row);
  void Flatten(const JsonValue& object, const std::string& prefix);
  uint32_t FieldNamed(const std::string& name);
  // By field, its column, if it has one.
  std::vector<std::optional<size_t>> SendHeader(Record& record);

  const ReadJob& job_;
  Origin origin_;
  size_t rows_ = 0;
  std::optional<TableCutter> cutter_;
  // The last row may bring a new key, so objects wait here until all the names are known.
  Owned<FILE, fclose> spool_;
  std::vector<Field> fields_;
  std::unordered_map<std::string, uint32_t> places_;
};

}  // namespace churnlab
