#include <archive.h>
#include <archive_entry.h>

#include "base/owned.h"
#include "base/store/zip.h"
#include "support/support.h"

namespace churnlab {
namespace {

using namespace std::string_literals;

class PlainLayouts : public TableTest {
 protected:
  static std::string Compressed(const std::string& text, int filter) {
    std::string bytes(text.size() + 1000, '\0');
    size_t used = 0;
    const Owned<archive, archive_write_free> writer(archive_write_new());
    archive_write_add_filter(writer.get(), filter);
    archive_write_set_format_raw(writer.get());
    archive_write_open_memory(writer.get(), bytes.data(), bytes.size(), &used);
    const Owned<archive_entry, archive_entry_free> entry(archive_entry_new());
    archive_entry_set_filetype(entry.get(), AE_IFREG);
    archive_write_header(writer.get(), entry.get());
    archive_write_data(writer.get(), text.data(), text.size());
    EXPECT_EQ(archive_write_close(writer.get()), ARCHIVE_OK);
    return bytes.substr(0, used);
  }

  const Texts clean_ = {"id|contract|fee", "a1|One year|12.5", "a2||1300", "a3|Two year|"};
};

TEST_F(PlainLayouts, SpacesPartCellsThatMayBeBlankOrHoldSpaces) {
  for (const char* text :
       {"id  contract   fee\na1  One year  12.5\na2            1300\na3  Two year\n",
        "Accounts in spring\r\n\r\nid  contract  fee\r\n--  --------  ----\r\n"
        "a1  One year  12.5\r\na2            1,300\r\na3  Two year\r\n(3 rows)\r\n",
        "id contract  fee\na1 One year 12.5\na2          1300\na3 Two year  NaN\n",
        "id \"contract\" fee\na1 \"One year\" 12.5\na2  1300\na3 \"Two year\" \n",
        "\"id\" \"contract\" \"fee\"\n\"a1\" \"One year\" 12,5\n\"a2\" \"\" 1300\n"
        "\"a3\" \"Two year\" NA\n",
        "+----+----------+------+\n| id | contract | fee  |\n+----+----------+------+\n"
        "| a1 | One year | 12.5 |\n| a2 |          | 1300 |\n| a3 | Two year | NULL |\n"}) {
    EXPECT_EQ(Lines(ReadText(text)), clean_) << text;
  }
}

TEST_F(PlainLayouts, ASpaceInTheSamePlaceOfEveryRowDoesNotPartAColumn) {
  EXPECT_THAT(
      Lines(ReadText("n  seen              套餐  fee\n1  2023-01-31 10:00  光纤  3\n"
                     "2  2023-02-01 11:30  a     4\n")),
      ElementsAre("n|seen|套餐|fee", "1|2023-01-31 10:00|光纤|3", "2|2023-02-01 11:30|a|4"));
  EXPECT_THAT(Lines(ReadText("  id     plan  fee\n0 a1 One year    3\n1 a2 Two year    4\n")),
              ElementsAre("unnamed|id|plan|fee", "0|a1|One year|3", "1|a2|Two year|4"));
}

TEST_F(PlainLayouts, AHeadingMayHoldASpace) {
  EXPECT_THAT(
      Lines(ReadText("id  monthly fee  plan\na1            3  max\na2           40  plus\n")),
      ElementsAre("id|monthly fee|plan", "a1|3|max", "a2|40|plus"));
}

TEST_F(PlainLayouts, NoBreakSpacesPadToo) {
  EXPECT_THAT(Lines(ReadText("id\u00a0\u00a0plan\u00a0\u00a0fee\na1  max   3\na2  plus  4\n")),
              ElementsAre("id|plan|fee", "a1|max|3", "a2|plus|4"));
}

TEST_F(PlainLayouts, NamesThatAreOutOfLineAreNotTakenForATitle) {
  EXPECT_THAT(Lines(ReadText("account plan fee\na1  max   3\na2  plus  4\na3  gold  5\n")),
              ElementsAre("account|plan|fee", "a1|max|3", "a2|plus|4", "a3|gold|5"));
}

TEST_F(PlainLayouts, PaddingThatDoesNotLineUpStillPartsCells) {
  EXPECT_THAT(Lines(ReadText("id   plan   fee\na1   business   3\na22222   max   4\n")),
              ElementsAre("id|plan|fee", "a1|business|3", "a22222|max|4"));
}

TEST_F(PlainLayouts, ALateLineThatIsOutOfLineIsRefused) {
  const std::string text =
      MakeCsv("id  plan  fee", 1200, [](size_t, Dice&) { return "a1  max   3"; });
  EXPECT_THAT(Refusal([&] { ReadText(text + "a123456  max   3\n"); }),
              HasSubstr("line 1202 is not aligned"));
}

TEST_F(PlainLayouts, OneColumnOfPhrasesIsNotSplit) {
  EXPECT_THAT(Lines(ReadText("full name\nAnn Lee\nBo Chan\n")),
              ElementsAre("full name", "Ann Lee", "Bo Chan"));
}

TEST_F(PlainLayouts, RsRowNamesGetAColumnButDecimalCommasDoNot) {
  for (const char* text : {"\"plan\" \"fee\"\n\"1\" \"max\" 3\n\"2\" \"plus\" 4\n",
                           "\"plan\",\"fee\"\n\"1\",\"max\",3\n\"2\",\"plus\",4\n",
                           "plan\tfee\n1\tmax\t3\n2\tplus\t4\n"}) {
    EXPECT_THAT(Lines(ReadText(text)), ElementsAre("unnamed|plan|fee", "1|max|3", "2|plus|4"));
  }
  EXPECT_THAT(Refusal([&] { ReadText("id,fee\n1,12,5\n2,13,5\n"); }), HasSubstr("found 3 cells"));
}

TEST_F(PlainLayouts, AHeaderOfTwoRowsGivesOneNameToEachColumn) {
  const std::string rows = "a1,max,3,4,no\na2,max,5,6,yes\n";
  EXPECT_THAT(Lines(ReadText("id,Contract,,,left\n,plan,months,fee,\n" + rows)),
              ElementsAre("id|plan|months|fee|left", "a1|max|3|4|no", "a2|max|5|6|yes"));
  EXPECT_EQ(Lines(ReadText("Who,,Day,Night,\nid,plan,calls,calls,left\n" + rows))[0],
            "id|plan|Day calls|Night calls|left");
}

TEST_F(PlainLayouts, ArffHasDenseAndSparseRows) {
  const std::string head =
      "% A comment\n@RELATION 'my table'\n@attribute id string\n@attribute 'contract' {'One year', "
      "\"Two year\"}\n\n@attribute fee NUMERIC % monthly\n@data\n";
  EXPECT_EQ(Lines(ReadText(head + "a1, 'One year', 12.5\n% none\na2\t?\t1300\n'a3',Two year,?")),
            clean_);
  EXPECT_THAT(Lines(ReadText(head + "{0 'a\\'1'}\n{0 a2, 1 'Two year', 2 1.234}\n")),
              ElementsAre("id|contract|fee", "a'1|One year|0", "a2|Two year|1.234"));
  EXPECT_EQ(ReadText("@relation t\n@attribute zone {1,2}\n@data\n1\n2\n").columns[0].spec.type,
            ColumnType::kCategory);
  for (const char* row : {"a1,?", "a1,?,1,2", "'a1,?,1", "{7 1}", "a1,?,1,{5}"})
    EXPECT_THAT(Refusal([&] { ReadText(head + row); }), HasSubstr("line 8")) << row;
}

TEST_F(PlainLayouts, CompressedTextIsUnpackedUnlessItIsCutShort) {
  const std::string text =
      MakeCsv("id,fee", 3000, [](size_t row, Dice&) { return "a," + std::to_string(row); });
  for (const int filter : {ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_XZ, ARCHIVE_FILTER_ZSTD}) {
    const std::string packed = Compressed(text, filter);
    EXPECT_TRUE(Lines(ReadText(packed)) == Lines(ReadText(text))) << filter;
    EXPECT_THAT(Refusal([&] { ReadText(packed.substr(0, packed.size() / 2)); }),
                HasSubstr("damaged or incomplete"));
  }
}

TEST_F(PlainLayouts, AWorkbookMayBeCompressedOrZipped) {
  WriteTable(ReadText("id,fee\na,1\n"), scratch_.Path("t.xlsx"));
  ZipWriter zip;
  zip.Add("t.xlsx", scratch_.Read("t.xlsx"), ZipWriter::Packing::kDeflated);
  for (const std::string& bytes :
       {zip.Finish(), Compressed(scratch_.Read("t.xlsx"), ARCHIVE_FILTER_XZ)}) {
    EXPECT_THAT(Lines(ReadText(bytes)), ElementsAre("id|fee", "a|1"));
  }
}

TEST_F(PlainLayouts, OtherFilesAreNamedForWhatTheyAre) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\2\0\0\0"s, "PNG"},
      {"\x80\x04\x95\x05\0\0\0\0\0\0\0]\x94K\1a."s, "pickle"},
      {"%PDF-1.7\n1 0 obj\n", "PDF"},
      {"<html><body><table><tr><td>1</td></tr></table></body></html>\n", "HTML"},
      {"\x03\x9C\x01\xFF\x02\x04\x05\xC8"s, "binary file"}};
  for (const auto& item : cases) {
    EXPECT_THAT(Refusal([&] { ReadText(item.first); }),
                AllOf(HasSubstr(item.second), Not(HasSubstr("--encoding"))));
  }
}

TEST_F(PlainLayouts, AStrayControlCharacterDoesNotMakeTextBinary) {
  const std::string text = MakeCsv("id,plan", 30, [](size_t, Dice&) { return "a,caf\xE9"; });
  EXPECT_THAT(Refusal([&] { ReadText(text + "b,\x02\n"); }), HasSubstr("--encoding"));
}

TEST_F(PlainLayouts, TheLastLetterIsNotLeftInTheConverter) {
  EXPECT_THAT(Lines(ReadText("id,plan\n1,max", {.encoding = "windows-1258"})),
              ElementsAre("id|plan", "1|max"));
}

TEST_F(PlainLayouts, AnEndlessLineIsRefused) {
  std::string text = "a,b\n1,2\n";
  for (int cell = 0; cell < 40; ++cell) text += std::string(500'000, 'x') + ',';
  EXPECT_THAT(Refusal([&] { ReadText(text); }), HasSubstr("line 3 is over 16 MB"));
}

}  // namespace
}  // namespace churnlab
