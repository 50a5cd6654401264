#pragma once

#include <string>

#include "jobs/job.h"

namespace churnlab {

// A job's summary for people to read, wrapped to `width` terminal columns.
std::string ToText(const AnySummary& summary, size_t width);

}  // namespace churnlab
