#include "data/io/typing/raw_column.h"
#include "support/support.h"

namespace churnlab {
namespace {

class StoredValues : public TableTest {
 protected:
  enum class Way { kText, kRows, kColumns };

  Column Read(const std::string& name, const std::vector<Cell>& cells, Way way,
              const ReadOptions& options = {}) {
    const auto read = [&](const ReadJob& job) {
      job.handler.OnHeader({.names = {name}});
      if (way == Way::kColumns) {
        return job.handler.OnColumns({1, cells.size(), 1, [&](size_t /*column*/, RawColumn& to) {
                                        for (const Cell& cell : cells) to.Add(cell);
                                      }});
      }
      for (const Cell& cell : cells) {
        const std::string text =
            cell.kind == Cell::Kind::kText ? std::string(cell.text) : ValueText(cell);
        job.handler.OnRow(std::array{way == Way::kRows ? cell : Cell{text, cell.stored_number}}, 1);
      }
    };
    return ReadTable(read, "t", options, context_).columns.at(0);
  }

  void ExpectAsText(const std::string& name, const std::vector<Cell>& cells,
                    const ReadOptions& options = {}) {
    const Column expected = Read(name, cells, Way::kText, options);
    for (const Way way : {Way::kRows, Way::kColumns}) {
      const Column column = Read(name, cells, way, options);
      EXPECT_EQ(column.spec, expected.spec) << name << ' ' << expected.Text(1);
      EXPECT_THAT(column.numbers,
                  testing::Pointwise(testing::NanSensitiveDoubleEq(), expected.numbers));
      EXPECT_EQ(column.codes, expected.codes);
      EXPECT_EQ(column.texts, expected.texts);
    }
  }
};

TEST_F(StoredValues, GiveTheColumnThatTheirTextWould) {
  Dice dice(1);
  const auto whole = [&](double most) { return std::floor(dice.Uniform() * most); };
  const std::vector<std::function<Cell()>> kinds = {
      [&] { return Cell::Number(whole(3)); },
      [&] { return Cell::Number(whole(1e5) / 100); },
      [&] { return Cell::Number(whole(100) + 0.5); },
      [&] { return Cell::Number(dice.Normal() * std::pow(10, whole(24) - 12)); },
      [&] { return Cell::Number(whole(4e15)); },
      [&] { return Cell::Number(20230101 + whole(28)); },
      [&] { return Cell::Number(44000 + whole(900)); },
      [&] { return Cell::Number(whole(9) == 0 ? INFINITY : -whole(5)); },
      [&] { return whole(9) == 0 ? Cell{"pending"} : Cell::Number(whole(50)); },
      [&] { return Cell::Date(whole(20000) * kSecondsPerDay); },
      [&] { return Cell::Date(whole(3) * 3600 + whole(20000) * kSecondsPerDay); },
      [&] { return Cell::Date(whole(4e9) / 4); }};
  for (int round = 0; round < 10; ++round) {
    for (const auto& draw : kinds) {
      std::vector<Cell> cells(60);
      for (Cell& cell : cells) cell = whole(6) == 0 ? Cell{} : draw();
      for (const char* name : {"fee", "customer_id", "signup_date"}) ExpectAsText(name, cells);
      ExpectAsText("fee", cells, {.missing = {"0"}});
      ExpectAsText("fee", cells, {.type = {{"fee", ColumnType::kCategory}}});
    }
  }
}

TEST_F(StoredValues, ALongTableIsReadWhole) {
  std::vector<Cell> cells;
  for (int row = 0; row < 60'000; ++row) cells.push_back(Cell::Number(row / 8.0));
  const Column column = Read("fee", cells, Way::kColumns);
  EXPECT_EQ(column.size(), 60'000);
  EXPECT_EQ(column.numbers.back(), 7499.875);
  EXPECT_EQ(column.spec.decimals, 3);
}

}  // namespace
}  // namespace churnlab
