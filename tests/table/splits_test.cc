#include "data/dataset/splits.h"

#include <map>

#include "support/support.h"

namespace churnlab {
namespace {

TEST(DealFolds, KeepsGroupsWholeAndSharesChurnersEvenly) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    constexpr size_t kRows = 300;
    GroupBuilder builder(kRows);
    Labels labels;
    for (size_t row = 0; row < kRows; ++row) {
      Dice dice(row, seed);
      labels.push_back(dice.Uniform() < 0.2 ? 1 : 0);
      if (row > 0 && dice.Uniform() < 0.4) builder.Join(row, row - 1);
    }
    const Groups groups = builder.Build();
    const std::vector<RowList> folds =
        DealFolds(AllRows(kRows), groups, labels, 5, {seed, Purpose::kFolds});
    std::map<size_t, size_t> fold_of_group;
    const auto churners = static_cast<double>(std::count(labels.begin(), labels.end(), 1));
    for (size_t fold = 0; fold < folds.size(); ++fold) {
      const Labels own = Take(labels, folds[fold]);
      EXPECT_NEAR(std::count(own.begin(), own.end(), 1), churners / 5, 1);
      EXPECT_NEAR(own.size(), kRows / 5.0, 3);
      for (const size_t row : folds[fold])
        EXPECT_EQ(fold_of_group.emplace(groups[row], fold).first->second, fold);
      Split split = HoldOut(folds, fold);
      split.train.insert(split.train.end(), split.held_out.begin(), split.held_out.end());
      std::sort(split.train.begin(), split.train.end());
      EXPECT_EQ(split.train, AllRows(kRows));
    }
  }
}

TEST(GroupBuilder, BlanksAreNotOneCustomer) {
  GroupBuilder builder(5);
  builder.JoinEqual(
      FindDistinct({.spec = {.type = ColumnType::kText}, .texts = {"b", "", "a", "b", ""}}));
  EXPECT_THAT(builder.Build(), ElementsAre(0, 1, 2, 0, 4));
}

}  // namespace
}  // namespace churnlab
