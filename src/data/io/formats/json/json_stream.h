#pragma once

#include <functional>
#include <string>
#include <vector>

#include "data/io/formats/text/text_stream.h"

namespace churnlab {

struct JsonValue {
  enum class Kind { kText, kNumber, kList, kObject };

  Kind kind = Kind::kText;
  // Its name in the object that holds it.
  std::string key{};
  // As a cell would hold it. Null is empty.
  std::string text{};
  std::vector<JsonValue> items{};

  [[nodiscard]] bool is_list() const { return kind == Kind::kList; }
  [[nodiscard]] bool is_object() const { return kind == Kind::kObject; }
  [[nodiscard]] bool is_scalar() const { return !is_list() && !is_object(); }
};

// Gives each top-level value to `take_value`, with `alone` set if it is the only one. The lists and
// objects in a top-level list go to `take_row` as they are parsed, and are not kept. What is kept
// may take at most kMaxHeldBytes. NaN and Infinity, which Python writes, are null.
void ParseJson(TextStream& text, const std::function<void(JsonValue&)>& take_row,
               const std::function<void(JsonValue&, bool alone)>& take_value);

}  // namespace churnlab
