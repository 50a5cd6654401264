#include "report/text_layout.h"

#include <algorithm>
#include <numeric>

#include "base/text.h"

namespace churnlab {

std::string Wrap(std::string_view text, size_t width, std::string_view lead) {
  const size_t indent = DisplayWidth(lead);
  std::string lines(lead);
  size_t used = indent;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    if (used > indent && used + 1 + DisplayWidth(word) > width) {
      lines += '\n' + std::string(indent, ' ');
      used = indent;
    }
    if (used > indent) {
      lines += ' ';
      ++used;
    }
    lines += Printable(word);
    used += DisplayWidth(word);
  }
  return lines + '\n';
}

std::string Tabulate(const TextRows& rows, std::string_view alignments, size_t width) {
  constexpr size_t kGap = 2;
  constexpr size_t kNarrowest = 8;
  std::vector<size_t> widths(alignments.size());
  for (const std::vector<std::string>& row : rows) {
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], DisplayWidth(Printable(row[i])));
  }
  while (std::accumulate(widths.begin(), widths.end(), kGap * (widths.size() - 1)) > width) {
    size_t widest = 0;
    for (size_t i = 0; i < widths.size(); ++i) {
      if (alignments[i] == 'l' && widths[i] > widths[widest]) widest = i;
    }
    if (widths[widest] <= kNarrowest) break;
    --widths[widest];
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = Shorten(Printable(row[i]), widths[i]);
      const std::string padding(widths[i] - DisplayWidth(cell), ' ');
      text += alignments[i] == 'l' ? cell + padding : padding + cell;
      text.append(kGap, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace churnlab
