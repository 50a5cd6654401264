#pragma once

#include <cstring>
#include <optional>

#include "math/diffusion/cuda/device.h"
#include "math/diffusion/draws.h"

namespace churnlab::diffusion::cuda {

// TrainingRows in device memory.
struct RowsView {
  const float* lower;
  const float* upper;
  const int32_t* codes;
  const int32_t* labels;
  size_t count;
};

// Keeps a table on the device from one batch to the next. Its address cannot tell whether the
// caller has changed or replaced it, so its values are compared with a copy kept on the host.
template <typename Device>
class ResidentRows {
 public:
  ResidentRows(Device& device, const NetworkSpec& spec)
      : device_(device), numbers_(spec.numbers), categories_(spec.levels.size()) {}

  // Equal to `rows` wherever `batch` reads. Valid until the next call.
  RowsView View(const TrainingRows& rows, const Batch& batch) {
    if (!arrays_ || !Serves(rows, batch)) {
      arrays_.reset();
      copy_ = rows;
      arrays_ = Arrays{{device_, rows.lower},
                       {device_, rows.upper},
                       {device_, rows.codes},
                       {device_, rows.labels}};
    }
    return {arrays_->lower.data(), arrays_->upper.data(), arrays_->codes.data(),
            arrays_->labels.data(), rows.size()};
  }

 private:
  struct Arrays {
    Array<Device, float> lower;
    Array<Device, float> upper;
    Array<Device, int32_t> codes;
    Array<Device, int32_t> labels;
  };

  // Only the batch's rows matter, so the cost does not grow with the table. A table of a few
  // batches is quicker to compare in one sweep than to pick rows from.
  [[nodiscard]] bool Serves(const TrainingRows& rows, const Batch& batch) const {
    constexpr size_t kFewBatches = 2;
    if (rows.size() != copy_.size()) return false;
    if (rows.size() <= kFewBatches * batch.size) return Same(rows, 0, rows.size());
    for (size_t position = 0; position < batch.size; ++position) {
      const size_t row = BatchRow(batch, position, rows.size());
      if (!Same(rows, row, row + 1)) return false;
    }
    return true;
  }

  [[nodiscard]] bool Same(const TrainingRows& rows, size_t begin, size_t end) const {
    const auto same = [&](const auto& given, const auto& kept, size_t width) {
      const size_t bytes = (end - begin) * width * sizeof(given[0]);
      return bytes == 0 || std::memcmp(&given[begin * width], &kept[begin * width], bytes) == 0;
    };
    return same(rows.lower, copy_.lower, numbers_) && same(rows.upper, copy_.upper, numbers_) &&
           same(rows.codes, copy_.codes, categories_) && same(rows.labels, copy_.labels, 1);
  }

  Device& device_;
  size_t numbers_;
  size_t categories_;
  TrainingRows copy_;
  std::optional<Arrays> arrays_;
};

}  // namespace churnlab::diffusion::cuda
