#include <fmt/format.h>

#include "data/io/formats/text/cell_ends.h"
#include "fuzz/targets.h"
#include "support/instruction_sets.h"

namespace churnlab {
namespace {

CellEnds CellEndsByteByByte(std::string_view text, char delimiter) {
  CellEnds ends;
  bool quoted = false;
  for (uint32_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    quoted = quoted != (c == '"');
    ends.has_quotes |= c == '"';
    ends.has_odd_break |= c == '\n' ? quoted : i > 0 && text[i - 1] == '\r';
    ends.lines += c == '\n' ? 1 : 0;
    if (c == '\n' || (c == delimiter && !quoted)) ends.places.push_back(i);
  }
  return ends;
}

using CellEndsKernel = OnInstructionSet;
INSTANTIATE_TEST_SUITE_P(Every, CellEndsKernel, OnInstructionSet::All(), OnInstructionSet::Name);

TEST_P(CellEndsKernel, FindsWhatAPlainLoopFinds) {
  const Texts pieces = {";", ";", "\n", "\r\n", "abc", "é", "\"a;b\"", "0123456789", "\"", "\r"};
  for (size_t trial = 0; trial < 400; ++trial) {
    Dice dice(trial);
    std::string text;
    for (int count = dice.Below(150); count > 0; --count)
      text += pieces[dice.Below(2 + static_cast<int>(trial % 9))];
    text += '\n';
    const CellEnds found = FindCellEnds(text, ';');
    const CellEnds wanted = CellEndsByteByByte(text, ';');
    ASSERT_EQ(found.places, wanted.places) << text;
    ASSERT_EQ(std::tie(found.lines, found.has_quotes, found.has_odd_break),
              std::tie(wanted.lines, wanted.has_quotes, wanted.has_odd_break))
        << text;
  }
}

TEST(BulkReader, GivesWhatReadingEachRecordGives) {
  const Texts odd_cells = {"",    " 7 ", "\"a,b\"", "\"two\nlines\"", "\"\"\"\"", "5\" disk",
                           "'=1", "n/a", "1,5",     "\"1,200\"",      "Total",    "é"};
  const Texts odd_lines = {"",    ",,,",       "id,plan,fee,day",  "Total,,999,",
                           "a,b", "a,b,c,d,e", "Printed on Monday"};
  const fuzz::Target& target = *std::ranges::find(fuzz::Targets(), "bulk", &fuzz::Target::name);
  for (size_t trial = 0; trial < 60; ++trial) {
    const int rarity = 20 << trial % 7;
    const std::string text =
        MakeCsv("id,plan,fee,day", 700 + trial, [&](size_t row, Dice& /*same_in_each_trial*/) {
          Dice dice(row, trial);
          Texts cells = {fmt::format("C{}", row), fmt::format("p{}", dice.Below(3)),
                         fmt::format("{}.5", dice.Below(90)),
                         fmt::format("2023-01-{:02}", 1 + dice.Below(28))};
          if (dice.Below(rarity) == 0) {
            std::string& cell = cells[dice.Below(4)];
            cell = odd_cells[dice.Below(static_cast<int>(odd_cells.size()))];
          }
          return (dice.Below(10 * rarity) == 0
                      ? odd_lines[dice.Below(static_cast<int>(odd_lines.size()))]
                      : fmt::format("{},{},{},{}", cells[0], cells[1], cells[2], cells[3])) +
                 (trial % 3 == 0 ? "\r" : "");
        });
    EXPECT_NO_THROW(target.read(text)) << trial;
  }
}

}  // namespace
}  // namespace churnlab
