#pragma once

#include <string>

#include "jobs/model_summary.h"
#include "jobs/run_record.h"

namespace churnlab {

std::string ToText(const ModelSummary& model, size_t width);
std::string ToJson(const ModelSummary& model, const RunRecord& run);

}  // namespace churnlab
