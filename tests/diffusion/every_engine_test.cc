#include <gtest/gtest.h>

#include "diffusion/engine_checks.h"
#include "diffusion/host_device.h"
#include "math/diffusion/cpu/cpu_engine.h"
#include "math/diffusion/cuda/cuda_engine.h"

namespace churnlab::diffusion {
namespace {

struct NamedEngine {
  std::string name;
  checks::Subject subject;
  bool needs_gpu = false;
};

void PrintTo(const NamedEngine& engine, std::ostream* out) { *out << engine.name; }

std::vector<NamedEngine> Engines() {
  const auto cpu = [](const Network& network) {
    return MakeCpuEngine(network, /*threads=*/1, nn::Precision::kFloat32);
  };
  return {{"reference", {MakeReferenceEngine}},
          {"cpu", {cpu}},
          {"cuda_on_host", {MakeHostDeviceEngine}},
          {"cuda_on_gpu", {MakeCudaEngine}, true}};
}

// One test for each engine and recipe, so that an absent GPU is a few skips and not dozens.
class EveryEngineTest : public testing::TestWithParam<std::tuple<NamedEngine, Recipe>> {};

TEST_P(EveryEngineTest, PassesTheEngineChecks) {
  const auto& [engine, recipe] = GetParam();
  if (engine.needs_gpu && !CudaObstacle().empty()) GTEST_SKIP() << CudaObstacle();
  for (const checks::Check& check : checks::kChecks) {
    EXPECT_NO_THROW(check.run(engine.subject, recipe)) << check.name;
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, EveryEngineTest,
                         testing::Combine(testing::ValuesIn(Engines()),
                                          testing::Values(Recipe::kDiffusion, Recipe::kTabDdpm)),
                         [](const auto& test) {
                           return std::get<0>(test.param).name + "_" +
                                  RecipeName(std::get<1>(test.param));
                         });

}  // namespace
}  // namespace churnlab::diffusion
