#pragma once

#include <array>
#include <map>
#include <mutex>

#include "analysis/serving/model_slot.h"

namespace churnlab {

// Counts requests, and never what they held. Safe to share by threads.
class Traffic {
 public:
  void CountAnswer(int status);
  void CountScoring(size_t rows, double seconds);

  [[nodiscard]] ServingSummary Summary() const;
  // In Prometheus's text format, with the model and its drift.
  [[nodiscard]] std::string Exposition(const ModelSlot::Holding& holding) const;

 private:
  static constexpr std::array kBounds = {0.0001, 0.001, 0.01, 0.1, 1.0};

  mutable std::mutex mutex_;
  std::map<int, size_t> by_status_;
  size_t rows_ = 0;
  // By bound, the scorings that took no longer; and then all of them.
  std::array<size_t, kBounds.size() + 1> within_{};
  double seconds_ = 0;
};

}  // namespace churnlab
