#pragma once

#include <optional>
#include <stdexcept>
#include <unordered_map>

#include "churnlab/error.h"
#include "data/io/rows.h"

namespace churnlab {

// A request's fault, and where it lies.
struct BadRequest : InputError {
  explicit BadRequest(const std::string& message, std::optional<size_t> at_row = std::nullopt,
                      std::string at_column = "")
      : InputError(message), row(at_row), column(std::move(at_column)) {}

  // From 0.
  std::optional<size_t> row;
  std::string column;
};

// Reads {"rows": [{...}], "as_of": ...} through a model's schema, which must outlive it. Each cell
// is read as a file of that one row would give it, so no row's answer depends on another.
class RequestReader {
 public:
  static constexpr size_t kMostRows = 10'000;

  struct Request {
    // With the schema's columns.
    Table rows{};
    // By column, whether any row had its key.
    std::vector<bool> given{};
    std::string as_of{};
    std::vector<std::string> warnings{};
  };

  explicit RequestReader(const Schema& schema);

  // Throws BadRequest. `request` may be one that was used before, which saves copying the levels.
  void Read(std::string_view body, Request& request) const;

 private:
  class Parser;

  // Null for a key that the model does not read.
  [[nodiscard]] std::optional<size_t> ColumnOf(const std::string& key) const;
  void AddCell(size_t column, const Cell& cell, Request& request) const;
  [[nodiscard]] Column ReadAlone(const ColumnSpec& spec, const Cell& cell, size_t row,
                                 Request& request) const;

  const Schema& schema_;
  std::vector<std::string> names_;
  // Without a name or a level that needs more thought.
  std::unordered_map<std::string, size_t> columns_;
  std::vector<std::unordered_map<std::string_view, int32_t>> levels_;
};

}  // namespace churnlab
