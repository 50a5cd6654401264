#pragma once

#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "data/dataset/owners.h"

// Generators see a cell as a double: its number, or its level's code.
namespace churnlab {

inline constexpr double kBlank = std::numeric_limits<double>::quiet_NaN();

// A blank is equal to itself, and sorts first.
inline bool SameValue(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }
struct BlankFirst {
  bool operator()(double a, double b) const { return std::isnan(a) ? !std::isnan(b) : a < b; }
};

std::vector<double> ValuesOf(const Column& column, std::span<const size_t> rows);
// The same, but all blank if too few customers have any value. `owners` is by place in `rows`.
std::vector<double> LearnableValues(const Column& column, std::span<const size_t> rows,
                                    Owners owners);
bool EnoughCustomersHaveAValue(std::span<const double> values, Owners owners);
void AppendValue(double value, Column& column);

// Such as `is "basic"`, `is 3` or `is blank`.
std::string DescribeLevel(const ColumnSpec& spec, double value);

// Whether each value could be a cell of such a column.
bool FitsColumn(std::span<const double> values, const ColumnSpec& spec);

// The most distinct numbers that are learnt as levels. "diffusion", which masks levels, takes more.
inline constexpr size_t kMostNumberLevels = 10;
inline constexpr size_t kMostMaskedLevels = 20;

// Whether to learn a column as a number. One with few values, such as a flag or a small count, is
// learnt better as levels, unless many are rare. A target is always levels.
bool IsContinuous(const Column& column, std::span<const double> values, Owners owners,
                  size_t most_levels = kMostNumberLevels);

}  // namespace churnlab
