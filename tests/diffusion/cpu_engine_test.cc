#include "math/diffusion/cpu/cpu_engine.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "diffusion/engine_fixtures.h"
#include "math/diffusion/cpu/folding.h"
#include "math/diffusion/reference/reference_engine.h"

namespace churnlab::diffusion {
namespace {

using nn::Precision;

class CpuEngineTest : public testing::TestWithParam<std::tuple<Recipe, int64_t, Precision>> {
 protected:
  void SetUp() override {
    if (bf16() && nn::FastestPrecision() != Precision::kBfloat16)
      GTEST_SKIP() << "This CPU has no bf16";
    hwy::SetSupportedTargetsForTest(std::get<1>(GetParam()));
  }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  static bool bf16() { return std::get<2>(GetParam()) == Precision::kBfloat16; }

  static std::unique_ptr<Engine> Cpu(const Network& network, int threads = 2) {
    auto engine = MakeCpuEngine(network, threads, std::get<2>(GetParam()));
    engine->SetWeights(network.InitialWeights(1));
    return engine;
  }

  static std::unique_ptr<Engine> Reference(const Network& network) {
    auto engine = MakeReferenceEngine(network);
    engine->SetWeights(network.InitialWeights(1));
    return engine;
  }

  // A float sinusoid of an angle near 1,000 is off by 1e-4. bf16 rounds each operand by up to 0.4%,
  // which also switches a few ReLUs, and the errors of several layers add up.
  static double Tolerance() { return bf16() ? 0.06 : 5e-4; }

  static void ExpectSameGradient(const Network& network, size_t batch_size) {
    const TrainingRows rows = RandomRows(network.spec, 50);
    const Batch batch{.seed = 9, .step = 4, .size = batch_size};
    const double loss = Reference(network)->Loss(rows, batch);
    EXPECT_NEAR(Cpu(network)->Loss(rows, batch), loss, loss * Tolerance() / 5);
    const std::vector<float> expected = Reference(network)->Gradient(rows, batch);
    const std::vector<float> actual = Cpu(network)->Gradient(rows, batch);
    for (const Layer& layer : AllLayers(network)) {
      EXPECT_LT(RelativeError(actual, expected, layer.offset, layer.bias_offset()), Tolerance())
          << layer.offset;
      EXPECT_LT(RelativeError(actual, expected, layer.bias_offset(), layer.end()), Tolerance())
          << layer.offset;
    }
  }

  Recipe recipe_ = std::get<0>(GetParam());
  Network network_ = SmallNetwork(recipe_);
};

TEST_P(CpuEngineTest, LossAndGradientMatchTheReference) {
  // Part of one tile; and more tiles than shards, with a tail.
  for (const size_t batch : {45, 1100}) ExpectSameGradient(network_, batch);
  ExpectSameGradient(Network({.recipe = recipe_, .numbers = 1, .layers = {8}}), 130);
  ExpectSameGradient(Network({.recipe = recipe_, .levels = {64, 2}, .labels = 3, .layers = {150}}),
                     130);
}

TEST_P(CpuEngineTest, ARowTooWideToFoldMatchesTheReferenceToo) {
  const Network wide({.recipe = recipe_, .levels = {64, 64, 64, 64}, .layers = {260}});
  EXPECT_FALSE(cpu::Folding::Pays(wide));
  EXPECT_EQ(cpu::Folding::Pays(network_), recipe_ == Recipe::kTabDdpm);
  ExpectSameGradient(wide, 700);
}

TEST_P(CpuEngineTest, OptimiserStepsMatchTheReference) {
  const TrainingRows rows = RandomRows(network_.spec, 50);
  const std::vector<float> start = network_.InitialWeights(1);
  const auto movement = [&](const std::unique_ptr<Engine>& engine) {
    for (int step = 0; step < 4; ++step) {
      // A large epsilon, or gradients near 0 would turn their rounding into whole steps.
      engine->Train(rows, {.seed = 2, .step = static_cast<uint32_t>(step), .size = 200},
                    {.count = step + 1,
                     .rate = 0.003F,
                     .beta2 = 0.99F,
                     .epsilon = 1e-3F,
                     .weight_decay = 0.1F});
    }
    std::vector<float> moved = engine->Weights();
    for (size_t i = 0; i < moved.size(); ++i) moved[i] -= start[i];
    return moved;
  };
  EXPECT_LT(RelativeError(movement(Cpu(network_)), movement(Reference(network_)), 0, start.size()),
            Tolerance());
}

TEST_P(CpuEngineTest, SamplesMatchTheReference) {
  constexpr size_t kRows = 150;
  const std::vector<int32_t> labels = AlternatingLabels(0, kRows);
  const SampleRequest request{
      .seed = 5, .first_row = (uint64_t{1} << 32) - 70, .labels = labels, .steps = 35};
  const Samples expected = Reference(network_)->Sample(request);
  const Samples actual = Cpu(network_)->Sample(request);
  ASSERT_EQ(actual.codes.size(), expected.codes.size());
  size_t same = 0;
  for (size_t at = 0; at < 3 * kRows; at += 3) {
    same += std::equal(&actual.codes[at], &actual.codes[at] + 3, &expected.codes[at]) &&
            RelativeError(actual.numbers, expected.numbers, at, at + 3) < Tolerance();
  }
  // Rounding now and then tips a draw to the next level, and that row then takes another path.
  EXPECT_GE(same, bf16() ? 0.9 * kRows : 0.98 * kRows);
}

TEST_P(CpuEngineTest, ThreadsAndRequestSizeChangeNoBit) {
  const TrainingRows rows = RandomRows(network_.spec, 50);
  const auto trained = [&](int threads) {
    auto engine = Cpu(network_, threads);
    for (uint32_t step = 0; step < 3; ++step) engine->Train(rows, {.step = step, .size = 1300}, {});
    return engine;
  };
  const auto one = trained(1);
  const auto three = trained(3);
  ASSERT_EQ(one->Weights(), three->Weights());
  const Samples all = one->Sample({.labels = AlternatingLabels(0, 300), .steps = 4});
  const Samples part =
      three->Sample({.first_row = 101, .labels = AlternatingLabels(101, 199), .steps = 4});
  EXPECT_EQ(part.numbers, std::vector(all.numbers.begin() + 303, all.numbers.end()));
  EXPECT_EQ(part.codes, std::vector(all.codes.begin() + 303, all.codes.end()));
}

INSTANTIATE_TEST_SUITE_P(
    EveryTarget, CpuEngineTest,
    testing::Combine(testing::Values(Recipe::kDiffusion, Recipe::kTabDdpm),
                     testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                     testing::Values(Precision::kFloat32, Precision::kBfloat16)),
    [](const auto& test) {
      return RecipeName(std::get<0>(test.param)) + "_" + hwy::TargetName(std::get<1>(test.param)) +
             (std::get<2>(test.param) == Precision::kFloat32 ? "_fp32" : "_bf16");
    });

}  // namespace
}  // namespace churnlab::diffusion
