#pragma once

#include <functional>

#include "analysis/campaign/campaign.h"

namespace churnlab {

// Whether an identifier is that of a customer who has left.
using HasLeft = std::function<bool(const std::string&)>;

// Scores the customers a batch at a time, chooses whom to contact and writes the outputs. `gone` is
// asked only about rows whose own outcome is unknown.
ScoringSummary ScoreCustomers(const ChurnModel::Parts& model, TableSource& customers,
                              const CampaignOptions& options, Campaign::Outputs outputs,
                              Context& context, const HasLeft& gone = {});

}  // namespace churnlab
