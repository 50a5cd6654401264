#include "base/side_by_side.h"

#include <latch>

#include "base/fail.h"
#include "support/support.h"

namespace churnlab {
namespace {

TEST(SideBySide, TheJobHearsTheFirstPartFirstThoughTheSecondSpokeSooner) {
  Context job(7, 2);
  std::latch spoken(1);
  RunSideBySide(
      job,
      [&](Context& own) {
        spoken.wait();
        own.Warn(fmt::format("first, with seed {}", own.seed()));
      },
      [&](Context& own) {
        own.Warn("second");
        spoken.count_down();
      });
  EXPECT_THAT(job.warnings(), ElementsAre("first, with seed 7", "second"));
}

TEST(SideBySide, TheFirstPartsFailureIsTheJobsOnAnyThreadCount) {
  for (const int threads : {1, 2, 5}) {
    Context job(0, threads);
    const auto fails = [](const char* message) {
      return [message](Context& /*own*/) { Fail("{}", message); };
    };
    EXPECT_EQ(Refusal([&] { RunSideBySide(job, fails("first"), fails("second")); }), "first");
    EXPECT_EQ(Refusal([&] {
                RunSideBySide(
                    job, [](Context& /*own*/) {}, fails("second"));
              }),
              "second");
  }
}

}  // namespace
}  // namespace churnlab
