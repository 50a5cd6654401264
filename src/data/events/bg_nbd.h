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

// By maximum likelihood, with a weak prior that keeps the parameters finite.
BgNbd FitBgNbd(std::span<const BuyingRecord> customers);

// The chance of no purchase in the next `days`.
double ChanceOfNone(const BgNbd& model, const BuyingRecord& customer, int days);

}  // namespace churnlab
