#include <fmt/format.h>

#include "base/store/zip.h"
#include "support/support.h"

namespace churnlab {
namespace {

class Workbooks : public TableTest {
 protected:
  // Each sheet is its name and its rows' XML. Styles: 1 a built-in date, 2 a custom date and time,
  // 3 a padded code, 4 money whose text has date letters in it, 5 a Japanese date, 6 days and
  // hours.
  Table Read(const std::vector<std::pair<std::string, std::string>>& sheets,
             const ReadOptions& options = {}, const std::string& properties = "") {
    ZipWriter zip;
    const auto add = [&](const std::string& name, const std::string& xml) {
      zip.Add(name, xml, ZipWriter::Packing::kDeflated);
    };
    std::string list;
    std::string relations = R"(<Relationship Id="s" Type="x/styles" Target="../xl/styles.xml"/>
        <Relationship Id="t" Type="x/sharedStrings" Target="/xl/strings.xml"/>)";
    for (const auto& [name, rows] : sheets) {
      list += fmt::format(R"(<sheet name="{0}" r:id="{0}"/>)", name);
      relations +=
          fmt::format(R"(<Relationship Id="{0}" Type="x/worksheet" Target="{0}.xml"/>)", name);
      add("xl/" + name + ".xml",
          rows.starts_with("<x:") || rows.starts_with("<worksheet>")
              ? rows
              : "<worksheet><sheetData>" + rows + "</sheetData></worksheet>");
    }
    add("xl/workbook.xml", "<workbook>" + properties + "<sheets>" + list + "</sheets></workbook>");
    add("xl/_rels/workbook.xml.rels", "<Relationships>" + relations + "</Relationships>");
    add("xl/strings.xml",
        "<sst><si><t>套餐</t><rPh><t>guide</t></rPh></si><si/><si><r><t>ba</t></r><r><t>sic</t></"
        "r></si><si/></sst>");
    add("xl/styles.xml",
        R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode="dd/mm/yy\ hh:mm"/>
        <numFmt numFmtId="165" formatCode="000"/><numFmt numFmtId="166" formatCode="[Red]0 &quot;a day&quot;"/>
        <numFmt numFmtId="167" formatCode="d:hh:mm"/></numFmts>
        <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="166"/><xf numFmtId="55"/><xf numFmtId="167"/></cellXfs></styleSheet>)");
    return ReadTable(scratch_.Write("book.xlsx", zip.Finish()), options, context_);
  }

  static std::string Text(const std::string& text, const std::string& at = "") {
    return fmt::format(R"(<c {} t="inlineStr"><is><t>{}</t></is></c>)",
                       at.empty() ? "" : "r=\"" + at + "\"", text);
  }
  static std::string Value(const std::string& attributes, const std::string& value) {
    return fmt::format("<c {}><v>{}</v></c>", attributes, value);
  }
  static std::string Sheet(const std::string& rows, const Texts& merged) {
    std::string xml = "<worksheet><sheetData>" + rows + "</sheetData><mergeCells>";
    for (const std::string& range : merged) xml += fmt::format(R"(<mergeCell ref="{}"/>)", range);
    return xml + "</mergeCells></worksheet>";
  }
  // A header, and so many rows of numbers.
  static std::string Filled(const Texts& names, size_t rows) {
    std::string xml;
    for (size_t row = 0; row <= rows; ++row) {
      std::string cells;
      for (const std::string& name : names) cells += row == 0 ? Text(name) : Value("", "1");
      xml += Row(cells);
    }
    return xml;
  }
  static std::string Row(const std::string& cells) { return "<row>" + cells + "</row>"; }
};

TEST_F(Workbooks, CellsOfEveryKind) {
  const std::string rows = Row(Value(R"(t="s")", "0") + Text("day") + Text("at") + Text("code") +
                               Text("fee") + Text("ok")) +
                           Row(Value(R"(t="s")", "2") + Value(R"(s="1")", "45000") +
                               Value(R"(s="2")", "45000.75") + Value(R"(s="3")", "7") +
                               Value(R"(s="4")", "29.850000000000001") + Value(R"(t="b")", "1")) +
                           Row(Value(R"(t="str")", "plus") + Value(R"(t="d")", "2023-03-16") +
                               Value(R"(t="e")", "#N/A") + Text("120") + Text("1,5"));
  EXPECT_THAT(
      Lines(Read({{"a", rows}})),
      ElementsAre("套餐|day|at|code|fee|ok", "basic|2023-03-15|2023-03-15 18:00:00|007|29.85|TRUE",
                  "plus|2023-03-16||120|1.5|"));
}

TEST_F(Workbooks, BothDateSystems) {
  const std::string rows =
      Row(Text("day")) + Row(Value(R"(s="1")", "1")) + Row(Value(R"(s="1")", "61"));
  EXPECT_THAT(Lines(Read({{"a", rows}})), ElementsAre("day", "1900-01-01", "1900-03-01"));
  EXPECT_THAT(Lines(Read({{"a", rows}}, {}, R"(<workbookPr date1904="1"/>)")),
              ElementsAre("day", "1904-01-02", "1904-03-02"));
}

TEST_F(Workbooks, ASparseTableUnderATitleAwayFromTheCorner) {
  const std::string rows = R"(<row r="1">)" + Text("Export", "B1") + R"(</row><row r="3">)" +
                           Text("id", "B3") + Text("plan") + Text("fee") + R"(</row><row r="4">)" +
                           Text("a", "B4") + Value(R"(r="D4")", "3") + R"(</row><row r="5">)" +
                           Text("b", "B5") + Text("max") +
                           R"(</row><row r="1048576"><c r="XFD1048576" s="4"/></row>)";
  EXPECT_THAT(Lines(Read({{"a", rows}})), ElementsAre("id|plan|fee", "a||3", "b|max|"));
}

TEST_F(Workbooks, ElementsMayHaveAPrefix) {
  EXPECT_THAT(
      Lines(Read({{"a", R"(<x:worksheet><x:sheetData><x:row><x:c t="s"><x:v>0</x:v></x:c></x:row>
      <x:row><x:c><x:v>4</x:v></x:c></x:row></x:sheetData></x:worksheet>)"}})),
      ElementsAre("套餐", "4"));
}

TEST_F(Workbooks, TheFullestSheetIsReadUnlessOneIsNamed) {
  const std::vector<std::pair<std::string, std::string>> sheets = {
      {"Notes", Row(Text("note")) + Row(Text("hello"))},
      {"Data", Row(Text("n")) + Row(Value("", "1")) + Row(Value("", "2"))}};
  EXPECT_EQ(Lines(Read(sheets))[0], "n");
  EXPECT_EQ(Lines(Read(sheets, {.sheet = "notes"}))[0], "note");
  EXPECT_THAT(Refusal([&] { Read(sheets, {.sheet = "Nope"}); }),
              HasSubstr("\"Notes\" and \"Data\""));
}

TEST_F(Workbooks, TheSheetWithTheTargetWinsUnlessItIsASummary) {
  const ReadOptions options{.wanted_column = [](std::string_view name) { return name == "left"; }};
  const std::string invoices = Filled({"invoice", "amount"}, 90);
  EXPECT_EQ(Read({{"a", invoices}, {"b", Filled({"fee", "left"}, 30)}}, options).rows(), 30);
  EXPECT_EQ(Read({{"a", invoices}, {"b", Filled({"plan", "left"}, 3)}}, options).rows(), 90);
}

TEST_F(Workbooks, ABatchComesFromTheOnlySheetWithTheModelsColumns) {
  Read({{"a", Filled({"amount", "fee"}, 90)}, {"b", Filled({"calls", "fee"}, 2)}});
  const auto rows = [&](const std::string& feature) {
    return ReadThrough({.columns = {{.name = feature}}}, scratch_.Path("book.xlsx")).rows();
  };
  EXPECT_EQ(rows("calls"), 2);
  EXPECT_THAT(Refusal([&] { rows("fee"); }), HasSubstr("--sheet"));
}

TEST_F(Workbooks, MergedCellsCarryTheirValueButTitlesAndTotalsStayWhatTheyAre) {
  const std::string rows = Row(Text("Export")) + Row(Text("id") + Text("Contract")) +
                           Row(Text("plan", "B3") + Text("was") + Text("fee")) +
                           Row(Text("a") + Text("max") + Value(R"(r="D4")", "1")) +
                           Row(Text("b") + Value(R"(r="D5")", "2")) +
                           Row(Text("c") + Value(R"(r="D6")", "3")) +
                           Row(Text("Total") + Value(R"(r="D7")", "6"));
  EXPECT_THAT(Lines(Read({{"a", Sheet(rows, {"A7:C7", "A1:D1", "A2:A3", "B2:D2", "B4:C5"})}})),
              ElementsAre("id|plan|was|fee", "a|max|max|1", "b|max|max|2", "c|||3"));
}

TEST_F(Workbooks, DurationsAreDaysAndHiddenRowsAreSaid) {
  const std::string rows = Row(Text("wait")) + Row(Value(R"(s="6")", "1.5")) +
                           R"(<row hidden="1">)" + Value(R"(t="d")", "PT60H0M0.000S") + "</row>";
  EXPECT_THAT(Lines(Read({{"a", rows}})), ElementsAre("wait", "1.5", "2.5"));
  EXPECT_THAT(context_.warnings(), ElementsAre(HasSubstr("1 row hidden by a filter")));
}

TEST_F(Workbooks, PartsMayLieAtTheRootOrHaveBackslashes) {
  ZipWriter zip;
  for (const auto& [name, xml] : std::vector<std::pair<std::string, std::string>>{
           {"_rels\\.rels", R"(<R><Relationship Type="x/officeDocument" Target="book.xml"/></R>)"},
           {"book.xml", R"(<workbook><sheets><sheet name="a" r:id="a"/></sheets></workbook>)"},
           {"_rels\\book.xml.rels", R"(<R><Relationship Type="x/sharedStrings" Target="s.xml"/>
               <Relationship Id="a" Type="x/worksheet" Target="sheets\a.xml"/></R>)"},
           {"s.xml", R"(<?xml version="1.0"?><sst count="0"/>)"},
           {"sheets\\a.xml", Sheet(Filled({"fee"}, 1), {})}}) {
    zip.Add(name, xml, ZipWriter::Packing::kDeflated);
  }
  EXPECT_THAT(Lines(ReadText(zip.Finish())), ElementsAre("fee", "1"));
}

TEST_F(Workbooks, EscapesALastEmptyStringAndAJapaneseDate) {
  const std::string escapes = "caf_x00E9__xD83D__xDE00_ _x005F_x0041_ _xD83D_";
  EXPECT_THAT(Lines(Read({{"a", Row(Text("a") + Text("b") + Text("c") + Text("d")) +
                                    Row(Text(escapes) + Value(R"(t="str")", "_x0041_") +
                                        Value(R"(t="s")", "3") + Value(R"(s="5")", "44957"))}})),
              ElementsAre("a|b|c|d", "café😀 _x0041_ _xD83D_|A||2023-01-31"));
}

TEST_F(Workbooks, FormulasThatWereNeverComputedAreWarnedOf) {
  const std::string rows = Row(Text("n")) + Row("<c><f>1+1</f><v>0</v></c>");
  Read({{"a", rows}});
  EXPECT_THAT(context_.warnings(), IsEmpty());
  Read({{"a", rows}}, {}, R"(<calcPr fullCalcOnLoad="1"/>)");
  EXPECT_THAT(context_.warnings(), ElementsAre(HasSubstr("never computed")));
  EXPECT_THAT(Refusal([&] {
                Read({{"a", rows + Row("<c><f>1+2</f><v>0</v></c>")}}, {},
                     R"(<calcPr fullCalcOnLoad="1"/>)");
              }),
              HasSubstr("never computed"));
}

TEST_F(Workbooks, WhatXmlOrACellCannotHoldIsEscapedOrRefused) {
  const std::string path = scratch_.Path("out.xlsx");
  WriteTable(ReadText("a,b\nsku_x4E2D_1,\uFFFF\n"), path);
  EXPECT_THAT(ZipReader(path, "workbook").ReadAll("xl/worksheets/sheet1.xml"),
              AllOf(HasSubstr("sku_x005F_x4E2D_1"), HasSubstr("_xFFFF_")));
  EXPECT_THAT(Refusal([&] { WriteTable(ReadText("a,b\n1," + std::string(32'768, 'x')), path); }),
              HasSubstr("32,767"));
}

TEST_F(Workbooks, DamageIsRefused) {
  const auto refusal = [&](const std::string& row) {
    return Refusal([&] { Read({{"a", Row(Text("n")) + Row(row)}}); });
  };
  EXPECT_THAT(refusal(Value(R"(t="s")", "99")), HasSubstr("row 2"));
  EXPECT_THAT(refusal("<c><f>A1+1</f><v/></c>"), HasSubstr("no saved result"));
  EXPECT_THAT(refusal("<c><v>1</c>"), HasSubstr("damaged"));
  const std::string bytes = scratch_.Read("book.xlsx");
  EXPECT_THAT(Refusal([&] {
                ReadTable(scratch_.Write("half.xlsx", bytes.substr(0, bytes.size() / 2)), {},
                          context_);
              }),
              HasSubstr("half.xlsx"));
  EXPECT_THAT(refusal(std::string(20 << 20, ' ')), HasSubstr("200-fold"));
}

TEST_F(Workbooks, WrittenDatesAreDatesAndFormulasAreText) {
  WriteTable(ReadText("id,day,code,fee\n=2+3,25/02/2023,007,1.50\n"), scratch_.Path("out.xlsx"));
  EXPECT_THAT(Lines(ReadTable(scratch_.Path("out.xlsx"), {}, context_)),
              ElementsAre("id|day|code|fee", "=2+3|2023-02-25|007|1.5"));
  const ZipReader zip(scratch_.Path("out.xlsx"), "workbook");
  EXPECT_THAT(zip.ReadAll("xl/worksheets/sheet1.xml"),
              AllOf(HasSubstr("<v>44982</v>"), Not(HasSubstr("<f>"))));
  EXPECT_THAT(zip.ReadAll("xl/styles.xml"),
              AllOf(HasSubstr(R"("dd\/mm\/yyyy")"), HasSubstr(R"("0.00")")));
}

}  // namespace
}  // namespace churnlab
