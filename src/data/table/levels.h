#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "churnlab/table.h"

namespace churnlab {

// Equal for the spellings that typing or saving gives one level: other letter case, Unicode form or
// spacing, a final full stop, "1" and "1.0", "TRUE" and "t". "007" is not "7". Never empty.
std::string LevelKey(std::string_view level);

// Equal for one identifier in two exports: in any letter case, and without leading zeros.
std::string LooseId(const std::string& id);

// True for yes, true, 1 and their like; false for their opposites; otherwise nothing.
std::optional<bool> TruthValue(std::string_view level);

// What programs write in place of a value: NA, null, #DIV/0! and the like. Whether that means
// "missing" depends on the column, since NA is also a country.
bool IsPlaceholder(std::string_view text);

// Finds a text among levels: as written, or else as a labelled code, or by the only level with its
// LevelKey, or else, in a yes-or-no column, by its truth value.
class LevelIndex {
 public:
  explicit LevelIndex(const ColumnSpec& spec);
  [[nodiscard]] std::optional<int32_t> Find(const std::string& text) const;

 private:
  std::unordered_map<std::string, int32_t> exact_;
  // Nothing where several levels share the key.
  std::unordered_map<std::string, std::optional<int32_t>> by_key_;
  std::unordered_map<bool, int32_t> by_truth_;
};

}  // namespace churnlab
