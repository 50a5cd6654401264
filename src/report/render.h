#pragma once

#include "jobs/workspace.h"

// Any job's summary in the forms that the front ends give out.
namespace churnlab {

struct Documents {
  std::string json;
  // Empty if the job has no page.
  std::string html{};
};

// The workspace gives the record of the run: its command, inputs, timings and warnings.
Documents Render(const AnySummary& summary, Workspace& workspace);
// For people, in lines of at most `width` terminal columns.
std::string ToText(const AnySummary& summary, size_t width);
// One JSON document, which ends with a line break.
std::string ToJson(const AnySummary& summary, const RunRecord& run);

}  // namespace churnlab
