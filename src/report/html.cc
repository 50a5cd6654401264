#include "report/html.h"

#include <fmt/format.h>

#include "base/text.h"

namespace churnlab {
namespace {

// With the caps on lists, this keeps any table's page small enough to send.
constexpr size_t kLongestText = 1200;

std::string Div(std::string_view style, const std::string& body) {
  return body.empty() ? "" : fmt::format("<div class=\"{}\">\n{}</div>\n", style, body);
}

}  // namespace

std::string Html(std::string_view text) {
  return EscapeMarkup(Shorten(Printable(text), kLongestText));
}

std::string Paragraph(std::string_view text, std::string_view style) {
  return text.empty() ? "" : fmt::format("<p class=\"{}\">{}</p>\n", style, Html(text));
}

std::string List(std::span<const std::string> items) {
  constexpr size_t kMostItems = 40;
  std::string html = "<ul>\n";
  for (const std::string& item : items.first(std::min(items.size(), kMostItems)))
    html += fmt::format("<li>{}</li>\n", Html(item));
  if (items.size() > kMostItems)
    html += fmt::format("<li>{} more, which the JSON file lists.</li>\n",
                        Grouped(items.size() - kMostItems));
  return html + "</ul>";
}

std::string Section(std::string_view question, std::string_view how_to_read,
                    const std::string& body) {
  return fmt::format("<section><h3>{}</h3>\n{}{}</section>\n", Html(question),
                     Paragraph(how_to_read, "how"), body);
}

std::string Figure(const std::string& body, std::string_view caption) {
  if (caption.empty()) return "<figure>" + body + "</figure>\n";
  return fmt::format("<figure><figcaption>{}</figcaption>{}</figure>\n",
                     Html(Shorten(caption, 120)), body);
}

std::string Pair(const std::string& body) { return Div("pair", body); }
std::string Columns(const std::string& body) { return Div("columns", body); }
std::string Wide(const std::string& body) { return Div("wide", body); }

std::string Folded(std::string_view heading, const std::string& body, bool open) {
  return fmt::format("<details{}><summary>{}</summary>{}</details>\n", open ? " open" : "",
                     Html(heading), body);
}

std::string HtmlTable(const TextRows& rows, std::string_view alignments) {
  constexpr size_t kShortWord = 12;
  std::string html = "<table>\n";
  for (const std::vector<std::string>& row : rows) {
    html += "<tr>";
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string_view cell = row[i];
      const size_t remark = std::min(cell.find('\n'), cell.size());
      const char* style = alignments[i] == 'r'        ? " class=\"number\""
                          : cell.size() <= kShortWord ? " class=\"word\""
                                                      : "";
      html += fmt::format(
          "<{0}{1}>{2}{3}</{0}>", &row == &rows.front() ? "th" : "td", style,
          Html(cell.substr(0, remark)),
          remark + 1 < cell.size() ? "<small>" + Html(cell.substr(remark + 1)) + "</small>" : "");
    }
    html += "</tr>\n";
  }
  return html + "</table>\n";
}

}  // namespace churnlab
