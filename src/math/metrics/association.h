#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

// Distances between distributions, and how two columns go together. Pairs with a NaN are skipped,
// and a constant column goes with nothing.
namespace churnlab {

// Of two sorted samples. It is 1 if just one is empty.
double KolmogorovSmirnov(std::span<const double> a, std::span<const double> b);
double TotalVariation(std::span<const double> shares, std::span<const double> other_shares);

double Pearson(std::span<const double> a, std::span<const double> b);
double CorrelationRatio(std::span<const uint8_t> levels, std::span<const double> values);

// Row-major, with a row for each level of `a`.
std::vector<double> JointShares(std::span<const uint8_t> a, size_t a_levels,
                                std::span<const uint8_t> b, size_t b_levels);
// The share of the first column's entropy that the second explains, and the other way round.
std::array<double, 2> TheilsU(std::span<const double> joint, size_t b_levels);

}  // namespace churnlab
