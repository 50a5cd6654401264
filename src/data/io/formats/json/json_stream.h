#pragma once

#include <functional>
#include <memory>
#include <optional>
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

// Reads JSON values one after another, with nlohmann's parser. NaN and Infinity, which Python
// writes, are null.
class JsonStream {
 public:
  explicit JsonStream(TextStream& text);
  ~JsonStream();

  [[nodiscard]] bool AtEnd();
  // If the value is a list, each list or object in it goes to `take` and is not kept. What is kept
  // may take at most kMaxHeldBytes.
  JsonValue Next(const std::function<void(JsonValue&)>& take);

 private:
  class Buffer;
  class Builder;

  std::unique_ptr<Buffer> buffer_;
};

}  // namespace churnlab
