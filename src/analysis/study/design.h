#pragma once

#include "analysis/study/strategies.h"
#include "churnlab/options.h"

namespace churnlab {

// Fills in what the options leave open, and refuses what no table could satisfy.
StudyOptions ResolveStudy(StudyOptions options);

// Of resolved options, by classifier and then by generator. Those without a generator come once.
std::vector<Trial> TrialsOf(const StudyOptions& options);

// Refuses a scale at which the synthetic rows would be too large a training table.
void CheckScale(std::string_view option, int scale, size_t cells);

// The one that picks the rows of real-plus-hard. A resolved study has only the factories it uses.
std::string StrongClassifier(const ClassifierFactories& factories);

}  // namespace churnlab
