#pragma once

#include <array>
#include <memory>
#include <mutex>

#include "analysis/serving/served_model.h"

namespace churnlab {

// Holds the latest sound model that a file has had. A request keeps the model that it began with.
class ModelSlot {
 public:
  struct Holding {
    std::shared_ptr<const ServedModel> model{};
    size_t replaced = 0;
    size_t refused = 0;
    // Whether the file that is there now is one that was refused.
    bool is_stale = false;
  };

  // Refuses a file that holds no model to serve. `options` must outlive the slot.
  ModelSlot(std::string path, const ServeOptions& options);

  [[nodiscard]] Holding Get() const;
  // Loads the file if it has changed, and tells the context what came of it. For one thread.
  void Refresh(Context& context);

 private:
  using Stamp = std::array<int64_t, 4>;

  [[nodiscard]] Stamp StampOfFile() const;
  [[nodiscard]] std::shared_ptr<const ServedModel> Load() const;

  std::string path_;
  const ServeOptions& options_;
  Stamp stamp_;
  mutable std::mutex mutex_;
  Holding holding_;
};

}  // namespace churnlab
