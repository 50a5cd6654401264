#pragma once

#include "report/findings.h"

// Scoring, money and drift in words, as plain text.
namespace churnlab {

// Who is at risk among the named table's customers, and whom to contact.
std::vector<Finding> Findings(const CampaignSummary& campaign, const std::string& table);
// The same, and the drift.
std::vector<Finding> Findings(const ScoringSummary& scoring);
std::vector<Finding> Findings(const Evaluation& evaluation);

// Ends a sentence about money: ", for 12 months".
std::string OverWhatTime(const MoneyOptions& terms);
// The assumptions behind an expected gain.
std::string DescribeTerms(const CampaignSummary& campaign);
std::string DescribeProfit(const Profit& profit, const MoneyOptions& terms);
std::string DescribeEmpc(const Empc& empc);

// How many of the scored rows are on the list, and how many are off it for each reason.
TextRows FunnelRows(const CampaignSummary& campaign);
TextRows DecileRows(const Metrics& metrics);
// The `most` columns that moved most since training.
TextRows DriftRows(const Drift& drift, size_t most);

}  // namespace churnlab
