#include "math/nn/batch_network.h"

#include "support/support.h"

namespace churnlab::nn {
namespace {

// Visits each pair of a large and a small image's pixels that a 4 x 4 kernel joins.
template <typename Visit>
void ForEachTap(int small_side, const Visit& visit) {
  const int side = 2 * small_side;
  for (int small = 0; small < small_side * small_side; ++small) {
    for (int tap = 0; tap < 16; ++tap) {
      const int y = small / small_side * 2 - 1 + tap / 4;
      const int x = small % small_side * 2 - 1 + tap % 4;
      if (y >= 0 && y < side && x >= 0 && x < side) visit(y * side + x, small, tap);
    }
  }
}

std::vector<double> PlainConvolution(MapShape map, const float* weights, const float* in) {
  const bool halves = map.link == Link::kHalving;
  const size_t inputs = map.in.channels;
  const size_t outputs = map.out.channels;
  std::vector<double> out(map.out.size());
  ForEachTap(halves ? map.out.side : map.in.side, [&](size_t large, size_t small, size_t tap) {
    for (size_t i = 0; i < inputs; ++i) {
      for (size_t o = 0; o < outputs; ++o) {
        const float weight = weights[(halves ? tap * inputs + i : i * 16 + tap) * outputs + o];
        out[(halves ? small : large) * outputs + o] +=
            weight * in[(halves ? large : small) * inputs + i];
      }
    }
  });
  return out;
}

void FillInput(BatchNetwork& network, size_t rows) {
  for (size_t row = 0; row < rows; ++row) {
    Dice dice(row);
    for (size_t i = 0; i < network.Width(0); ++i)
      network.Values(0, row)[i] = static_cast<float>(dice.Normal());
  }
}

TEST(BatchNetwork, ConvolutionsMatchPlainLoops) {
  for (const Precision precision : {Precision::kFloat32, FastestPrecision()}) {
    for (const MapShape map :
         {MapShape{Link::kHalving, {6, 3}, {3, 17}}, MapShape{Link::kDoubling, {3, 17}, {6, 3}}}) {
      const std::vector<Block> blocks = {{.map = map, .spread = 0.1F}};
      const std::vector<float> weights = InitialParameters(blocks, {1, Purpose::kInitialWeights});
      BatchNetwork network(blocks, weights, {37, 2, false, precision});
      FillInput(network, 37);
      network.Forward({});
      for (size_t row = 0; row < 37; ++row) {
        const std::vector<double> plain =
            PlainConvolution(map, weights.data(), network.Values(0, row));
        // bf16 keeps eight bits of each of some fifty terms.
        for (size_t i = 0; i < plain.size(); ++i)
          ASSERT_NEAR(network.Values(1, row)[i], plain[i],
                      precision == Precision::kFloat32 ? 1e-5 : 2e-2);
      }
    }
  }
}

TEST(BatchNetwork, NormalisesByTheBatchAndLaterByItsRunningMoments) {
  const std::vector<Block> blocks = {{{Link::kHalving, {4, 2}, {2, 3}}, true, 1, false, 0.5F}};
  BatchNetwork training(blocks, InitialParameters(blocks, {1, Purpose::kInitialWeights}),
                        {50, 2, true, Precision::kFloat32});
  FillInput(training, 50);
  for (int batch = 0; batch < 150; ++batch) training.Forward({});
  double sum = 0;
  double squares = 0;
  for (size_t i = 1; i < size_t{50} * 12; i += 3) {
    sum += training.Values(1, 0)[i];
    squares += std::pow(training.Values(1, 0)[i], 2);
  }
  EXPECT_NEAR(sum / 200, 0, 1e-5);
  EXPECT_NEAR(squares / 200, 1, 1e-4);
  BatchNetwork drawing(blocks, training.Parameters(), {1, 1, false, Precision::kFloat32});
  FillInput(drawing, 1);
  drawing.Forward({});
  for (size_t i = 0; i < 12; ++i)
    EXPECT_NEAR(drawing.Values(1, 0)[i], training.Values(1, 0)[i], 1e-4);
}

}  // namespace
}  // namespace churnlab::nn
