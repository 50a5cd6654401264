#include "analysis/campaign/list_preview.h"

#include <algorithm>

#include "analysis/campaign/sheet.h"

namespace churnlab {
namespace {

using Standing = Prospect::Standing;

}  // namespace

void ListPreview::See(const Table& batch, const std::vector<double>& values) {
  const std::vector<uint8_t> segments = segmenter_(batch);
  segments_.insert(segments_.end(), segments.begin(), segments.end());
  values_.insert(values_.end(), values.begin(), values.end());
}

void ListPreview::Settle(const Table& draft, size_t row, const Prospect& prospect, size_t reasons,
                         bool by_uplift, const std::string& reason_column) {
  constexpr size_t kMostCustomers = 500;
  const size_t place = settled_++;
  const double value = values_.empty() ? 1 : values_[place];
  const double risk = draft.columns[kDraftRisk].numbers[row];
  const size_t after_reasons = kDraftAdvice + reasons;
  const double uplift = by_uplift ? draft.columns[after_reasons].numbers[row] : NAN;
  if (prospect.standing >= Standing::kLeft && !prospect.IsListed()) return;
  if (value > 0) value_at_risk += risk * value;
  if (prospect.standing != Standing::kOpen && !prospect.IsListed()) return;
  if (const double chance = by_uplift ? uplift : risk; chance > 0 && value > 0)
    stakes.push_back(chance * value);
  if (!prospect.IsListed()) return;
  if (!reason_column.empty()) ++first_reasons[reason_column];
  if (prospect.rank > kMostCustomers) return;
  const bool has_offer = by_uplift && draft.columns.size() > after_reasons + 1 &&
                         draft.columns[after_reasons + 1].spec.name == "offer";
  Customer& customer =
      customers.emplace_back(Customer{prospect.rank,
                                      draft.columns[kDraftId].Text(row),
                                      risk,
                                      draft.columns[kDraftGain].numbers[row],
                                      uplift,
                                      prospect.standing == Standing::kControl,
                                      has_offer ? draft.columns[after_reasons + 1].texts[row] : "",
                                      {},
                                      reason_column,
                                      segments_[place]});
  for (size_t i = kDraftAdvice; i < after_reasons && !draft.columns[i].IsMissing(row); ++i)
    customer.reasons.push_back(draft.columns[i].texts[row]);
}

void ListPreview::Finish(double control_share, std::optional<size_t> longest) {
  control = control_share;
  top = longest;
  std::ranges::sort(customers, {}, &Customer::rank);
  std::ranges::sort(stakes, std::greater());
  segmenter_ = nullptr;
  values_ = std::vector<double>();
  segments_ = std::vector<uint8_t>();
}

}  // namespace churnlab
