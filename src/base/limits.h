#pragma once

#include <cstddef>

namespace churnlab {

inline constexpr size_t kMaxTrainingCells = 500'000'000;
inline constexpr size_t kMaxEvents = 500'000'000;
inline constexpr size_t kMaxColumns = 5'000;
inline constexpr size_t kMaxCellBytes = size_t{1} << 20;
inline constexpr size_t kMaxLineBytes = size_t{16} << 20;
// For what cannot be read a row at a time: an .xls file, or JSON that is not a list of rows.
inline constexpr size_t kMaxHeldBytes = size_t{512} << 20;
// A zip entry larger than kLargeZipEntryBytes may expand at most kMaxZipExpansion-fold.
inline constexpr size_t kLargeZipEntryBytes = size_t{16} << 20;
inline constexpr size_t kMaxZipExpansion = 200;
// Of one conditional probability table in a Bayesian network.
inline constexpr size_t kMaxProbabilityCells = 10'000'000;
// Validation refuses fewer churners than the first, and training warns of fewer than the second.
inline constexpr size_t kMinChurners = 10;
inline constexpr size_t kFewChurners = 100;
// A value that fewer customers share is kept out of synthetic tables, generator files and pages.
inline constexpr size_t kFewestCustomers = 5;

// Streaming work holds about this many cells at a time.
inline constexpr size_t kBatchCells = size_t{1} << 18;

}  // namespace churnlab
