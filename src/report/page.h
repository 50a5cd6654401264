#pragma once

#include <span>
#include <string>
#include <string_view>

#include "churnlab/results.h"

namespace churnlab {

// Text from a table, safe to put in a page.
std::string Html(std::string_view text);

// A bulleted list of such texts.
std::string List(std::span<const std::string> items);

// A heading of that level, a line on how to read what follows, and `body`, which is HTML.
std::string Section(std::string_view question, std::string_view how_to_read,
                    const std::string& body, int level = 2);

// What a page opens with: its title, the table, the findings with the first in bold, and warnings.
std::string Opening(std::string_view title, const TableSummary& table,
                    std::span<const std::string> findings);

// Such as "Churn report: customers.csv".
std::string TitleFor(std::string_view kind, const TableSummary& table);

// A whole page around `body`, which is HTML. It loads nothing and can run nothing.
std::string Page(std::string_view title, std::string_view body);

}  // namespace churnlab
