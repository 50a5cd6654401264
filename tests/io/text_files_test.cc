#include "base/store/zip.h"
#include "support/support.h"

namespace churnlab {
namespace {

using namespace std::string_literals;
using TextFiles = TableTest;

const Texts kClean = {"id|plan|fee", "a1|basic|12.5", "a2|plus|1300", "a3|basic|"};

TEST_F(TextFiles, TheSameTableSavedInManyWaysReadsTheSame) {
  for (const char* text :
       {"id,plan,fee\na1,basic,12.5\na2,plus,1300\na3,basic,\n",
        "\xEF\xBB\xBFid,plan,fee\r\na1,basic,12.5\r\na2,plus,1300\r\na3,basic, ",
        "id,plan,fee\ra1,basic,12.5\ra2,plus,1300\ra3,basic,\r",
        "id,plan,fee\r\r\na1,basic,12.5\r\r\na2,plus,1300\r\r\na3,basic,\r\r\n",
        "\"id\",\"plan\",\"fee\"\n\"a1\",\"basic\",\"12.5\"\n\"a2\",\"plus\",\"1,300\"\n\"a3\","
        "\"basic\",\"\"\n",
        "id, plan , fee\na1, \"basic\" , 12.5\na2, plus , 1300\na3, basic , NA\n",
        "id;plan;fee\na1;basic;12,5\na2;plus;1.300\na3;basic;\n",
        "id,plan,fee\n,,(EUR)\na1,basic,12.5\na2,plus,1300\na3,basic,\n",
        "id,plan,fee\n--,----,---\na1,basic,12.5\na2,plus,1300\na3,basic,\n",
        "sep=;\nid;plan;fee\na1;basic;12,5\na2;plus;1300\na3;basic;\n",
        "id\tplan\tfee\na1\tbasic\t$12.50\na2\tplus\t$1,300\na3\tbasic\t\n",
        "id|plan|fee\na1|basic|12.5\na2|plus|1300\na3|basic|#N/A\n",
        "id,plan,fee,\na1,basic,12.5,\na2,plus,1300,\na3,basic,,\n",
        "id,plan,fee\na1,basic,12.5,\na2,plus,1300,\na3,basic,,\n",
        "id,plan,fee,\na1,basic,12.5\na2,plus,1300\na3,basic,\n",
        "Export,,\n\"Spring, all "
        "regions\",,\n,,\nid,plan,fee\na1,basic,12.5\na2,plus,1300\na3,basic,\n\n\n",
        "Customers, by plan, in "
        "spring\nMade:;2023-01-31\n\nid;plan;fee\na1;basic;12,5\na2;plus;1300\na3;basic;\n",
        "id,plan,fee\n\na1,basic,12.5\n,,\na2,plus,1300\nid,plan,fee\na3,basic,\n",
        "id,plan,fee\na1,basic,12.5\na2,plus,1300\na3,basic,\nTOTAL:,,1312.5\n\nSource: the CRM\n",
        "id,plan,fee\na1,basic,12.5\na2,plus,1300\na3,basic,\n(3 rows)\n"}) {
    EXPECT_EQ(Lines(ReadText(text)), kClean) << text;
  }
}

TEST_F(TextFiles, WhatIsSkippedIsSaid) {
  ReadText("Export\n\nid,plan,fee\na1,basic,1\n\na2,plus,2\nTotal,,3\n");
  EXPECT_THAT(context_.warnings(), ElementsAre(HasSubstr("skipped 2 lines above"),
                                               AllOf(HasSubstr("line 7"), HasSubstr("Total")),
                                               HasSubstr("1 blank line")));
}

TEST_F(TextFiles, AnUnlabelledRowOfSumsIsSkipped) {
  EXPECT_EQ(ReadText("id,fee\na,1\nb,2\nc,3\nd,4\ne,5.5\n,15.5\n").rows(), 5);
  EXPECT_EQ(ReadText("id,fee\na,1\nb,2\nc,3\nd,4\ne,5.5\n,12\n").rows(), 6);
  EXPECT_EQ(ReadText("id,fee\na,1\nb,2\nc,3\nd,4\ne,5.5\nTotal customers,15.5\n").rows(), 5);
}

TEST_F(TextFiles, RowsThatOnlyResembleFurnitureAreKept) {
  EXPECT_EQ(ReadText("plan,fee,left\nTotal,5,0\nBasic,3,1\nTotal,6,1\n").rows(), 3);
  EXPECT_EQ(
      ReadText("credit,fee,left\nAverage,,0\nGood,3,1\nAverage,6,1\nPoor,2,0\nAverage,,1\n").rows(),
      5);
  EXPECT_EQ(ReadText("firm,fee,left\nAcme,3,1\nTotal Gym,6,1\n").rows(), 2);
  EXPECT_EQ(ReadText("id,plan,fee\na1,basic,3\na2,,\n").rows(), 2);
  EXPECT_EQ(Lines(ReadText("a,,c\nx,y,z\nx,w,z\n"))[0], "a|unnamed|c");
}

TEST_F(TextFiles, HeaderRowAndDelimiterCanBeGiven) {
  EXPECT_THAT(Lines(ReadText("x:y\nname:fee\nk:1\n", {.delimiter = ':', .header_row = 2})),
              ElementsAre("name|fee", "k|1"));
  EXPECT_THAT(Refusal([&] { ReadText("a,b\n1,2\n", {.header_row = 9}); }),
              HasSubstr("--header-row"));
}

TEST_F(TextFiles, RepeatedAndEmptyNamesBecomeUnique) {
  EXPECT_EQ(Lines(ReadText(",fee,fee,fee_2,\"plan\nname \"\n0,1,2,3,x\n1,4,5,6,y\n"))[0],
            "unnamed|fee|fee_3|fee_2|plan name");
  EXPECT_THAT(context_.warnings(), ElementsAre(HasSubstr("\"fee\"")));
}

TEST_F(TextFiles, QuotesHoldDelimitersQuotesAndLineBreaks) {
  const Table table = ReadText("a,b\r\n\"x,\"\"y\"\"\r\nz\",1\r\n5\" disk,2\r\n\"Big\" Joe,3\r\n");
  EXPECT_THAT(Cells(table.Get("a")), ElementsAre("x,\"y\"\nz", "5\" disk", "\"Big\" Joe"));
}

TEST_F(TextFiles, BrokenFilesAreRefusedWithThePlace) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "table.csv is empty"},
      {"a,b\n", "no rows"},
      {"a,b\n\"1\n1\",2\n3,4,5\n6,7\n", "table.csv, line 4: found 3 cells"},
      {"a,b,c\n1,2,3\n4,5,6\n7", "line 4: found 1 cell"},
      {"a,b,c\n1,2,3\n4,5,6,\n7,8,9\n", "line 3"},
      {"a,b\n1,2\n3,\"open\n", "line 3: a quote opens here"},
      {"a,b\n1,\"lost\n3,\"four\"\n", "line 2: text follows the closing quote"},
      {"a,b\n1,2\ncaf\xE9,3\n",
       "line 3: this is not UTF-8 text. Name the file's encoding with --encoding"},
      {"a\0,\0b\0\n\0"s, "--encoding"},
      {"a,b\n1," + std::string(2 << 20, 'x') + "\n", "over 1 MB"},
      {std::string(6000, ','), "5,000 columns"}};
  for (const auto& item : cases)
    EXPECT_THAT(Refusal([&] { ReadText(item.first); }), HasSubstr(item.second));
}

TEST_F(TextFiles, EncodingsComeFromAMarkOrTheOption) {
  EXPECT_THAT(Lines(ReadText("\xFF\xFE\xE9\0\t\0b\0\n\0x\0\t\0y\0"s)), ElementsAre("é|b", "x|y"));
  EXPECT_THAT(Lines(ReadText("\xCC\xD7\xB2\xCD,b\nx,y\n", {.encoding = "gb18030"})),
              ElementsAre("套餐|b", "x|y"));
  EXPECT_THAT(Refusal([&] { ReadText("a\n1\n", {.encoding = "klingon"}); }),
              HasSubstr("--encoding"));
}

TEST_F(TextFiles, GzipAndAZipOfOneTableAreUnpacked) {
  const Table table = ReadText("id,plan,fee\na1,basic,12.5\na2,plus,1300\na3,basic,\n");
  WriteTable(table, scratch_.Path("t.tsv.gz"));
  EXPECT_EQ(RunShell(scratch_, "gzip -dc t.tsv.gz | head -1").out, "id\tplan\tfee\n");
  EXPECT_EQ(Lines(ReadTable(scratch_.Path("t.tsv.gz"), {}, context_)), kClean);
  const std::string packed = scratch_.Read("t.tsv.gz");
  EXPECT_THAT(Refusal([&] { ReadText(packed.substr(0, packed.size() - 9)); }),
              HasSubstr("incomplete gzip"));

  const auto zipped = [&](const Texts& names) {
    ZipWriter zip;
    for (const std::string& name : names)
      zip.Add(name, "a,b\n1,2\n", ZipWriter::Packing::kDeflated);
    return ReadTable(scratch_.Write("t.zip", zip.Finish()), {}, context_);
  };
  EXPECT_THAT(Lines(zipped({"export/t.csv", "__MACOSX/._t.csv"})), ElementsAre("a|b", "1|2"));
  EXPECT_THAT(Refusal([&] {
                zipped({"one.csv", "two.csv"});
              }),
              HasSubstr("\"one.csv\" and \"two.csv\""));
}

// The tables pass a megabyte, so quotes, line breaks and characters straddle the reader's chunks.
TEST_F(TextFiles, AwkwardTextSurvivesWritingAndReading) {
  const Texts pieces = {"a", ",", "\"", "\n",  ";",       "\t",  "套",
                        "é", " ", "|",  "<&>", "_x000D_", "\x01"};
  for (const char* name : {"t.csv", "t.tsv", "t.xlsx"}) {
    Table table{.columns = {{{.name = "first, \"name\"", .type = ColumnType::kText}},
                            {{.name = "second", .type = ColumnType::kText}},
                            {{.name = "n"}}}};
    for (size_t row = 0; row < 9000; ++row) {
      Dice dice(row, name[2]);
      for (size_t c = 0; c < 2; ++c) {
        std::string text = "x";
        for (int i = dice.Below(80); i > 0; --i)
          text += pieces[dice.Below(static_cast<int>(pieces.size()))];
        table.columns[c].texts.push_back(dice.Below(10) == 0 ? "" : text + "x");
      }
      table.columns[2].numbers.push_back(dice.Normal());
    }
    WriteTable(table, scratch_.Path(name));
    EXPECT_TRUE(Lines(ReadTable(scratch_.Path(name), {}, context_)) == Lines(table)) << name;
  }
}

TEST_F(TextFiles, TextThatASpreadsheetWouldRunIsGuardedAndReadBack) {
  const Table table{.columns = {{.spec = {.name = "@id", .type = ColumnType::kText},
                                 .texts = {"=2+3", "+4915112345678", "-promo", "'=x", "'tis",
                                           "-5.62", "+1.5", "@a,\"b\""}},
                                {.spec = {.name = "n"}, .numbers = std::vector(8, -5.0)}}};
  WriteTable(table, scratch_.Path("out.csv"));
  EXPECT_EQ(scratch_.Read("out.csv"),
            "'@id,n\n'=2+3,-5\n'+4915112345678,-5\n'-promo,-5\n''=x,-5\n'tis,-5\n-5.62,-5\n"
            "+1.5,-5\n\"'@a,\"\"b\"\"\",-5\n");
  for (const char* name : {"out.csv", "out.tsv.gz"}) {
    WriteTable(table, scratch_.Path(name));
    EXPECT_EQ(Lines(ReadTable(scratch_.Path(name), {}, context_)), Lines(table)) << name;
  }
}

TEST_F(TextFiles, NumbersAndDatesAreWrittenAsTheirColumnsSay) {
  Table table;
  for (int decimals = 0; decimals < 11; ++decimals) {
    table.columns.push_back({{.name = "n", .decimals = decimals}});
    table.columns.push_back({{.name = "p", .decimals = decimals, .padded_decimals = decimals}});
    table.columns.push_back({{.name = "d",
                              .type = ColumnType::kDate,
                              .date_pattern = decimals % 2 == 0 ? "%Y-%m" : "%d.%m.%Y"}});
  }
  for (size_t row = 0; row < 500; ++row) {
    Dice dice(row);
    const double value =
        std::round(dice.Normal() * std::pow(10.0, dice.Below(18))) / std::pow(10.0, dice.Below(10));
    for (Column& column : table.columns) column.numbers.push_back(row % 50 == 0 ? NAN : value);
  }
  WriteTable(table, scratch_.Path("t.csv"));
  std::string expected;
  for (const std::string& line : Lines(table)) expected += line + '\n';
  std::ranges::replace(expected, '|', ',');
  EXPECT_EQ(scratch_.Read("t.csv"), expected);
}

TEST_F(TextFiles, RawTextIsWrittenAsItIs) {
  TableFile file(scratch_.Path("out.csv"), context_, {.raw_text = true});
  file.Write(ReadText("id,n\n=2+3,-5\n"));
  file.Commit();
  EXPECT_EQ(scratch_.Read("out.csv"), "id,n\n=2+3,-5\n");
}

}  // namespace
}  // namespace churnlab
