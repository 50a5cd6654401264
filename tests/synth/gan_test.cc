#include <fmt/format.h>

#include "models/synth/gan/trainer.h"
#include "support/support.h"

namespace churnlab {
namespace {

using nn::BatchNetwork;

class GanGradients : public testing::Test {
 protected:
  GanGradients() : rows_(3) {
    layout_.Add(true, 9);
    layout_.Add(false, 7);
    layout_.Add(false, 2);
    layout_.label = 2;
    for (size_t row = 0; row < 90; ++row) {
      Dice dice(row);
      rows_[0].push_back({dice.Below(9), static_cast<float>(dice.Uniform() - 0.5)});
      rows_[1].push_back({dice.Below(7)});
      rows_[2].push_back({dice.Below(2)});
    }
  }

  // More tiles than shards, and a last one that is not full.
  GanTrainer Make(int threads = 2) {
    return {layout_, rows_, channels_, {275, threads, true, nn::Precision::kFloat32}, 1};
  }

  // Moves each part of each block along its own gradient, and compares the loss's change.
  static void Check(BatchNetwork& network, const std::vector<nn::Block>& blocks,
                    const std::function<double()>& loss) {
    const std::vector<float> start = network.Parameters();
    const double rounding = std::abs(loss()) * std::numeric_limits<float>::epsilon();
    const std::vector<float> gradient = network.Gradient();
    size_t offset = 0;
    for (const nn::Block& block : blocks) {
      std::vector<size_t> edges = {0, block.PartOffset(nn::Block::kShift),
                                   block.PartOffset(nn::Block::kScale)};
      if (block.normalises) edges.push_back(block.PartOffset(nn::Block::kRunningMean));
      for (size_t part = 0; part + 1 < edges.size(); ++part) {
        double squares = 0;
        for (size_t i = offset + edges[part]; i < offset + edges[part + 1]; ++i)
          squares += std::pow(gradient[i], 2);
        const double length = std::sqrt(squares);
        const auto loss_at = [&](double step) {
          std::vector<float> moved = start;
          for (size_t i = offset + edges[part]; i < offset + edges[part + 1]; ++i)
            moved[i] += static_cast<float>(step * gradient[i] / length);
          network.SetParameters(moved);
          return loss();
        };
        // The step must cross few kinks, and still move the loss by more than a float's rounding.
        constexpr double kStep = 2e-4;
        EXPECT_GT(length, 0);
        EXPECT_NEAR((loss_at(kStep) - loss_at(-kStep)) / (2 * kStep), length,
                    0.02 * length + rounding / kStep)
            << "part " << part << " of the block at " << offset;
      }
      offset += block.parameters();
    }
  }

  GanLayout layout_;
  GanRows rows_;
  std::vector<int> channels_ = {5, 6};
};

TEST_F(GanGradients, OfTheDiscriminatorMatchFiniteDifferences) {
  GanTrainer gan = Make();
  Check(gan.discriminator, layout_.DiscriminatorBlocks(channels_),
        [&] { return gan.DiscriminatorLoss(3); });
}

TEST_F(GanGradients, OfTheGeneratorMatchFiniteDifferences) {
  GanTrainer gan = Make();
  Check(gan.generator, layout_.GeneratorBlocks(channels_), [&] { return gan.GeneratorLoss(3); });
}

TEST_F(GanGradients, OfTheClassifierMatchFiniteDifferences) {
  GanTrainer gan = Make();
  Check(gan.classifier.value(), layout_.ClassifierBlocks(2), [&] { return gan.ClassifierLoss(3); });
}

TEST_F(GanGradients, ThroughTheClassifierMatchFiniteDifferences) {
  GanTrainer gan = Make();
  // A fresh classifier all but ignores its input.
  std::vector<float> keen = gan.classifier->Parameters();
  for (float& weight : keen) weight *= 2;
  gan.classifier->SetParameters(keen);
  Check(gan.generator, layout_.GeneratorBlocks(channels_), [&] { return gan.AgreementLoss(3); });
}

TEST_F(GanGradients, AreTheSameOnAnyThreadCount) {
  EXPECT_EQ(Make(1).Train(3, [](double) {}), Make(3).Train(3, [](double) {}));
}

TEST(Mixture, KeepsTheModesThatThereAre) {
  std::vector<double> values;
  for (size_t row = 0; row < 2000; ++row)
    values.push_back(row % 4 == 0 ? 50 + 2 * Dice(row).Normal() : Dice(row).Normal());
  std::sort(values.begin(), values.end());
  const std::vector<Mode> modes = FitMixture(values);
  EXPECT_LE(modes.size(), 4);
  double far_weight = 0;
  for (const Mode& mode : modes) {
    EXPECT_LT(std::min(std::abs(mode.mean), std::abs(mode.mean - 50)), 4);
    if (mode.mean > 25) far_weight += mode.weight;
  }
  EXPECT_NEAR(far_weight, 0.25, 0.01);
}

TEST(ModeCodec, GivesBackLongTailsPointMassesAndBlanks) {
  const ColumnSpec spec{.decimals = 2};
  std::vector<double> values;
  for (size_t row = 0; row < 1000; ++row) {
    const double amount = std::round(100 * std::exp(4 + 1.5 * Dice(row / 2).Normal())) / 100;
    values.push_back(row % 10 < 2 ? 0 : row % 10 < 4 ? NAN : amount);
  }
  const BlurredNumbers blurred(spec, values, AllRows(values.size()));
  const ModeCodec codec(blurred, /*has_blanks=*/true);
  for (size_t row = 0; row < values.size(); ++row) {
    const double value = row % 10 < 4 ? values[row] : blurred.Blur(values[row]);
    EXPECT_THAT(codec.Decode(spec, codec.Encode(value, 0.5)),
                testing::NanSensitiveDoubleNear(value, row % 10 < 4 ? 0 : 0.011));
  }
}

using CtabGan = TableTest;

TEST_F(CtabGan, RefusesATableTooWideForItsSquare) {
  const Table table = ReadText(MakeCsv("a,b,c,d,e,f,g,h,depot", 700, [](size_t row, Dice& dice) {
    std::string line;
    for (int i = 0; i < 8; ++i) line += fmt::format("v{},", dice.Below(60));
    return line + fmt::format("d{}", row % 70);
  }));
  EXPECT_THAT(Refusal([&] { FitSynthesizer(table, {}, {.generator = "ctabgan"}, context_); }),
              AllOf(HasSubstr("1,024"), HasSubstr("widest are \"depot\"")));
}

}  // namespace
}  // namespace churnlab
