#include <nlohmann/json.hpp>

#include "churnlab/error.h"
#include "store/zip.h"
#include "support/support.h"

namespace churnlab {
namespace {

class ModelFile : public TableTest {
 protected:
  void SetUp() override {
    const Table table = SimulateCustomers(300, 1);
    WriteTable(table, scratch_.Path("table.csv"));
    const ChurnModel model = Train(table, {}, {}, context_).model;
    model.Save(scratch_.Path("whole"));
    scores_ = Lines(Scores(model, scratch_.Path("table.csv")));
  }

  Texts ScoreWith(const std::string& bytes) {
    return Lines(
        Scores(ChurnModel::Load(scratch_.Write("model", bytes)), scratch_.Path("table.csv")));
  }

  // A valid zip with a changed manifest.
  std::string Edited(const std::function<void(nlohmann::json&)>& edit) {
    const ZipReader whole(scratch_.Path("whole"), "model");
    nlohmann::json manifest = nlohmann::json::parse(whole.ReadAll("manifest.json"));
    edit(manifest);
    ZipWriter zip;
    for (const std::string& name : whole.Names()) {
      zip.Add(name, name == "manifest.json" ? manifest.dump() : whole.ReadAll(name),
              ZipWriter::Packing::kDeflated);
    }
    return zip.Finish();
  }

  Texts scores_;
};

TEST_F(ModelFile, ADamagedModelIsRefusedOrScoresAsTheWholeOne) {
  const std::string whole = scratch_.Read("whole");
  EXPECT_EQ(ScoreWith(whole), scores_);
  int refused = 0;
  for (size_t trial = 0; trial < 200; ++trial) {
    Dice dice(trial);
    std::string bytes = whole;
    const size_t at = dice.Below(static_cast<int>(bytes.size()));
    bytes[at] = static_cast<char>(bytes[at] ^ 1 << dice.Below(8));
    if (trial % 4 == 0) bytes.resize(at);
    try {
      EXPECT_EQ(ScoreWith(bytes), scores_) << trial;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), HasSubstr(scratch_.Path("model")));
      ++refused;
    }
  }
  EXPECT_GT(refused, 150);
}

TEST_F(ModelFile, AManifestThatLiesIsRefused) {
  const auto refusal = [&](const std::function<void(nlohmann::json&)>& edit) {
    return Refusal([&] { ScoreWith(Edited(edit)); });
  };
  EXPECT_EQ(ScoreWith(Edited([](auto&) {})), scores_);
  EXPECT_THAT(refusal([](auto& m) { m["format_version"] = 2; }),
              AllOf(HasSubstr("version 2"), HasSubstr("version 1")));
  EXPECT_THAT(refusal([](auto& m) { m["kind"] = "generator"; }), HasSubstr("needs a churn model"));
  EXPECT_THAT(refusal([](auto& m) { m["classifier"]["forest"]["roots"]["bytes"] = 1e12; }),
              HasSubstr("roots"));
  EXPECT_THAT(refusal([](auto& m) {
                m["classifier"]["forest"]["lefts"] = m["classifier"]["forest"]["features"];
              }),
              HasSubstr("tree links"));
  EXPECT_THAT(refusal([](auto& m) { m["schema"]["columns"][3]["levels"].push_back("more"); }),
              HasSubstr("indices"));
  EXPECT_THAT(refusal([](auto& m) { m["calibration"] = "none"; }), HasSubstr("slope"));
}

}  // namespace
}  // namespace churnlab
