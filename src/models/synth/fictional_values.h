#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "data/dataset/owners.h"

// Values that look like a personal column's, and can be nobody's. In a pattern, # stands for a
// digit, & for a consonant and % for a vowel. Model files hold patterns.
namespace churnlab {

// Patterns in the column's usual shape, which none of its values fits. Empty for e-mail addresses,
// and for a column without a usual shape.
std::vector<std::string> FictionalPatterns(const Column& column, Owners owners);

// How many consecutive numbers FillPattern turns into different values.
uint64_t CapacityOf(const std::string& pattern);
std::string FillPattern(std::string pattern, uint64_t number);

}  // namespace churnlab
