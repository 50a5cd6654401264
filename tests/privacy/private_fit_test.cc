#include <nlohmann/json.hpp>

#include "privacy/seeded_bits.h"
#include "synth/drawing.h"

namespace churnlab {
namespace {

class PrivateFit : public DrawingTest {
 protected:
  Synthesizer FitPrivately(const std::string& csv, PrivacyOptions options = {.epsilon = 3},
                           const RoleOptions& roles = {}) {
    if (!options.noise) options.noise = SeededBits(1);
    return FitPrivateSynthesizer(ReadText(csv, {.as_written = true}), roles, options, context_);
  }

  // Of the rows with that plan.
  static double ChurnRate(const Table& table, const std::string& plan) {
    const auto has = [&](size_t row) { return table.Get("plan").Text(row) == plan; };
    const auto left = [&](size_t row) {
      return has(row) && table.Get("churned").Text(row) == "yes";
    };
    return ShareWhere(table, left) / ShareWhere(table, has);
  }

  // Half of those on "basic" leave, and a tenth of the others.
  std::string csv_ =
      MakeCsv("customer_id,name,plan,fee,joined,refunds,churned", 5000, [](size_t row, Dice& dice) {
        const bool basic = dice.Uniform() < 0.4;
        const double fee = (basic ? 20 : 60) + 20 * dice.Uniform();
        const std::string joined = FormatDate(DayNumber(dice.Below(1000)), "%m/%d/%Y");
        const std::string refunds = dice.Uniform() < 0.2 ? "" : dice.Uniform() < 0.7 ? "0" : "12";
        return fmt::format("K{0},Person {0},{1},{2:.2f},{3},{4},{5}", row, basic ? "basic" : "max",
                           fee, joined, refunds,
                           dice.Uniform() < (basic ? 0.5 : 0.1) ? "yes" : "no");
      });
};

TEST_F(PrivateFit, KeepsTheFormOfTheTableAndWhatDrivesChurn) {
  const Synthesizer fitted = FitPrivately(csv_);
  const Table copy = Draw(fitted, {.rows = 5000});
  EXPECT_THAT(ColumnNames(copy),
              ElementsAre("customer_id", "name", "plan", "fee", "joined", "refunds", "churned"));
  EXPECT_EQ(copy.Get("customer_id").Text(0), "SYN-000001");
  EXPECT_THAT(Cells(copy.Get("name")), Each(""));
  EXPECT_THAT(context_.warnings(), ElementsAre(HasSubstr("No value of \"name\"")));
  EXPECT_EQ(copy.Get("fee").spec.decimals, 2);
  EXPECT_EQ(copy.Get("joined").spec.date_pattern, "%m/%d/%Y");
  EXPECT_NEAR(ChurnRate(copy, "basic"), 0.5, 0.05);
  EXPECT_NEAR(ChurnRate(copy, "max"), 0.1, 0.05);
  const auto share = [&](const std::string& column, double low, double high) {
    const std::vector<double>& values = copy.Get(column).numbers;
    return ShareWhere(copy, [&](size_t row) { return values[row] >= low && values[row] <= high; });
  };
  EXPECT_NEAR(share("fee", 20, 40), 0.4, 0.05);
  EXPECT_NEAR(share("fee", 60, 80), 0.6, 0.05);
  EXPECT_GT(share("joined", DayNumber(0), DayNumber(1000)), 0.95);
  EXPECT_NEAR(share("refunds", 0, 0), 0.56, 0.05);
  EXPECT_NEAR(share("refunds", 12, 12), 0.24, 0.05);
  EXPECT_NEAR(share("refunds", 0, HUGE_VAL), 0.8, 0.05);

  const PrivacyGuarantee guarantee =
      Synthesizer::Deserialize(fitted.Serialize()).summary().privacy.value();
  EXPECT_EQ(guarantee.customer_column, "customer_id");
  EXPECT_EQ(guarantee.rows_per_customer, 1);
  double spent = 0;
  for (const PrivacyGuarantee::Use& use : guarantee.budget) spent += use.share;
  EXPECT_EQ(spent, 1);
}

TEST_F(PrivateFit, OneWildRowChangesNoTypeAndRaisesNoMessage) {
  const Synthesizer fitted =
      FitPrivately(csv_ + "K9999,Zed,lone-plan,1e300,31/12/9999,ask Zed,maybe\n" +
                   "K9998,Yan,max,\"0,123456789\",soon,-7.25,no\n");
  EXPECT_THAT(context_.warnings(), ElementsAre(HasSubstr("No value of \"name\"")));
  const Table copy = Draw(fitted);
  EXPECT_THAT(copy.Get("plan").spec.levels, ElementsAre("basic", "max"));
  EXPECT_THAT(copy.Get("churned").spec.levels, ElementsAre("no", "yes"));
  EXPECT_EQ(copy.Get("fee").spec.decimals, 2);
  EXPECT_THAT(copy.Get("fee").numbers, Each(testing::Lt(100)));
  EXPECT_EQ(copy.Get("joined").spec.date_pattern, "%m/%d/%Y");
  EXPECT_EQ(copy.Get("refunds").spec.decimals, 0);
}

TEST_F(PrivateFit, CodesCommonValuesAndARareTargetComeBack) {
  const std::string csv = MakeCsv("zip,ends,age,churned,lapsed", 8000, [](size_t row, Dice& dice) {
    const Texts zips = {"02134", "10001", "30301", "60601", "73301", "94105"};
    const std::string ends =
        row % 2 == 0 ? "9999-12-31" : FormatIsoDate(DayNumber(dice.Below(300)));
    return fmt::format("{},{},{},{},{}", zips[row / 2 % 6], ends, 18 + dice.Below(60),
                       row % 101 == 0 ? "yes" : "no", row % 401 == 0 ? 1 : 0);
  });
  const Table copy =
      Draw(FitPrivately(csv, {.epsilon = 1, .columns = {{"age", {.range = {0, 1e6}}}}},
                        {.target = "churned"}),
           {.rows = 8000});
  EXPECT_THAT(copy.Get("zip").spec.levels, AllOf(Contains("02134"), testing::SizeIs(6)));
  EXPECT_THAT(Cells(copy.Get("ends")),
              Contains("9999-12-31").Times(AllOf(testing::Gt(3700), testing::Lt(4300))));
  EXPECT_THAT(copy.Get("age").numbers, Each(testing::Lt(100)));
  EXPECT_THAT(Cells(copy.Get("churned")),
              Contains("SYN-1").Times(AllOf(testing::Gt(20), testing::Lt(160))));
  EXPECT_THAT(Cells(Draw(FitPrivately(csv, {.epsilon = 3}, {.target = "lapsed"}), {.rows = 8000})
                        .Get("lapsed")),
              Contains("1"));
}

TEST_F(PrivateFit, NoRowDecidesTheColumnsOrHowAnotherIsRead) {
  const auto read = [&](const std::string& text) {
    return Lines(ReadText(text, {.as_written = true}));
  };
  EXPECT_THAT(read("a,b,\nx,1,\ny,2,a note\n"), ElementsAre("a|b", "x|1", "y|2"));
  const std::string rows = "grade,n,m\nGood,1,\nAverage,2,\nGood,3,\n";
  EXPECT_EQ(read(rows + "Average,5,6\nAverage,2,\nGood,1,1\n").size(),
            read(rows + "Average,2,\nGood,1,1\n").size() + 1);
  for (const std::string total : {"Total,3,3\n", "North total,99,\n", "Source: the CRM\n"})
    EXPECT_THAT(read("a,n,m\nx,1,1\ny,2,2\n" + total), ElementsAre("a|n|m", "x|1|1", "y|2|2"));
  EXPECT_THAT(read(R"([["a", "rate"], ["x", 1.234]])"), ElementsAre("a|rate", "x|1.2340"));
  EXPECT_THAT(Refusal([&] { read("K1,basic,44\nK2,max,50\n"); }), HasSubstr("would be published"));
  EXPECT_THAT(Refusal([&] { read(R"([{"a": 1, "bo@example.com": 2}])"); }),
              HasSubstr("keys of its own"));
}

TEST_F(PrivateFit, TheSeedNeverReachesTheNoise) {
  EXPECT_EQ(FitPrivately(csv_).Serialize(), FitPrivately(csv_).Serialize());
  const auto fit = [&] {
    return Lines(Draw(FitPrivateSynthesizer(ReadText(csv_), {}, {.epsilon = 3}, context_)));
  };
  EXPECT_NE(fit(), fit());
}

TEST_F(PrivateFit, CountsAsManyRowsAsMostCustomersHave) {
  const std::string panel = MakeCsv("account_id,plan", 12'500, [](size_t row, Dice& /*dice*/) {
    return row < 12'000 ? fmt::format("K{},max", row / 6) : "heavy,own";
  });
  const Synthesizer fitted = FitPrivately(panel);
  EXPECT_EQ(fitted.summary().privacy.value().rows_per_customer, 6);
  EXPECT_NEAR(fitted.summary().privacy.value().noisy_rows, 12'006, 150);
  EXPECT_THAT(Cells(Draw(fitted).Get("plan")), Each("max"));
  const std::string unknown = MakeCsv("id,plan", 1000, [](size_t, Dice&) { return "NA,max"; });
  EXPECT_NEAR(FitPrivately(unknown).summary().privacy.value().noisy_rows, 1000, 30);
  const Synthesizer declared = FitPrivately(panel, {.epsilon = 3, .rows_per_customer = 2});
  EXPECT_NEAR(declared.summary().privacy.value().noisy_rows, 4002, 60);
}

TEST_F(PrivateFit, DrawsUnderConditionsAndInPieces) {
  const Synthesizer fitted = FitPrivately(csv_);
  const Table cheap = Draw(fitted, {.rows = 2000, .where = {{"fee", "25.5..26"}, {"refunds", ""}}});
  ASSERT_EQ(cheap.rows(), 2000);
  EXPECT_THAT(cheap.Get("fee").numbers, Each(AllOf(testing::Ge(25.5), testing::Le(26))));
  EXPECT_THAT(Cells(cheap.Get("refunds")), Each(""));
  EXPECT_GT(ShareWhere(cheap, [&](size_t row) { return cheap.Get("plan").Text(row) == "basic"; }),
            0.9);
  EXPECT_THAT(Refusal([&] {
                Draw(fitted, {.rows = 5, .where = {{"fee", "500.."}}});
              }),
              HasSubstr("no such value"));
  const Texts whole = Lines(Draw(fitted, {.rows = 6000}));
  const Texts piece = Lines(Draw(fitted, {.rows = 2000, .first_row = 4000}));
  EXPECT_TRUE(std::equal(piece.begin() + 1, piece.end(), whole.begin() + 4001));
}

TEST_F(PrivateFit, RefusesWhatItCannotPromise) {
  const auto refusal = [&](const std::string& csv, double epsilon, const RoleOptions& roles = {}) {
    return Refusal([&] { FitPrivately(csv, {.epsilon = epsilon}, roles); });
  };
  for (const double epsilon : std::vector<double>{0, -1, 101, NAN, HUGE_VAL})
    EXPECT_THAT(refusal("a\n1\n", epsilon), HasSubstr("--epsilon must be"));
  EXPECT_THAT(refusal("a,b\n1,x\n2,y\n", 1), HasSubstr("too few customers"));
  EXPECT_THAT(refusal("customer_id,account_id,a\n1,1,x\n", 1), HasSubstr("Choose with --id"));
  EXPECT_THAT(refusal("a,w\n1,2\n", 1, {.weight = "w"}), HasSubstr("--weight"));
}

TEST_F(PrivateFit, ASchemaSavesItsBudgetAndTheCommandSaysWhatIsPromised) {
  scratch_.Write("t.csv", csv_);
  scratch_.Write("s.json", R"({"rows_per_customer": 1, "columns": {
    "plan": {"levels": ["max", "basic", "trial"]}, "churned": {"levels": ["no", "yes"]},
    "fee": {"edges": [0, 50, 100], "decimals": 0}, "refunds": {"levels": [0, 12]},
    "joined": {"range": ["2020-06-01", "2021-05-31"]}}})");
  const ShellResult run = RunShell(scratch_,
                                   "churnlab synth fit t.csv --epsilon 2 --delta 1e-7 --schema "
                                   "s.json --personal name -o m --json"
                                   " && churnlab synth sample m --rows 500 -o copy.csv --quiet");
  ASSERT_EQ(run.status, 0) << run.err;
  const auto privacy = nlohmann::json::parse(run.out).at("privacy");
  EXPECT_EQ(privacy.at("epsilon"), 2);
  EXPECT_EQ(privacy.at("delta"), 1e-7);
  EXPECT_EQ(privacy.at("unit"), "customer");
  EXPECT_THAT(privacy.at("budget").dump(),
              AllOf(Not(HasSubstr("levels")), Not(HasSubstr("rows per")), HasSubstr("counting")));
  EXPECT_THAT(privacy.at("meaning").dump(), AllOf(HasSubstr("7.39 times"), HasSubstr("second fit"),
                                                  HasSubstr("are not private")));
  const Table copy = ReadTable(scratch_.Path("copy.csv"), {}, context_);
  EXPECT_EQ(copy.Get("fee").spec.decimals, 0);
  EXPECT_THAT(copy.Get("joined").numbers,
              Each(AllOf(testing::Ge(DayNumber(152)), testing::Le(DayNumber(516)))));
}

TEST_F(PrivateFit, TheCommandNamesWhatIsWrongWithASchemaOrAnOption) {
  scratch_.Write("t.csv", "plan,fee\na,1\n");
  const auto complaint = [&](const std::string& options) {
    const ShellResult run = RunShell(scratch_, "churnlab synth fit t.csv -o m " + options);
    EXPECT_EQ(run.status, 2) << options;
    return run.err;
  };
  for (const auto& [schema, cause] : std::vector<std::pair<std::string, std::string>>{
           {"[1]", "not a schema"},
           {std::string(100'000, '['), "too deeply"},
           {R"({"column": {}})", "takes columns"},
           {R"({"columns": {"fe": {}}})", "no column"},
           {R"({"columns": {"fee": {"range": [5, 1]}}})", "rise"},
           {R"({"columns": {"fee": {"range": [1, "2020-01-01"]}}})", "all numbers"},
           {R"({"columns": {"fee": {"levels": [1], "edges": [1, 2]}}})", "two different types"},
           {R"({"rows_per_customer": 0})", "from 1"}}) {
    scratch_.Write("s.json", schema);
    EXPECT_THAT(complaint("--epsilon 1 --schema s.json"), HasSubstr(cause));
  }
  EXPECT_THAT(complaint("--delta 1e-6"), HasSubstr("need --epsilon"));
  EXPECT_THAT(complaint("--epsilon 1 --delta 0"), HasSubstr("--delta must be"));
  EXPECT_THAT(complaint("--epsilon 1 --generator smote"), HasSubstr("generator of its own"));
}

}  // namespace
}  // namespace churnlab
