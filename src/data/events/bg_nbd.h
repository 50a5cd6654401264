#pragma once

#include <span>

#include "data/dataset/log_recipe.h"

// BG/NBD: a customer buys at a steady rate of their own, and may stop for good after each purchase.
namespace churnlab {

// In days from the customer's first purchase.
struct BuyingRecord {
  // Later days with a purchase, and the last of them; both 0 if there is none.
  int repeats;
  int last;
  int watched;
};

// `days` are those with a purchase, in order. The first is not after `today`.
inline BuyingRecord RecordOn(const std::vector<Day>& days, Day today) {
  const auto repeats = std::ranges::upper_bound(days, today) - days.begin() - 1;
  return {static_cast<int>(repeats), days[repeats] - days[0], today - days[0]};
}

// By maximum likelihood, with a weak prior that keeps the parameters finite.
BgNbd FitBgNbd(std::span<const BuyingRecord> customers);

// That they have not stopped. It is 1 for one who has never come back.
double ChanceAlive(const BgNbd& model, const BuyingRecord& customer);
// The days with a purchase that are expected in the next `days`, of one who has not stopped.
double PurchasesIfAlive(const BgNbd& model, int repeats, int watched, double days);
// The chance of no purchase in the next `days`.
double ChanceOfNone(const BgNbd& model, const BuyingRecord& customer, int days);

}  // namespace churnlab
