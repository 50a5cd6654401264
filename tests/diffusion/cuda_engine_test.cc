#include "math/diffusion/cuda/cuda_engine.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <stdexcept>

#include "base/random/normal.h"
#include "diffusion/engine_fixtures.h"
#include "diffusion/host_device.h"
#include "math/diffusion/cuda/gaussian.h"

namespace churnlab::diffusion {
namespace {

TEST(CudaEngine, FloatNormalQuantileHoldsInBothTails) {
  // A few roundings of a float near 5.
  constexpr double kTolerance = 2e-6;
  for (int step = 10; step <= 240; ++step) {
    const double tail = std::exp2(-step / 10.0);
    EXPECT_NEAR(cuda::FloatNormalQuantile(tail), NormalQuantile(tail), kTolerance) << tail;
    EXPECT_NEAR(cuda::FloatNormalQuantile(1 - tail), -NormalQuantile(tail), kTolerance) << tail;
  }
}

TEST(CudaEngine, LaterStepsLaunchFewKernelsOnResidentRows) {
  const Network network = SmallNetwork(Recipe::kDiffusion);
  const TrainingRows rows = RandomRows(network.spec, 5000);
  const TrainingRows watched = RandomRows(network.spec, 30);
  const auto engine = MakeHostDeviceEngine(network);
  const auto train_watch_and_sample = [&](uint32_t step) {
    engine->Train(rows, {.step = step, .size = 16}, {});
    static_cast<void>(engine->Loss(watched, {.size = 40, .in_order = true}));
    static_cast<void>(engine->Sample({.labels = AlternatingLabels(0, 2), .steps = 3}));
  };
  train_watch_and_sample(0);
  HostDeviceCounts& counts = CountsOfHostDevices();
  counts = {};
  train_watch_and_sample(1);
  EXPECT_EQ(counts.allocations, 0);
  EXPECT_EQ(counts.launches, 2 + 1 + (2 + 3));
  EXPECT_LT(counts.uploaded_bytes, rows.labels.size() * sizeof(int32_t));
}

TEST(CudaEngine, RefusalNamesTheObstacle) {
  if (CudaObstacle().empty()) GTEST_SKIP() << "This machine has a GPU";
  EXPECT_THAT([] { MakeCudaEngine(SmallNetwork(Recipe::kDiffusion)); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(CudaObstacle())));
}

}  // namespace
}  // namespace churnlab::diffusion
