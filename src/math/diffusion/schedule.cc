#include "math/diffusion/schedule.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace churnlab::diffusion {
namespace {

double Square(double x) { return x * x; }

// The cosine schedule of Nichol and Dhariwal (2021). Time -1 is the clean row.
double PaperAlphaBar(int time) {
  static const auto kProducts = [] {
    const auto curve = [](double t) {
      return Square(std::cos((t / kPaperTimeSteps + 0.008) / 1.008 * kQuarterTurn));
    };
    std::array<double, kPaperTimeSteps + 1> products{1};
    for (int t = 0; t < kPaperTimeSteps; ++t) {
      const double beta = std::min(1 - curve(t + 1) / curve(t), 0.999);
      products.at(t + 1) = products.at(t) * (1 - beta);
    }
    return products;
  }();
  return kProducts.at(time + 1);
}

// An ancestral step with variance beta: Ho, Jain and Abbeel (2020), algorithm 2.
NoiseLevel PaperLevel(int time, int earlier_time) {
  const double alpha_bar = PaperAlphaBar(time);
  const double alpha = alpha_bar / PaperAlphaBar(earlier_time);
  NoiseLevel level = MakeLevel(time, alpha_bar, alpha_bar, PaperAlphaBar(earlier_time));
  level.carry = static_cast<float>(1 / std::sqrt(alpha));
  level.pull = static_cast<float>(-(1 - alpha) / std::sqrt(alpha * (1 - alpha_bar)));
  level.jitter = earlier_time < 0 ? 0 : static_cast<float>(std::sqrt(1 - alpha));
  return level;
}

}  // namespace

NoiseLevel TrainingLevel(Recipe recipe, double position) {
  if (recipe == Recipe::kDiffusion) return AngleLevel(position, position);
  const int time = PaperTime(position);
  return PaperLevel(time, time - 1);
}

std::vector<NoiseLevel> SamplingLevels(Recipe recipe, int steps, double crowding) {
  const auto paper_time = [&](int step) { return step * kPaperTimeSteps / steps - 1; };
  const auto position = [&](int step) {
    return std::pow(1.0 * std::min(step, steps) / steps, crowding);
  };
  std::vector<NoiseLevel> levels;
  for (int step = steps; step > 0; --step) {
    levels.push_back(recipe == Recipe::kTabDdpm ? PaperLevel(paper_time(step), paper_time(step - 1))
                                                : AngleLevel(position(step), position(step - 1),
                                                             position(step + 1) - position(step)));
  }
  return levels;
}

float SinusoidFrequency(size_t index) {
  return static_cast<float>(std::pow(10000.0, -2.0 * static_cast<double>(index) / kSinusoids));
}

}  // namespace churnlab::diffusion
