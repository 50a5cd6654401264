#pragma once

#include <span>
#include <string>
#include <string_view>

#include "report/words.h"

// The parts of a page. A `body` is HTML; all other text is plain, and is escaped here.
namespace churnlab {

// Escapes the text, and cuts it if it is very long.
std::string Html(std::string_view text);
std::string Paragraph(std::string_view text, std::string_view style = "");
// A long list ends with how many were left out.
std::string List(std::span<const std::string> items);

// A question, a line on how to read the answer, and the answer.
std::string Section(std::string_view question, std::string_view how_to_read,
                    const std::string& body);
std::string Figure(const std::string& body, std::string_view caption = "");
// Sections or figures, side by side where there is room: two wide ones, or several narrow.
std::string Pair(const std::string& body);
std::string Columns(const std::string& body);
// Hidden under its heading until that is clicked, unless it starts `open`. It is always printed.
std::string Folded(std::string_view heading, const std::string& body, bool open = false);

// `alignments` has an 'l' or an 'r' for each column. In a cell, what follows a line break is a
// remark in small print.
std::string HtmlTable(const TextRows& rows, std::string_view alignments);
// For a table that may scroll by itself on a phone.
std::string Wide(const std::string& body);

}  // namespace churnlab
