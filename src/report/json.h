#pragma once

#include <string>

#include "jobs/job.h"
#include "jobs/run_record.h"

namespace churnlab {

// A job's summary and the record of its run as one JSON document, which ends with a line break.
std::string ToJson(const AnySummary& summary, const RunRecord& run);

}  // namespace churnlab
