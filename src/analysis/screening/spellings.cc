#include "analysis/screening/spellings.h"

#include <map>
#include <utility>

namespace churnlab {

std::vector<std::string> MergeSpellings(
    Column& category, const std::function<std::string(const std::string&)>& key_of) {
  const std::vector<std::string> spellings = std::exchange(category.spec.levels, {});
  std::vector<size_t> counts(spellings.size());
  for (const int32_t code : category.codes) {
    if (code != kMissingCode) ++counts[code];
  }
  std::vector<std::string> keys(spellings.size());
  std::map<std::string, size_t> commonest;
  for (size_t i = 0; i < spellings.size(); ++i) {
    keys[i] = key_of(spellings[i]);
    size_t& best = commonest.try_emplace(keys[i], i).first->second;
    if (counts[i] > counts[best]) best = i;
  }

  std::vector<int32_t> codes(spellings.size(), kMissingCode);
  for (size_t i = 0; i < spellings.size(); ++i) {
    if (keys[i].empty() || commonest[keys[i]] != i) continue;
    codes[i] = static_cast<int32_t>(category.spec.levels.size());
    category.spec.levels.push_back(spellings[i]);
  }
  std::vector<std::string> replaced;
  for (size_t i = 0; i < spellings.size(); ++i) {
    const size_t best = commonest[keys[i]];
    codes[i] = codes[best];
    if (best != i) replaced.insert(replaced.end(), {spellings[i], spellings[best]});
  }
  for (int32_t& code : category.codes) code = code == kMissingCode ? code : codes[code];
  return replaced;
}

}  // namespace churnlab
