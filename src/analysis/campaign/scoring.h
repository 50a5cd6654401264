#pragma once

#include <functional>

#include "analysis/campaign/campaign.h"

namespace churnlab {

// Whether an identifier is that of a customer who has left.
using HasLeft = std::function<bool(const std::string&)>;

// A row's own outcome overrules `gone`.
ScoringSummary ScoreCustomers(const ChurnModel::Parts& model, TableSource& customers,
                              const CampaignOptions& options, Campaign::Outputs outputs,
                              Context& context, const HasLeft& gone = {});

}  // namespace churnlab
