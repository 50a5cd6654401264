#include <nlohmann/json.hpp>

#include "base/store/zip.h"
#include "churnlab/error.h"
#include "churnlab/network.h"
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
  static std::string Edited(const std::string& path,
                            const std::function<void(nlohmann::json&)>& edit) {
    const ZipReader whole(path, "model");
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
  for (size_t trial = 0; trial < 1000; ++trial) {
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
  EXPECT_GT(refused, 750);
}

TEST_F(ModelFile, AManifestThatLiesIsRefused) {
  const auto refusal = [&](const std::function<void(nlohmann::json&)>& edit) {
    return Refusal([&] { ScoreWith(Edited(scratch_.Path("whole"), edit)); });
  };
  EXPECT_EQ(ScoreWith(Edited(scratch_.Path("whole"), [](auto&) {})), scores_);
  EXPECT_THAT(refusal([](auto& m) { m["format_version"] = 3; }),
              AllOf(HasSubstr("version 3"), HasSubstr("version 2")));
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
  EXPECT_THAT(refusal([](auto& m) { m["metrics"]["rows"] = -1e300; }), HasSubstr("rows"));
  EXPECT_THAT(refusal([](auto& m) { m["calibration"]["slope"] = -1; }), HasSubstr("slope"));
  EXPECT_THAT(refusal([](auto& m) { m["classifier"]["forest"]["values"]["type"] = "i32"; }),
              HasSubstr("values"));
  EXPECT_THAT(refusal([](auto& m) { m["schema"]["columns"][2]["name"] = "age"; }),
              HasSubstr("name"));
  EXPECT_THAT(refusal([](auto& m) { m["options"]["classifier"] = "newer"; }), HasSubstr("Upgrade"));
}

TEST_F(ModelFile, AGeneratorOrANetworkThatLiesIsRefused) {
  const std::string folder = CHURNLAB_TESTS "/released/format-1/models/";
  const auto refusal = [&](const std::string& name, const std::string& place,
                           const nlohmann::json& value) {
    const std::string bytes =
        Edited(folder + name, [&](auto& m) { m.at(nlohmann::json::json_pointer(place)) = value; });
    return Refusal([&] {
      if (name == "network") BayesianNetwork::Deserialize(bytes);
      Synthesizer::Deserialize(bytes);
    });
  };
  EXPECT_THAT(refusal("generator-diffusion", "/generator/layers/0", 4096), HasSubstr("weights"));
  EXPECT_THAT(refusal("generator-diffusion", "/generator/sampling_steps", 0),
              HasSubstr("sampling_steps"));
  EXPECT_THAT(refusal("generator-ctabgan", "/generator/weights/bytes", 1e12), HasSubstr("weights"));
  EXPECT_THAT(refusal("generator-smote", "/options/generator", "newer"), HasSubstr("Upgrade"));
  EXPECT_THAT(refusal("network", "/network/nodes/0/parents", nlohmann::json::array({0})),
              HasSubstr("parents"));
}

}  // namespace
}  // namespace churnlab
