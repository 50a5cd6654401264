// Runs the engine checks on the GPU, then times it. See scripts/check-gpu.

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <exception>

#include "diffusion/engine_checks.h"
#include "math/diffusion/cuda/cuda_engine.h"

namespace churnlab::diffusion {
namespace {

bool RunChecks(Recipe recipe) {
  const checks::Subject subject{MakeCudaEngine};
  bool passed = true;
  for (const checks::Check& check : checks::kChecks) {
    std::printf("%-9s %-38s ", RecipeName(recipe).c_str(), check.name);
    // So that a crash shows where it happened.
    std::fflush(stdout);
    try {
      check.run(subject, recipe);
      std::puts("ok");
    } catch (const std::exception& failure) {
      std::printf("FAILED: %s\n", failure.what());
      passed = false;
    }
  }
  return passed;
}

// The median of five runs, after one that allocates the memory.
double MedianSeconds(const std::function<void()>& work) {
  work();
  std::array<double, 5> seconds{};
  for (double& elapsed : seconds) {
    const auto start = std::chrono::steady_clock::now();
    work();
    elapsed = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(seconds);
  return seconds[seconds.size() / 2];
}

// At about the shape of telco.csv, as in bench/peers/torch_diffusion.py.
void Time(Recipe recipe) {
  constexpr size_t kTableRows = 7043;
  constexpr size_t kSampledRows = 1024;
  constexpr int kTrainingSteps = 500;
  const bool paper = recipe == Recipe::kTabDdpm;
  const size_t batch = paper ? 4096 : 512;
  const int sampling_steps = paper ? kPaperTimeSteps : 12;
  const Network network({.recipe = recipe,
                         .numbers = 3,
                         .levels = std::vector<int>(paper ? 17 : 27, 3),
                         .labels = 2,
                         .layers = paper ? std::vector<int>(2, 256) : std::vector<int>(5, 160)});
  const TrainingRows rows = RandomRows(network.spec, kTableRows);
  const auto engine = MakeCudaEngine(network);
  engine->SetWeights(network.InitialWeights(1));

  int step = 0;
  const double training = MedianSeconds([&] {
    for (int i = 0; i < kTrainingSteps; ++i, ++step) {
      engine->Train(rows, {.step = static_cast<uint32_t>(step), .size = batch},
                    {.count = step + 1});
    }
    // Waits for the last step.
    static_cast<void>(engine->Weights());
  });
  const std::vector<int32_t> labels = AlternatingLabels(0, kSampledRows);
  const double sampling = MedianSeconds(
      [&] { static_cast<void>(engine->Sample({.labels = labels, .steps = sampling_steps})); });

  std::printf("%s, %zu numbers, %zu categories, %zu layers of %d:\n", RecipeName(recipe).c_str(),
              network.spec.numbers, network.spec.levels.size(), network.spec.layers.size(),
              network.spec.layers[0]);
  std::printf("  training %.3f ms a step of %zu rows; sampling %.0f rows a second in %d steps\n",
              1000 * training / kTrainingSteps, batch, kSampledRows / sampling, sampling_steps);
}

int CheckAndTime() {
  if (!CudaObstacle().empty()) {
    std::fprintf(stderr, "Cannot use the GPU: %s.\n", CudaObstacle().c_str());
    return 2;
  }
  constexpr std::array kRecipes = {Recipe::kDiffusion, Recipe::kTabDdpm};
  bool passed = true;
  for (const Recipe recipe : kRecipes) passed = RunChecks(recipe) && passed;
  if (!passed) return 1;
  for (const Recipe recipe : kRecipes) Time(recipe);
  return 0;
}

}  // namespace
}  // namespace churnlab::diffusion

int main() {
  try {
    return churnlab::diffusion::CheckAndTime();
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
  }
}
