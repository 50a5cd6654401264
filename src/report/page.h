#pragma once

#include <span>
#include <string>
#include <string_view>

namespace churnlab {

// Text from a table, safe to put in a page.
std::string Html(std::string_view text);

// A bulleted list of such texts.
std::string List(std::span<const std::string> items);

// A heading of that level, a line on how to read what follows, and `body`, which is HTML.
std::string Section(std::string_view question, std::string_view how_to_read,
                    const std::string& body, int level = 2);

// A chart under its caption.
std::string Figure(std::string_view style, const std::string& caption, const std::string& svg);

// What a page opens with. The first finding is in bold.
std::string Opening(std::string_view title, std::string_view subject,
                    std::span<const std::string> findings, std::span<const std::string> warnings);

// Such as "Churn report: customers.csv".
std::string TitleFor(std::string_view kind, const std::string& table);

// A whole page around `body`, which is HTML. It loads nothing and can run nothing.
std::string Page(std::string_view title, std::string_view body);

}  // namespace churnlab
