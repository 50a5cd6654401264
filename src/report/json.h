#pragma once

#include <string>

#include "jobs/job.h"
#include "jobs/run_record.h"

namespace churnlab {

// One JSON document each, ending with a line break.
std::string ToJson(const TableSummary& table, const RunRecord& run);
std::string ToJson(const TrainingSummary& training, const RunRecord& run);
std::string ToJson(const AnalysisSummary& analysis, const RunRecord& run);
std::string ToJson(const StudySummary& study, const RunRecord& run);
std::string ToJson(const AuditSummary& audit, const RunRecord& run);
std::string ToJson(const ScoringSummary& scoring, const RunRecord& run);
std::string ToJson(const Evaluation& evaluation, const RunRecord& run);
std::string ToJson(const GeneratorSummary& generator, const RunRecord& run);
std::string ToJson(const SamplingSummary& sampling, const RunRecord& run);
std::string ToJson(const NetworkSummary& network, const RunRecord& run);
std::string ToJson(const NetworkGraph& graph, const RunRecord& run);
std::string ToJson(const Posterior& posterior, const RunRecord& run);
std::string ToJson(const IndependenceTest& test, const RunRecord& run);

}  // namespace churnlab
