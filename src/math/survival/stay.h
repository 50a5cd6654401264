#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace churnlab {

enum class Ending : uint8_t { kNone, kLeft, kOther };

// A customer was at risk of leaving after tenure `entry`, and up to and at tenure `time`.
struct Stay {
  static constexpr double kFromStart = -1;

  double time = 0;
  Ending ending = Ending::kNone;
  double entry = kFromStart;

  [[nodiscard]] bool left() const { return ending == Ending::kLeft; }
};

using Stays = std::span<const Stay>;

}  // namespace churnlab
