#pragma once

#include <string>
#include <vector>

#include "report/findings.h"

// A study in words, as plain text.
namespace churnlab {

// Such as "fake at 10×", and "fake at 10× from diffusion".
std::string NameStrategy(const Trial& trial);
std::string NameRows(const Trial& trial);

// Such as "+0.004 (-0.001 to +0.009)".
std::string DescribeGain(const Estimate& gain);

// The values of one field of the study's trials, each once and in order. Leaves out the empty one.
std::vector<std::string> Distinct(const StudySummary& study, std::string Trial::*field);
std::vector<StudyResult> ResultsOf(const StudySummary& study, const std::string& classifier);

// One sentence.
std::string Verdict(const StudySummary& study);
// For a reader who is no specialist.
Finding BriefVerdict(const StudySummary& study);
std::string DescribeStudy(const StudySummary& study);
std::string DescribeComparison(const ModelComparison& comparison);
// The verdict first.
std::vector<Finding> Findings(const StudySummary& study);

}  // namespace churnlab
