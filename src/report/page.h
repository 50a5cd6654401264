#pragma once

#include <span>
#include <string>
#include <string_view>

namespace churnlab {

// Text from a table, safe to put in a page.
std::string Html(std::string_view text);

// A bulleted list of such texts.
std::string List(std::span<const std::string> items);

// A whole page around `body`, which is HTML. It loads nothing and can run nothing.
std::string Page(std::string_view title, std::string_view body);

}  // namespace churnlab
