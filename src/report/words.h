#pragma once

#include <span>
#include <string>
#include <vector>

// Figures and names as a reader would write them.
namespace churnlab {

// A table's cells, by row and then by column. The first row is the headings.
using TextRows = std::vector<std::vector<std::string>>;

// Of a share from 0 to 1: "27%", and "2.7%" if it is small.
std::string Percent(double share);
std::string Percent(size_t part, size_t whole);
// Money, in the user's own currency: 12.50, 1,240.
std::string Amount(double amount);
// Such as "a, b and c", and "a, b and 4 more". Long names are cut.
std::string Listed(std::span<const std::string> names, size_t most);
// A table's name without its folder.
std::string FileName(const std::string& table);

}  // namespace churnlab
