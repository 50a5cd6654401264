// One training step and one sampling step of the CPU engine, on two threads and a table of
// telco.csv's shape, beside oneDNN's bare fp32 rate.
//
// GFLOPS counts the trunk's matrix products alone, over the time of the whole step: noise, the time
// MLP, the loss and AdamW cost time and earn nothing. `bare` is measured again before each
// benchmark. engine.py runs this program, and prints the ratios.

#include <benchmark/benchmark.h>
#include <hwy/targets.h>

#include <algorithm>
#include <chrono>
#include <oneapi/dnnl/dnnl.hpp>
#include <set>

#include "base/random/stream.h"
#include "math/diffusion/cpu/cpu_engine.h"

namespace churnlab::diffusion {
namespace {

using nn::Precision;
using Clock = std::chrono::steady_clock;

constexpr int kThreads = 2;

double SecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

class BareProduct {
 public:
  static constexpr size_t kSide = 2048;
  static constexpr double kFlop = 2.0 * kSide * kSide * kSide;

  void Run() { product_.Run({a_.data()}, {b_.data()}, c_.data()); }

  // The best of several runs, which is the hardest to match.
  double FlopPerSecond() {
    double best = 0;
    for (int i = 0; i < 2; ++i) {
      const Clock::time_point start = Clock::now();
      Run();
      best = std::max(best, kFlop / SecondsSince(start));
    }
    return best;
  }

 private:
  nn::Floats a_ = nn::Floats(kSide * kSide, 0.5F);
  nn::Floats b_ = a_;
  nn::Floats c_ = a_;
  nn::Matmul product_{{kSide, kSide, kSide}, Precision::kFloat32, false, kThreads};
};

Network TelcoNetwork(Recipe recipe) {
  return Network(
      {.recipe = recipe,
       .numbers = 3,
       .levels = {2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 2, 4, 2},
       .labels = 2,
       .layers = recipe == Recipe::kTabDdpm ? std::vector(2, 256) : std::vector(5, 128)});
}

TrainingRows TelcoRows(const NetworkSpec& spec) {
  const RandomStream stream{1, Purpose::kDemo};
  TrainingRows rows;
  for (size_t row = 0; row < 5634; ++row) {
    uint32_t draw = 0;
    while (draw < spec.numbers) rows.lower.push_back(stream.Uniform(row, draw++));
    for (const int levels : spec.levels)
      rows.codes.push_back(static_cast<int32_t>(stream.Below(levels, row, draw++)));
    rows.labels.push_back(static_cast<int32_t>(row % 2));
  }
  rows.upper = rows.lower;
  return rows;
}

double FlopPerRow(const Layer& layer) {
  return 2.0 * static_cast<double>(layer.inputs * layer.outputs);
}

double ForwardFlopPerRow(const Network& network) {
  double flop = 0;
  for (const Layer& layer : network.trunk) flop += FlopPerRow(layer);
  return flop;
}

// Times `step`, which does `flop` of products.
template <typename Step>
void Time(benchmark::State& state, const Network& network, Precision precision, double flop,
          const Step& step) {
  const std::unique_ptr<Engine> engine = MakeCpuEngine(network, kThreads, precision);
  engine->SetWeights(network.InitialWeights(0));
  step(*engine);
  const double bare = BareProduct().FlopPerSecond();
  const Clock::time_point start = Clock::now();
  while (state.KeepRunning()) step(*engine);
  const double rate = flop * static_cast<double>(state.iterations()) / SecondsSince(start);
  state.counters["GFLOPS"] = rate / 1e9;
  state.counters["bare"] = bare / 1e9;
}

void TrainingStep(benchmark::State& state, Recipe recipe, Precision precision) {
  const Network network = TelcoNetwork(recipe);
  const TrainingRows rows = TelcoRows(network.spec);
  Batch batch{.size = recipe == Recipe::kTabDdpm ? size_t{4096} : 512};
  // Forward, to the weights, and to every layer's input but the first.
  const double flop = (3 * ForwardFlopPerRow(network) - FlopPerRow(network.trunk[0])) *
                      static_cast<double>(batch.size);
  Time(state, network, precision, flop, [&](Engine& engine) {
    ++batch.step;
    engine.Train(rows, batch, {.count = static_cast<int>(batch.step)});
  });
}

// An iteration takes 1,024 rows through 32 steps.
void SamplingSteps(benchmark::State& state, Recipe recipe, Precision precision) {
  constexpr int kSteps = 32;
  const Network network = TelcoNetwork(recipe);
  const std::vector<int32_t> labels(1024);
  Time(state, network, precision, ForwardFlopPerRow(network) * kSteps * 1024, [&](Engine& engine) {
    benchmark::DoNotOptimize(engine.Sample({.labels = labels, .steps = kSteps}));
  });
}

void Register() {
  // Highway has no setting of its own, so it follows ONEDNN_MAX_CPU_ISA. Better targets are lower.
  if (dnnl::get_effective_cpu_isa() == dnnl::cpu_isa::avx2) hwy::DisableTargets(HWY_AVX2 - 1);
  const auto add = [](const std::string& name, auto... call) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps what it registers.
    benchmark::RegisterBenchmark(name.c_str(), call...)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond)
        ->MinTime(0.25)
        ->Repetitions(12);
  };
  for (const Recipe recipe : {Recipe::kTabDdpm, Recipe::kDiffusion}) {
    for (const Precision precision : std::set{Precision::kFloat32, nn::FastestPrecision()}) {
      const std::string name = recipe == Recipe::kTabDdpm ? "tabddpm" : "diffusion";
      const char* type = precision == Precision::kFloat32 ? "/fp32" : "/bf16";
      add(name + "/training" + type, TrainingStep, recipe, precision);
      add(name + "/sampling" + type, SamplingSteps, recipe, precision);
    }
  }
}

}  // namespace
}  // namespace churnlab::diffusion

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  churnlab::diffusion::Register();
  benchmark::RunSpecifiedBenchmarks();
}
