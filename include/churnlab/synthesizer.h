#pragma once

#include <memory>
#include <string>

#include "churnlab/results.h"

namespace churnlab {

// Draws synthetic rows. It is immutable, cheap to copy and safe to share by threads.
class Synthesizer {
 public:
  // Defined inside the library only.
  struct Parts;

  static Synthesizer Load(const std::string& path);
  static Synthesizer Deserialize(std::string bytes);

  [[nodiscard]] std::string Serialize() const;
  void Save(const std::string& path) const;

  [[nodiscard]] GeneratorSummary summary() const;
  // Those that it writes.
  [[nodiscard]] std::vector<std::string> columns() const;
  // Returns the number of rows. Row or customer i depends on the context's seed, but not on how
  // many are asked for.
  size_t Sample(const SampleOptions& options, TableSink& sink, Context& context) const;

 private:
  explicit Synthesizer(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

  std::shared_ptr<const Parts> parts_;
};

}  // namespace churnlab
