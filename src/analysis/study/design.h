#pragma once

#include "analysis/study/strategies.h"
#include "churnlab/options.h"

namespace churnlab {

// Fills in what the options leave open, and refuses what no table could satisfy.
StudyOptions ResolveStudy(StudyOptions options);

// The trials that ResolveStudy's options ask for, by classifier and then by generator, each once.
std::vector<Trial> TrialsOf(const StudyOptions& options);

// A scale is the number of synthetic rows for each real one. Refuses one below 1, or too large for
// a real table of so many `cells`.
void CheckScale(std::string_view option, int scale, size_t cells);

// The classifier that picks the rows of real-plus-hard: catboost if it is among the factories, of
// which ResolveStudy keeps only those in use, or else xgboost.
std::string StrongClassifier(const ClassifierFactories& factories);

}  // namespace churnlab
