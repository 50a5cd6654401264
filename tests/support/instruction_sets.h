#pragma once

#include <hwy/highway.h>

#include "support/support.h"

namespace churnlab {

// Runs a test once for each instruction set that the kernels are built for and this machine has.
class OnInstructionSet : public testing::TestWithParam<int64_t> {
 public:
  static auto All() { return testing::ValuesIn(hwy::SupportedAndGeneratedTargets()); }
  static std::string Name(const testing::TestParamInfo<int64_t>& test) {
    return hwy::TargetName(test.param);
  }

 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

}  // namespace churnlab
