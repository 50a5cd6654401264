#include "support/support.h"

namespace churnlab {
namespace {

using JsonFiles = TableTest;

TEST_F(JsonFiles, EveryShapeOfOneTableReadsTheSame) {
  for (const char* text :
       {R"([{"id": "a", "fee": 1.5}, {"id": "b", "fee": null}, {"fee": 1300, "id": "c"}])",
        "\xEF\xBB\xBF{\"id\": \"a\", \"fee\": 1.5}\r\n\r\n{\"id\": \"b\"}\r\n"
        "{\"id\": \"c\", \"fee\": 1.3e3}",
        R"([{"id": "a"  , "fee": "1.5"}, {"id": "b", "fee": NaN}] [{"id": " c", "fee": 1300.0}])",
        R"({"schema": {"fields": [{"name": "id"}, {"name": "fee"}, {}, {}]}, "count": 3,
            "data": [{"id": "a", "fee": 1.5}, {"id": "b"}, {"id": "c", "fee": 1300}]})",
        R"({"id": ["a", "b", "c"], "fee": [1.5, null, 1300]})",
        R"({"id": {"0": "a", "1": "b", "2": "c"}, "fee": {"0": 1.5, "2": 1300}})",
        R"({"0": {"id": "a", "fee": 1.5}, "1": {"id": "b"}, "2": {"id": "c", "fee": 1300}})",
        R"({"columns": ["id", "fee"], "index": [0, 1, 2],
            "data": [["a", 1.5], ["b", null], ["c", 1300]]})",
        R"([["id", "fee"], ["a", 1.5], ["b", null], ["c", 1300]])",
        R"(["id", "fee"] ["a", 1.5] ["b", null] ["c", 1300])"}) {
    EXPECT_THAT(Lines(ReadText(text)), ElementsAre("id|fee", "a|1.5", "b|", "c|1300")) << text;
  }
  EXPECT_THAT(context_.warnings(), IsEmpty());
}

TEST_F(JsonFiles, NestedObjectsGiveDottedNamesAndListsAreLeftOut) {
  EXPECT_THAT(
      Lines(ReadText(
          R"([{"id": 123456789012345678901, "plan": null, "tags": [1], "note": "NaN \" NaN"},
                         {"id": 2, "plan": {"bill": {"fee": 1.234}, "paid": true}}])")),
      ElementsAre("id|note|plan.bill.fee|plan.paid", "123456789012345678901|NaN \" NaN||",
                  "2||1.234|TRUE"));
  EXPECT_THAT(context_.warnings(), ElementsAre(HasSubstr("\"tags\" is left out")));
}

TEST_F(JsonFiles, TheKeysOfRowsAreKeptAndOneObjectIsOneRow) {
  EXPECT_THAT(Lines(ReadText(R"({"customers": {"K1": {"fee": 1}, "K2": {"fee": 2}}})")),
              ElementsAre("unnamed|fee", "K1|1", "K2|2"));
  EXPECT_THAT(Lines(ReadText(R"({"user": {"id": "a"}, "plan": {"fee": 2}})")),
              ElementsAre("user.id|plan.fee", "a|2"));
}

TEST_F(JsonFiles, DatesThatPandasWritesAsMillisecondsAreDates) {
  EXPECT_THAT(Lines(ReadText(R"([{"day": 1675123200000, "n": 1675123200001},
                                 {"day": -86400000, "n": 1675123200000}])")),
              ElementsAre("day|n", "2023-01-31|1675123200001", "1969-12-31|1675123200000"));
}

TEST_F(JsonFiles, AKeyThatOnlyTheLastOfManyRowsHasIsAColumn) {
  std::string text;
  for (int row = 0; row < 60'000; ++row) text += "{\"fee\": NaN, \"n\": 1}\n";
  const Table table = ReadText(text + R"({"late": 7})");
  EXPECT_EQ(table.rows(), 60'001);
  EXPECT_EQ(table.Get("late").numbers.back(), 7);
}

TEST_F(JsonFiles, FaultsAreRefusedWithThePlace) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"[{\"a\": 1},\n{\"a\": 2,},\n{}]", "line 2: this is not valid JSON"},
      {R"([{"a": 1}, {"a": 2})", "cut short"},
      {R"([{"a": 1}, [2]])", "row 2: some rows are objects"},
      {R"([{"a.b": 1, "a": {"b": 2}}])", "row 1 has the key \"a.b\" twice"},
      {R"({"a": [1, 2], "b": [1]})", "differ in length"},
      {"[]", "no rows"},
      {std::string(500, '['), "nested over 100 deep"}};
  for (const auto& item : cases)
    EXPECT_THAT(Refusal([&] { ReadText(item.first); }), HasSubstr(item.second));
}

TEST_F(JsonFiles, HeadingsInBracketsAreNotJson) {
  EXPECT_THAT(Lines(ReadText("[id],[fee]\na,1\n")), ElementsAre("[id]|[fee]", "a|1"));
}

}  // namespace
}  // namespace churnlab
