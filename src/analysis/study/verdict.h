#pragma once

#include <array>
#include <vector>

#include "math/metrics/paired.h"
#include "models/learn/candidate.h"

namespace churnlab {

// What "weak" stands for among a study's classifiers.
inline constexpr std::array<const char*, 4> kWeakClassifiers = {"tree", "naive-bayes", "svm",
                                                                "logistic"};

// Measures and compares the trials, which include `real` for each classifier. `candidates` are by
// trial and then by split. Fills in the summary's counts, results and recommendation.
void JudgeTrials(const std::vector<Trial>& trials,
                 const std::vector<std::vector<Candidate>>& candidates,
                 const std::vector<TestedRows>& splits, const Context& context,
                 StudySummary& summary);

}  // namespace churnlab
