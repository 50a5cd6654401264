#include "data/table/levels.h"

#include <algorithm>

#include "base/text.h"
#include "data/table/vocabulary.h"

namespace churnlab {

std::string LevelKey(std::string_view level) {
  std::string key = Printable(Fold(Trim(level)));
  key.erase(
      std::unique(key.begin(), key.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
      key.end());
  if (key.size() > 1 && key.back() == '.') key.pop_back();
  if (key.empty()) return std::string(level);
  const size_t mark = key.find_first_of(".,");
  const size_t sign = key.starts_with('-') ? 1 : 0;
  if (mark != std::string::npos && IsAllDigits(key.substr(sign, mark - sign)) &&
      key.size() - mark <= 3 && key.find_first_not_of('0', mark + 1) == std::string::npos) {
    key.resize(mark);
  }
  if (key == "true") return "t";
  return key == "false" ? "f" : key;
}

std::optional<bool> TruthValue(std::string_view level) {
  constexpr size_t kLongestWord = 12;
  if (level.size() > kLongestWord) return std::nullopt;
  const std::string key = WithoutAccents(LevelKey(level));
  for (const Term term : {Term::kYes, Term::kNo}) {
    if (std::ranges::count(WordingsOf(term), key, &Wording::text) > 0) return term == Term::kYes;
  }
  return std::nullopt;
}

std::string LooseId(const std::string& id) {
  // As a column of whole numbers with a blank comes out of pandas.
  if (id.ends_with(".0") && IsAllDigits(id.substr(0, id.size() - 2)))
    return LooseId(id.substr(0, id.size() - 2));
  return IsAllDigits(id) ? id.substr(std::min(id.find_first_not_of('0'), id.size() - 1)) : Fold(id);
}

bool IsPlaceholder(std::string_view text) {
  if (text.size() > 9) return false;
  return IsOneOf(Fold(text),
                 {"na",      "n/a",     "n.a.",  "<na>",   "nan",   "nat",   "null", "(null)",
                  "\\n",     "?",       "-",     "--",     "–",     "—",     ".",    "#n/a",
                  "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"});
}

LevelIndex::LevelIndex(const ColumnSpec& spec) {
  const std::vector<std::string>& levels = spec.levels;
  for (int32_t code = 0; code < std::ssize(levels); ++code) {
    exact_.emplace(levels[code], code);
    const auto [entry, fresh] = by_key_.emplace(LevelKey(levels[code]), code);
    if (!fresh) entry->second = std::nullopt;
    if (const auto truth = TruthValue(levels[code])) by_truth_.emplace(*truth, code);
  }
  if (levels.size() != 2 || by_truth_.size() != 2) by_truth_.clear();
  for (const auto& [stored, label] : spec.value_labels) {
    if (const std::optional<int32_t> code = Find(label)) by_key_.emplace(LevelKey(stored), code);
  }
}

std::optional<int32_t> LevelIndex::Find(const std::string& text) const {
  if (const auto found = exact_.find(text); found != exact_.end()) return found->second;
  if (const auto found = by_key_.find(LevelKey(text)); found != by_key_.end()) return found->second;
  const std::optional<bool> truth = TruthValue(text);
  if (truth && !by_truth_.empty()) return by_truth_.at(*truth);
  return std::nullopt;
}

}  // namespace churnlab
