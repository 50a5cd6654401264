#pragma once

#include "report/findings.h"

// Scoring, money and drift in words, as plain text.
namespace churnlab {

// Who is at risk among the named table's customers, and whom to contact.
std::vector<Finding> Findings(const CampaignSummary& campaign, const std::string& table);
// The same, and the drift.
std::vector<Finding> Findings(const ScoringSummary& scoring);
std::vector<Finding> Findings(const Evaluation& evaluation);

// The assumptions behind an expected gain.
// Ends a sentence about money: ", for 12 months".
std::string OverWhatTime(const MoneyOptions& terms);
std::string DescribeTerms(const CampaignSummary& campaign);
std::string DescribeProfit(const Profit& profit);
std::string DescribeEmpc(const Empc& empc);

// Tables, with headings in the first row.
using TextRows = std::vector<std::vector<std::string>>;
// What became of each row.
TextRows FunnelRows(const CampaignSummary& campaign);
TextRows DecileRows(const Metrics& metrics);
// The columns that moved most.
TextRows DriftRows(const Drift& drift, size_t most);

}  // namespace churnlab
