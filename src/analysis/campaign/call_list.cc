#include "analysis/campaign/call_list.h"

#include <algorithm>
#include <cmath>

#include "base/random/stream.h"
#include "data/table/columns.h"

namespace churnlab {
namespace {

using Standing = Prospect::Standing;

// By lot, which depends on the customer and the seed alone.
void HoldBack(RowList listed, const ListRule& rule, std::vector<Prospect>& prospects) {
  const RandomWords salt = RandomStream{rule.seed, Purpose::kControlGroup}.Block(0, 0);
  const auto lot = [&](size_t row) {
    return Scramble(prospects[row].customer ^ (uint64_t{salt.a} << 32 | salt.b));
  };
  const auto end =
      listed.begin() + std::llround(rule.control_share * static_cast<double>(listed.size()));
  std::nth_element(listed.begin(), end, listed.end(),
                   [&](size_t a, size_t b) { return lot(a) < lot(b); });
  std::for_each(listed.begin(), end,
                [&](size_t row) { prospects[row].standing = Standing::kControl; });
}

}  // namespace

uint64_t HashIdentifier(std::string_view text) {
  uint64_t hash = text.size();
  for (const char c : text) hash = Scramble(hash + static_cast<unsigned char>(c)) + 1;
  return hash;
}

bool RankProspects(const ListRule& rule, std::vector<Prospect>& prospects) {
  RowList listed = AllRows(prospects.size());
  std::erase_if(listed, [&](size_t row) { return prospects[row].standing != Standing::kOpen; });
  const size_t most = rule.most.value_or((listed.size() + 9) / 10);
  std::erase_if(listed, [&](size_t row) { return prospects[row].priority < rule.least_priority; });
  // Ties go by customer, so that the order of the rows decides nothing.
  const auto merit = [&](size_t row) {
    return std::pair(prospects[row].priority, prospects[row].customer);
  };
  std::ranges::sort(listed, std::greater(), merit);
  const bool capped = listed.size() > most;
  if (capped) listed.resize(most);
  for (size_t i = 0; i < listed.size(); ++i) {
    prospects[listed[i]].rank = i + 1;
    prospects[listed[i]].standing = Standing::kContact;
  }
  HoldBack(std::move(listed), rule, prospects);
  return capped;
}

}  // namespace churnlab
