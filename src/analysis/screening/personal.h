#pragma once

#include <optional>
#include <string>

#include "data/dataset/owners.h"

// Finds columns that point to a person.
namespace churnlab {

// Spots names, phone numbers, addresses, passwords and the like, by the column's name and its
// values. Returns the evidence, which completes "..., because".
std::optional<std::string> FindPersonal(const Column& column, const DistinctValues& values);

// Of a personal column: whether it holds e-mail addresses or long numbers, and not names, which
// strangers share.
bool ReachesOnePerson(const Column& column, const DistinctValues& values);

// Whether the column holds names or codes that repeat, and go one for one with `key`: a customer's
// rows, or the values of a personal column. `key` is by row, and negative where it is blank.
bool LabelsEach(const Column& column, const DistinctValues& values, std::span<const int32_t> key);

}  // namespace churnlab
