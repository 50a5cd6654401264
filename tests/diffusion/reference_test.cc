#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <set>

#include "base/random/normal.h"
#include "diffusion/engine_fixtures.h"
#include "math/diffusion/draws.h"
#include "math/diffusion/reference/categorical.h"
#include "math/diffusion/reference/reference_engine.h"

namespace churnlab::diffusion {
namespace {

using reference::OneHot;
using reference::Posterior;
using reference::Vector;

void ExpectNear(const Vector& actual, const Vector& expected) {
  ASSERT_EQ(actual.size(), expected.size());
  for (size_t i = 0; i < actual.size(); ++i) EXPECT_NEAR(actual[i], expected[i], 1e-6) << i;
}

// The known-answer vectors of Random123.
TEST(Philox, MatchesPublishedVectors) {
  const RandomWords zero = Philox({0, 0, 0, 0}, 0);
  EXPECT_EQ((std::array{zero.a, zero.b, zero.c, zero.d}),
            (std::array{0x6627e8d5U, 0xe169c58dU, 0xbc57ac4cU, 0x9b00dbd8U}));
  const RandomWords pi =
      Philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0a4093822);
  EXPECT_EQ((std::array{pi.a, pi.b, pi.c, pi.d}),
            (std::array{0xd16cfe09U, 0x94fdccebU, 0x5001e420U, 0x24126ea1U}));
}

TEST(Philox, UniformsNeverReachZeroOrOne) {
  EXPECT_GT(ToUniform(0), 0);
  EXPECT_LT(ToUniform(0xFFFFFFFF), 1);
}

TEST(NormalQuantile, InvertsTheCdf) {
  EXPECT_NEAR(NormalQuantile(0.975), 1.959963984540054, 1e-12);
  for (const double z : {-5.5, -2.0, -0.01, 0.0, 0.7, 4.0})
    EXPECT_NEAR(NormalQuantile(NormalCdf(z)), z, 1e-9);
}

// With alpha-bar 0.8 at s and 0.4 at t, so r = 0.5.
constexpr NoiseLevel kHandWorked{
    .now = {0.4F, 0.6F}, .earlier = {0.8F, 0.2F}, .step = {0.5F, 0.5F}};

TEST(Posterior, TwoLevelsByHand) {
  // x_t = 1 gives (0.25, 0.75), x_0 = 0 gives (0.9, 0.1); their product is (0.225, 0.075).
  ExpectNear(Posterior(OneHot(0, 2), 1, kHandWorked), {0.75, 0.25});
  // x_t = 0 gives (0.75, 0.25), and the product (0.675, 0.025).
  ExpectNear(Posterior(OneHot(0, 2), 0, kHandWorked), {27.0 / 28, 1.0 / 28});
}

TEST(Posterior, PredictedCleanValueByHand) {
  // x_t = 3 gives (1, 1, 1, 5) / 8; the prediction gives (0.45, 0.25, 0.25, 0.05).
  ExpectNear(Posterior({0.5, 0.25, 0.25, 0}, 3, kHandWorked),
             {0.375, 0.25 / 1.2, 0.25 / 1.2, 0.25 / 1.2});
}

TEST(Posterior, LastStepReturnsTheCleanValue) {
  ExpectNear(Posterior(OneHot(2, 3), 0, SamplingLevels(Recipe::kTabDdpm, 10).back()), {0, 0, 1});
}

TEST(Posterior, AveragedOverTheNoiseIsTheEarlierMarginal) {
  const NoiseLevel level = SamplingLevels(Recipe::kTabDdpm, 8)[3];
  const Vector clean = OneHot(1, 3);
  Vector mean(3);
  for (size_t noisy = 0; noisy < 3; ++noisy) {
    for (size_t k = 0; k < 3; ++k)
      mean[k] += reference::Noised(clean, level.now)[noisy] * Posterior(clean, noisy, level)[k];
  }
  ExpectNear(mean, reference::Noised(clean, level.earlier));
}

TEST(PosteriorDivergence, ByHand) {
  // Even logits predict (0.5, 0.5), whose posterior is (0.25, 0.75); the true one is (0.75, 0.25).
  EXPECT_NEAR(reference::PosteriorDivergence(Vector{0, 0}, 0, 1, kHandWorked).value,
              0.5 * std::log(3), 1e-6);
  // At the last step it is the log loss.
  const NoiseLevel last{.now = {0.5F, 0.5F}, .earlier = {1, 0}, .step = {0.5F, 0.5F}};
  EXPECT_NEAR(reference::PosteriorDivergence(Vector{0, 0}, 0, 1, last).value, std::log(4), 1e-6);
}

TEST(Schedule, PaperFollowsTheCosineCurveAndCapsBeta) {
  const std::vector<NoiseLevel> levels = SamplingLevels(Recipe::kTabDdpm, 1000);
  const auto curve = [](double t) {
    return std::pow(std::cos((t + 0.008) / 1.008 * std::numbers::pi / 2), 2);
  };
  EXPECT_EQ(levels[500].time, 499);
  EXPECT_NEAR(levels[500].now.keep, curve(0.5) / curve(0), 1e-6);
  EXPECT_NEAR(levels.front().step.lose, 0.999, 1e-6);
  EXPECT_EQ(levels.back().jitter, 0);
}

// For x_0 = 0 the best prediction of the noise is x_t / sqrt(1 - alpha-bar).
TEST(Schedule, PaperStepHasThePosteriorMean) {
  const NoiseLevel level = SamplingLevels(Recipe::kTabDdpm, 1000)[300];
  EXPECT_NEAR(level.carry + level.pull / level.noise,
              std::sqrt(level.step.keep) * level.earlier.lose / level.now.lose, 1e-6);
  EXPECT_NEAR(level.jitter * level.jitter, level.step.lose, 1e-7);
}

// Along dz/dtheta = theta, only the first step, Euler's, has an error.
TEST(Schedule, DefaultStepsAreExactForAStraightSlope) {
  constexpr int kSteps = 8;
  constexpr double kTurn = std::numbers::pi / 2;
  double z = 0;
  double past = 0;
  for (const NoiseLevel& level : SamplingLevels(Recipe::kDiffusion, kSteps)) {
    const double slope = level.time / kPaperTimeSteps * kTurn;
    z = level.carry * z + level.pull * slope + level.lag * past;
    past = slope;
  }
  EXPECT_NEAR(z, -kTurn * kTurn / 2 * (1 + 1.0 / kSteps / kSteps), 1e-6);
}

TEST(Schedule, TwentyCategoriesAreUnmaskedInDifferentSteps) {
  const std::vector<NoiseLevel> levels = SamplingLevels(Recipe::kDiffusion, 32);
  EXPECT_EQ(levels.front().now.keep, 0);
  EXPECT_EQ(levels.back().earlier.keep, 1);
  for (const float start : {0.0F, 0.31F, 0.999F}) {
    std::set<int> steps;
    for (size_t c = 0; c < 20; ++c)
      steps.insert(static_cast<int>(32 * std::fmod(start + TurnOffset(c), 1.0F)));
    EXPECT_EQ(steps.size(), 20);
  }
}

TEST(Schedule, BatchTimesCoverTheScheduleEvenly) {
  const Batch batch{.seed = 1, .step = 5, .size = 512};
  std::multiset<int> eighths;
  for (size_t i = 0; i < batch.size; ++i) eighths.insert(static_cast<int>(8 * BatchTime(batch, i)));
  for (int eighth = 0; eighth < 8; ++eighth) EXPECT_EQ(eighths.count(eighth), 64);
}

class ReferenceEngineTest : public testing::TestWithParam<Recipe> {};

TEST_P(ReferenceEngineTest, GradientMatchesFiniteDifferencesInEveryLayer) {
  const Network network = SmallNetwork(GetParam());
  const TrainingRows rows = RandomRows(network.spec, 20);
  const Batch batch{.seed = 3, .step = 1, .size = 9};
  const auto engine = MakeReferenceEngine(network);
  const std::vector<float> weights = network.InitialWeights(1);
  engine->SetWeights(weights);
  const std::vector<float> gradient = engine->Gradient(rows, batch);

  const auto loss_with = [&](size_t index, float value) {
    std::vector<float> moved = weights;
    moved[index] = value;
    engine->SetWeights(moved);
    return engine->Loss(rows, batch);
  };
  for (const Layer& layer : AllLayers(network)) {
    double largest = 0;
    for (size_t k = 0; k < 24; ++k) {
      const size_t index = k < 16 ? layer.offset + k * 7919 % (layer.inputs * layer.outputs)
                                  : layer.bias_offset() + k % layer.outputs;
      // Small enough to cross no ReLU's corner. The loss is a double, so it loses no digits.
      const float up = weights[index] + 1e-5F;
      const float down = weights[index] - 1e-5F;
      const double slope = (loss_with(index, up) - loss_with(index, down)) / (double{up} - down);
      EXPECT_NEAR(gradient[index], slope, 1e-8 + 1e-5 * std::abs(slope)) << index;
      largest = std::max(largest, std::abs(slope));
    }
    EXPECT_GT(largest, 1e-5) << "the layer at " << layer.offset << " has no effect";
  }
}

TEST_P(ReferenceEngineTest, FirstAdamWStepMovesEachWeightByTheRate) {
  const Network network = SmallNetwork(GetParam());
  const TrainingRows rows = RandomRows(network.spec, 20);
  const auto engine = MakeReferenceEngine(network);
  const std::vector<float> before = network.InitialWeights(1);
  engine->SetWeights(before);
  const std::vector<float> gradient = engine->Gradient(rows, {.size = 8});
  engine->Train(rows, {.size = 8}, {.rate = 0.01F, .epsilon = 1e-30F, .weight_decay = 0.5F});
  const std::vector<float> after = engine->Weights();
  for (size_t i = 0; i < before.size(); ++i) {
    const double sign = gradient[i] == 0 ? 0 : std::copysign(1.0, gradient[i]);
    ASSERT_NEAR(after[i], before[i] * (1 - 0.005) - 0.01 * sign, 1e-6) << i;
  }
}

INSTANTIATE_TEST_SUITE_P(Recipes, ReferenceEngineTest,
                         testing::Values(Recipe::kDiffusion, Recipe::kTabDdpm),
                         [](const auto& test) { return RecipeName(test.param); });

}  // namespace
}  // namespace churnlab::diffusion
