#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

// Distances between distributions, and how two columns go together. Rows with a NaN are skipped,
// and a constant column has an association of 0.
namespace churnlab {

// The largest gap between two sorted samples' CDFs. It is 1 if just one is empty.
double KolmogorovSmirnov(std::span<const double> a, std::span<const double> b);
double TotalVariation(std::span<const double> shares, std::span<const double> other_shares);

double Pearson(std::span<const double> a, std::span<const double> b);
// The same of the ranks.
double Spearman(std::span<const double> a, std::span<const double> b);
// From 0 to 1, with ties in their middle. A NaN stays.
std::vector<double> MidRanks(std::span<const double> values);
// Eta, from 0 to 1: the root of the share of the variance that the levels explain.
double CorrelationRatio(std::span<const uint8_t> levels, std::span<const double> values);

// The share of rows with each pair of levels: a_levels x b_levels, row-major.
std::vector<double> JointShares(std::span<const uint8_t> a, size_t a_levels,
                                std::span<const uint8_t> b, size_t b_levels);
// The share of the first column's entropy that the second explains, and the other way round.
std::array<double, 2> TheilsU(std::span<const double> joint, size_t b_levels);

}  // namespace churnlab
