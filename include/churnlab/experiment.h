#pragma once

#include <optional>
#include <string>
#include <vector>

#include "churnlab/estimate.h"

// What is learnt from a campaign. An effect, or an uplift, is how far an offer lowers the churn
// rate.
namespace churnlab {

// Whether the groups can be compared.
struct ExperimentChecks {
  // If not, effects are doubly robust, and are for the customers who could have been in either
  // group.
  bool randomised = true;
  // The chance of groups so unlike by luck, allowing for the columns looked at; and those that
  // differ.
  double balance_p_value = 1;
  std::vector<std::string> unbalanced{};
  // The same for their sizes; unset if nothing shows what sizes were meant.
  std::optional<double> sizes_p_value{};
  // The columns that were taken to come after the offer, and so were not used.
  std::vector<std::string> later_columns{};
  // The target's name if it is a good outcome, such as a visit, whose absence is churn.
  std::string good_outcome{};
};

struct UpliftSummary {
  struct Offer {
    std::string name;
    size_t rows;
    // Over all customers.
    Estimate effect;
    // Whether the effect clearly differs between customers. Otherwise all are given `effect`.
    bool differs;
    double p_value;
  };

  ExperimentChecks checks{};
  size_t untreated_rows = 0;
  std::vector<Offer> offers{};

  // These are out of fold, with each customer given their best offer. The Qini coefficient is the
  // mean height of the model's curve above that of calling at random.
  Estimate qini{}, uplift_top_30{};
  Estimate riskiest_qini{}, riskiest_top_30{};
  // At each twentieth of the customers from 0: how many are saved by calling that share, as a share
  // of all.
  std::vector<double> by_uplift{}, by_risk{};

  [[nodiscard]] bool Differs() const {
    for (const Offer& offer : offers) {
      if (offer.differs) return true;
    }
    return false;
  }
};

}  // namespace churnlab
